"""Mapping inside a Python solver, with no third process."""
