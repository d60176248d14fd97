"""Coupled runs through preCICE: converting a case, the mapper process, the in-process mode."""
