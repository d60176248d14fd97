#!/bin/sh
here=$(dirname "$0")
exec "$here/../../tools/python.sh" "$here/fluid.py" "$@"
