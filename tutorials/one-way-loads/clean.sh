#!/bin/sh
here=$(dirname "$0")
exec "$here/../tools/clean.sh" "$here"
