"""What open pages hear of: decisions, other changes, and who is here."""
