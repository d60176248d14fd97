"""The paper's comparison: its methods and baselines on one pair of meshes."""
