"""Writing COCO files. Images, categories and annotations are numbered from 1, in order."""

import json
from collections.abc import Sequence
from typing import Any

from capsight.formats.listing import DECIMALS, ListedBox, ListedImage

DETECTIONS = "Detections by Capsight"
"""The description that marks a model's output, even when it holds no box."""


def encode_boxes(images: Sequence[ListedImage], labels: Sequence[str]) -> bytes:
    """A file of people's boxes."""
    return _with_boxes("Boxes from Capsight", images, labels)


def encode_detections(images: Sequence[ListedImage], labels: Sequence[str]) -> bytes:
    """A file of scored boxes, which an import will not take for gold."""
    return _with_boxes(DETECTIONS, images, labels)


def encode_captions(images: Sequence[ListedImage]) -> bytes:
    annotations = [
        {"image_id": number, "caption": caption}
        for number, image in enumerate(images, start=1)
        for caption in image.captions
    ]
    entries = [_entry(image) for image in images]
    return _encode("Captions from Capsight", images=entries, annotations=annotations)


def _with_boxes(description: str, images: Sequence[ListedImage], labels: Sequence[str]) -> bytes:
    category = {label: number for number, label in enumerate(labels, start=1)}
    entries = [_entry(image) for image in images]
    for entry, image in zip(entries, images, strict=True):
        if image.unfinished:  # COCO has no word for this, so it takes LVIS's.
            entry["not_exhaustive_category_ids"] = sorted(
                map(category.__getitem__, image.unfinished)
            )
    annotations = [
        {"image_id": number, "category_id": category[box.label], **_geometry(box)}
        for number, image in enumerate(images, start=1)
        for box in image.boxes
    ]
    categories = [{"name": label, "supercategory": label} for label in labels]
    return _encode(description, images=entries, categories=categories, annotations=annotations)


def _entry(image: ListedImage) -> dict[str, Any]:
    return {"file_name": image.file_name, "width": int(image.width), "height": int(image.height)}


def _geometry(box: ListedBox) -> dict[str, Any]:
    x0, y0, x1, y1 = (round(float(corner), DECIMALS) for corner in box.box)
    width, height = round(x1 - x0, DECIMALS), round(y1 - y0, DECIMALS)
    return {
        "bbox": [x0, y0, width, height],
        "area": round(width * height, DECIMALS),
        "iscrowd": int(box.crowd),
        **({} if box.score is None else {"score": round(float(box.score), DECIMALS)}),
    }


def _encode(description: str, **tables: list[dict[str, Any]]) -> bytes:
    numbered = {
        name: [{"id": number, **row} for number, row in enumerate(rows, start=1)]
        for name, rows in tables.items()
    }
    document = {"info": {"description": description}, "licenses": [], **numbered}
    # ASCII only, because pycocotools opens files in the platform's encoding.
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode() + b"\n"
