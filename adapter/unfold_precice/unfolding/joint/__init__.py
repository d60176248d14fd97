"""The paper's unfolding: both meshes' nodes merged, and each piece embedded in one solve."""
