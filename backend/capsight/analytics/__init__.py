"""What a round's results say about the data."""
