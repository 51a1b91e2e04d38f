"""The words that give a label: showing them, and what people decide about them."""
