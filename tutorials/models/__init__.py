"""Small, real solvers and their geometry. They know nothing of preCICE or of the mapping."""
