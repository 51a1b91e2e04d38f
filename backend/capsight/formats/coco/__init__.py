"""COCO's JSON files of boxes and of captions."""

from capsight.formats.coco.reader import read_coco
from capsight.formats.coco.writer import encode_boxes, encode_captions, encode_detections
from capsight.formats.listing import ListedBox, ListedImage

__all__ = [
    "ListedBox",
    "ListedImage",
    "encode_boxes",
    "encode_captions",
    "encode_detections",
    "read_coco",
]
