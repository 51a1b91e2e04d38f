"""Backups, restoring them, and pruning what is no longer needed."""
