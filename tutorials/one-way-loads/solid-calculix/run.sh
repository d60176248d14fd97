#!/bin/sh
set -e
# CalculiX writes its results beside the deck.
[ -e static.inp ] || cp "$(dirname "$0")/static.inp" .
exec ccx -i static > ccx.log
