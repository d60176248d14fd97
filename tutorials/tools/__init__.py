"""What the cases share: starting solvers, coupling loops and pictures."""
