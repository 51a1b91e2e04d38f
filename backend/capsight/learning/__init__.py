"""All PyTorch: backbone, detector, losses, label extractor and crop scorers."""
