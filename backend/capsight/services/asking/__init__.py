"""What to ask reviewers, and how far their answers spread."""
