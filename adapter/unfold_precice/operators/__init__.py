"""Operators: weights as sparse matrices, ready to apply."""
