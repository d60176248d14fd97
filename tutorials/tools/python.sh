#!/bin/sh
# Runs a solver with the shared models on its path, and on one thread: its peers need the cores.
root=$(cd "$(dirname "$0")/../.." && pwd)
export PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
exec python3 "$@"
