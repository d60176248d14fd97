name: unfold-precice
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - precice=3.3.1
  - mpi4py
  - pkg-config
  - cxx-compiler
  - pip
  - pip:
      - pyprecice==3.3.1
