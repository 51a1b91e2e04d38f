"""The Grid: one image cluster, with similar images side by side."""
