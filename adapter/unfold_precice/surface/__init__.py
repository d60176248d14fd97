"""Surfaces: which nodes are neighbours, and which way they face."""
