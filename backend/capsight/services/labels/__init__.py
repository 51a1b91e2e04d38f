"""Adding, renaming, merging and removing labels."""
