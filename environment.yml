# What pip cannot bring: preCICE, MPI and CalculiX. The package itself goes in with pip.
name: unfold-precice
channels:
  - conda-forge
dependencies:
  - python=3.10 # the only version for which conda-forge builds preCICE 3.3.1
  - precice=3.3.1
  - mpi4py
  - calculix
  - cxx-compiler # this and pkg-config build pyprecice
  - pkg-config
  - pip
  - pip:
      - pyprecice==3.3.1
