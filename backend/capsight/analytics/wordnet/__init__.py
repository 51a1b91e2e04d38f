"""English nouns and what they are kinds of, from WordNet 3.0. See LICENSE beside this file."""
