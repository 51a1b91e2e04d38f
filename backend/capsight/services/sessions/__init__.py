"""Annotation sessions: dealing images to a team, comparing answers, and undoing a person's work."""
