"""Job bodies and the runner that calls them."""
