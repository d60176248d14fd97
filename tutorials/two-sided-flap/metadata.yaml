name: Two-sided flap
path: two-sided-flap

participants:
  - Fluid
  - Solid

cases:
  fluid-panel:
    participant: Fluid
    directory: ./fluid-panel
    run: ./run.sh
    component: unfold-precice

  solid-skfem:
    participant: Solid
    directory: ./solid-skfem
    run: ./run.sh
    component: unfold-precice
