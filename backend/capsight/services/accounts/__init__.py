"""Accounts: passwords, invitations, API tokens and their administration."""
