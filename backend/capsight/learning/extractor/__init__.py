"""The label extractor: which labels an image's captions give."""
