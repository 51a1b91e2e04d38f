"""The Overview: hierarchies of labels and images, and the links between them."""
