"""Classifiers that judge a box by its crop (Hazra and Dasgupta, Section IV)."""
