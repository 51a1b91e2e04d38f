"""Scores of detectors and label extractors."""
