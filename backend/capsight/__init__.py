"""Capsight: an object detector from captions and a few boxes."""
