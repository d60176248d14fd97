#!/bin/sh
set -eu
cd "$(dirname "$0")"
../tools/clean.sh .
rm -f mesher-python/mesh.inp mapper-unfold/loads.inp mapper-unfold/report.*
cd solid-calculix
rm -f ccx.log spooles.out static.12d static.cvg static.dat static.frd static.sta
