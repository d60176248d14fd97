name: Cooled nozzle
path: nozzle

participants:
  - Fluid
  - Solid
  - Mapper

cases:
  fluid-quasi1d:
    participant: Fluid
    directory: ./fluid-quasi1d
    run: ./run.sh
    component: python-bindings

  solid-skfem:
    participant: Solid
    directory: ./solid-skfem
    run: ./run.sh
    component: python-bindings

  mapper-unfold:
    participant: Mapper
    directory: ./mapper-unfold
    run: ./run.sh
    component: unfold-precice
