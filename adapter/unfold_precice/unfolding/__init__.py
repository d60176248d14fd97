"""Charts: 2D coordinates for the nodes of both meshes."""
