"""Checks of an installation. They change nothing, and none relies on another having passed."""
