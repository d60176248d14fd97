"""The paper's study, on generated meshes that stand in for its own."""
