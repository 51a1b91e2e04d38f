"""Model calls that a person waits for: a text's vector, or a tight box."""
