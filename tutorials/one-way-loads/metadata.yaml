name: One-way loads
path: one-way-loads

participants:
  - Fluid
  - Mesher
  - Solid
  - Mapper

cases:
  fluid-panel:
    participant: Fluid
    directory: ./fluid-panel
    run: ./run.sh
    component: python

  mesher-python:
    participant: Mesher
    directory: ./mesher-python
    run: ./run.sh
    component: python

  solid-calculix:
    participant: Solid
    directory: ./solid-calculix
    run: ./run.sh
    component: calculix

  mapper-unfold:
    participant: Mapper
    directory: ./mapper-unfold
    run: ./run.sh
    component: unfold-precice
