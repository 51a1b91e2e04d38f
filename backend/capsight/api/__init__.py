"""The HTTP API and the built front end."""
