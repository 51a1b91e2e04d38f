"""Making, storing and scoring rounds."""
