"""The tutorial cases. Run one with `python -m tutorials CASE`."""
