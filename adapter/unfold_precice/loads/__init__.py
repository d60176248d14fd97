"""Pressure on the fluid mesh as nodal forces on the solid."""

WETTED = ("outside", "inside", "front", "back")
