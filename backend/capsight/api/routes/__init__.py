"""Each route parses its request, calls a service and returns a typed schema."""
