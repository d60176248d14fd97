"""The mapper's connections to the solvers, each a preCICE participant."""
