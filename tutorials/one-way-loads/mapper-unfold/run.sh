#!/bin/sh
exec unfold-precice map ../fluid-panel/fluid.vtu ../mesher-python/mesh.inp --solid-set WETTED \
    --data Pressure --pressure-to-forces -o loads.inp --report report.html
