name: Flexible blade
path: flexible-blade

participants:
  - Fluid
  - Solid
  - Mapper

cases:
  fluid-panel:
    participant: Fluid
    directory: ./fluid-panel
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
