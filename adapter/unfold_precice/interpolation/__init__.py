"""Weights: the value at a target node from the source nodes of its chart."""
