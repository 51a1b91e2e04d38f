"""Reading a COCO file of boxes, of captions, or of both."""

import json
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from capsight.core.boxes import Box
from capsight.core.errors import InputError
from capsight.formats.coco.writer import DETECTIONS
from capsight.formats.listing import ListedBox, ListedImage, Listing, Notes, UnknownFormatError

MAX_BYTES = 2 * 2**30
"""Four times the largest file of COCO itself."""

Row = dict[str, Any]


def read_coco(path: Path) -> Listing:
    """Boxes are in the frame that the file declares, and are neither ordered nor clipped."""
    document = _load(path)
    annotations = _rows(path, document, "annotations")
    captioned = [row for row in annotations if "caption" in row]
    boxed = [row for row in annotations if "bbox" in row or "category_id" in row]
    if annotations and not captioned and not any("bbox" in row for row in boxed):
        raise UnknownFormatError(f"Its annotations have no `bbox` and no `caption`: {path}")
    if any(abs(_number(row.get("score")) - 1) > 0 for row in boxed):  # Editors write 1 for gold.
        raise _detections(path)
    if not any("bbox" in row for row in boxed):
        boxed = []

    notes = Notes()
    entries = _by_id(path, document, "images", "file_name")
    label_of = _labels(path, document, boxed) if boxed or not captioned else {}
    if boxed and not label_of:
        raise InputError(f"{path} has boxes but no `categories` to name them. Add that list.")
    unlisted = "Skipped annotations whose `image_id` is not among the file's images"
    for row in annotations:
        if _key(row.get("image_id")) not in entries:
            notes.add(unlisted, _key(row.get("image_id")))
        elif not row.keys() & {"caption", "bbox", "category_id"}:
            notes.add("Skipped annotations with no `bbox` and no `caption`", _key(row.get("id")))

    boxes_of, captions_of = _by_image(boxed), _by_image(captioned)
    images = [
        _image(entry, boxes_of[key], captions_of[key], label_of, notes)
        for key, entry in entries.items()
    ]
    _check_units(path, images)
    return Listing(images, list(dict.fromkeys(label_of.values())), notes)


def _load(path: Path) -> Row:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 2**30} GiB. Split it into parts.")
        document = json.loads(path.read_bytes(), object_hook=_without_mask)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}. Check the file.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8. Save it again with that encoding.") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply for a COCO file. Check it.") from error
    except ValueError as error:
        raise InputError(
            f"{path} is not valid JSON: {error}. Mend it there, or export the file again."
        ) from error
    match document:
        case [{"bbox": _, "score": _}, *_]:
            raise _detections(path)
        case {"info": {"description": description}} if description == DETECTIONS:
            raise _detections(path)
        case {"images": _, "annotations": _}:
            return dict(document)
    raise UnknownFormatError(f"It lacks COCO's `images` and `annotations`: {path}")


def _without_mask(row: Row) -> Row:
    """Masks are most of a large file's memory. One is used only where its box is missing."""
    match row.pop("segmentation", None):
        case [list(), *_] as polygons if not row.get("bbox"):
            points = [_number(value) for part in polygons if type(part) is list for value in part]
            if len(points) >= 4 and all(map(math.isfinite, points)):
                x, y = min(points[0::2]), min(points[1::2])
                row["bbox"] = [x, y, max(points[0::2]) - x, max(points[1::2]) - y]
    return row


def _detections(path: Path) -> InputError:
    return InputError(
        f"{path} holds a model's scored detections, which must not count as gold. If a person has "
        "checked them, save them as a COCO file without `score` fields and without `info`."
    )


def _rows(path: Path, document: Row, table: str) -> list[Row]:
    rows = document.get(table) or []
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"In {path}, `{table}` must be a list of objects. Export the file again.")
    return rows


def _by_id(path: Path, document: Row, table: str, name: str) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for number, row in enumerate(_rows(path, document, table), start=1):
        for field in ("id", name):
            if not _text(row.get(field)):
                raise InputError(
                    f"In {path}, entry {number} of `{table}` has no `{field}`. Add it."
                )
        first = found.setdefault(_key(row["id"]), row)
        if first[name] != row[name]:
            raise InputError(
                f'In {path}, "{_text(first[name])}" and "{_text(row[name])}" share the id '
                f"{_key(row['id'])}. Give each entry of `{table}` its own."
            )
    return found


def _by_image(rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[_key(row.get("image_id"))].append(row)
    return grouped


def _labels(path: Path, document: Row, boxed: Sequence[Row]) -> dict[str, str]:
    """Names by id. A category with no box is a label, unless it only stands in for something."""
    categories = _by_id(path, document, "categories", "name")
    used = {_key(row.get("category_id")) for row in boxed}
    parents = {_prose(row.get("supercategory")) for row in categories.values()}
    labels = {}
    for key, row in categories.items():
        name = _prose(row["name"])
        is_parent = name in parents and _prose(row.get("supercategory")) != name  # Roboflow's
        if key in used or not (is_parent or name in ("_background_", "__background__")):
            labels[key] = name
    return labels


def _image(
    entry: Row, boxed: list[Row], captioned: list[Row], label_of: dict[str, str], notes: Notes
) -> ListedImage:
    name = _text(entry["file_name"])
    partial = entry.get("not_exhaustive_category_ids")
    keys = map(_key, partial if isinstance(partial, list) else [])
    unfinished = {label_of[key] for key in keys if key in label_of}
    boxes = []
    for row in boxed:
        label, box = label_of.get(_key(row.get("category_id"))), _corners(row.get("bbox"))
        if label is None:
            notes.add("Skipped boxes whose `category_id` is not among the file's categories", name)
        elif box is None:
            notes.add("Skipped boxes whose `bbox` is not four finite numbers", name)
            unfinished.add(label)
        else:
            crowd = _text(row.get("iscrowd")).lower() in ("1", "1.0", "true")
            boxes.append(ListedBox(label, box, crowd))
    captions = []
    for row in captioned:
        for caption in row["caption"] if isinstance(row["caption"], list) else [row["caption"]]:
            if text := _prose(caption):
                captions.append(text)
            elif "bbox" not in row:
                notes.add("Skipped empty captions", name)
    width, height = (_number(entry.get(side)) for side in ("width", "height"))
    size = (round(width), round(height)) if 0 < width < 1e9 and 0 < height < 1e9 else (0, 0)
    return ListedImage(name, *size, boxes, captions, frozenset(unfinished))


def _check_units(path: Path, images: Sequence[ListedImage]) -> None:
    """Refuse a file whose numbers are plainly not COCO's, as every box would be wrong."""
    remedy = "COCO's `bbox` is [x, y, width, height] in pixels. Convert the file to that."
    boxes = [(box.box, image.width, image.height) for image in images for box in image.boxes]
    sides = [(x0, y0, x1 - x0, y1 - y0) for (x0, y0, x1, y1), _, _ in boxes]
    if any(0 < w < 1 for _, _, w, _ in sides) and max(map(max, sides)) <= 1.001:
        raise InputError(f"Every box in {path} is a fraction of its image's size. {remedy}")
    sized = [(box, width, height) for box, width, height in boxes if width]
    overflowing = sum(x1 > 1.05 * w or y1 > 1.05 * h for (_, _, x1, y1), w, h in sized)
    fitting_as_corners = sum(
        x0 < x1 - x0 <= w + 1 and y0 < y1 - y0 <= h + 1 for (x0, y0, x1, y1), w, h in sized
    )
    if overflowing >= 3 and fitting_as_corners >= 0.98 * len(sized):
        raise InputError(f"The boxes in {path} fit their images only as two corners. {remedy}")


def _corners(bbox: object) -> Box | None:
    if not isinstance(bbox, list) or len(bbox) != 4:
        return None
    x, y, width, height = map(_number, bbox)
    box = (x, y, x + width, y + height)
    return box if all(map(math.isfinite, box)) else None


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _key(value: object) -> str:
    """Ids are opaque, except that 7, 7.0 and "7" are one."""
    return _text(int(value) if isinstance(value, float) and value.is_integer() else value)


def _prose(value: object) -> str:
    """A label or a caption, in one spelling and without what cannot be seen."""
    text = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]", "", _text(value))
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()


def _text(value: object) -> str:
    """Empty for null, NaN and containers. Half an emoji, which cannot be stored, becomes "?"."""
    if not isinstance(value, str | int | float) or value != value:
        return ""
    return str(value).encode(errors="replace").decode().strip()
