#!/bin/sh
# Removes what a run leaves in the case folder $1, and undoes `unfold-precice convert` there.
set -eu
cd "$1"
rm -rf results precice-run precice-mapper precice-unfold-cells ./*/precice-profiling
rm -f ./*/precice-*.log ./*/*.vtu ./*/figures.json
if [ -f precice-config.original.xml ]; then
    mv precice-config.original.xml precice-config.xml
    rm -f unfold-config.xml
fi
