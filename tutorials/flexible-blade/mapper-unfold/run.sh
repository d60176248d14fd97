#!/bin/sh
# Needs `unfold-precice convert precice-config.xml` in the case folder first.
exec unfold-precice run ../unfold-config.xml
