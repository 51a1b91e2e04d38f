"""Boxes, detections, annotations and errors. NumPy only."""
