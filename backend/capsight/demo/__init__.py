"""Sample data sets, written as ordinary image folders and COCO files."""
