"""Starting a project that has no boxes: which labels, which images first, and when to train."""
