"""Splitting features and detection across the workers that are idle."""
