"""Bringing a file's boxes into the frame of the upright image."""

from dataclasses import replace

from capsight.core.boxes import Box
from capsight.formats.listing import DECIMALS, ListedBox, ListedImage, Notes

Size = tuple[int, int]


def place_boxes(
    listed: ListedImage, size: Size, orientation: int, notes: Notes
) -> list[ListedBox] | None:
    """Turned, scaled, ordered and clipped for an image of the upright `size`.

    None if the size that the file declares leaves it open where the boxes belong.
    """
    name = listed.file_name
    declared = (listed.width, listed.height) if listed.width else size
    turn = orientation >= 5 and not _same_shape(declared, size)
    upright = (declared[1], declared[0]) if turn else declared
    if not _same_shape(upright, size):
        notes.add(
            "Skipped the boxes of images whose shape is not the one that the file declares. "
            "Import the images that were boxed, or correct `width` and `height`",
            f"{name} ({size[0]}×{size[1]}, declared {declared[0]}×{declared[1]})",
        )
        return None
    if upright != size and any(
        item.box[2] > 1.05 * declared[0] or item.box[3] > 1.05 * declared[1]
        for item in listed.boxes
    ):
        notes.add(
            "Skipped the boxes of images whose declared size fits neither them nor their boxes. "
            "Correct `width` and `height`",
            name,
        )
        return None
    if listed.boxes and turn:
        notes.add("Turned the boxes of images that were boxed before EXIF rotation", name)
    if listed.boxes and upright != size:
        notes.add("Scaled the boxes of images that were boxed at another size", name)

    placed = []
    for item in listed.boxes:
        if item.box[0] > item.box[2] or item.box[1] > item.box[3]:
            notes.add("Ordered the corners of boxes with a negative width or height", name)
        turned = _turned(item.box, orientation, upright) if turn else item.box
        x0, x1 = sorted(x * size[0] / upright[0] for x in turned[0::2])
        y0, y1 = sorted(y * size[1] / upright[1] for y in turned[1::2])
        box = (
            _within(x0, size[0]),
            _within(y0, size[1]),
            _within(x1, size[0]),
            _within(y1, size[1]),
        )
        if box[0] == box[2] or box[1] == box[3]:
            notes.add("Skipped boxes with no area inside their image", name)
            continue
        if max(-x0, -y0, x1 - size[0], y1 - size[1]) > 0.5:  # Less is the writer's rounding.
            notes.add("Clipped boxes that reach outside their image", name)
        placed.append(replace(item, box=box))
    return placed


def _same_shape(first: Size, second: Size) -> bool:
    """Whether the smaller is the larger scaled down, to within a pixel."""
    (short, long), (other_short, other_long) = sorted(first), sorted(second)
    opposed = (first[0] - first[1]) * (second[0] - second[1]) < 0
    return not opposed and abs(short * other_long - other_short * long) <= max(long, other_long)


def _turned(box: Box, orientation: int, upright: Size) -> Box:
    """EXIF orientations 5 to 8 swap the axes, and then mirror neither, x, both or y."""
    y0, x0, y1, x1 = box
    if orientation in (6, 7):
        x0, x1 = upright[0] - x1, upright[0] - x0
    if orientation in (7, 8):
        y0, y1 = upright[1] - y1, upright[1] - y0
    return (x0, y0, x1, y1)


def _within(value: float, limit: int) -> float:
    return round(min(max(0.0, value), float(limit)), DECIMALS)
