"""The kNN grid layout: similar images in neighbouring cells, at every level of zoom."""
