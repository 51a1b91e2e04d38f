"""Finding images and boxes: by caption, by description, by example and by filters."""
