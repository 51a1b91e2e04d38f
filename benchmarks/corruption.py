"""Planting mistakes in a COCO box file, by a seeded rule."""

from collections import defaultdict
from enum import StrEnum
from typing import Any

import numpy as np

from capsight.core.annotations import SAME_OBJECT
from capsight.core.boxes import Box, iou

SHARE = 0.1

Coco = dict[str, Any]


class Mistake(StrEnum):
    SIMILAR_LABEL = "similar_label"
    """Another label of the same supercategory, as cow for horse. Any label, if there is none."""
    ANY_LABEL = "any_label"
    SHIFTED = "shifted"
    """By up to 70% of its width and height."""
    RESIZED = "resized"
    """Each side by up to 60% of the box, inwards or outwards."""
    ELSEWHERE = "elsewhere"
    """Anywhere in the image, at half to all of its width and height."""


LABEL_MISTAKES = (Mistake.SIMILAR_LABEL, Mistake.ANY_LABEL)
PLACE_MISTAKES = (Mistake.SHIFTED, Mistake.RESIZED, Mistake.ELSEWHERE)

_TRIES = 200


def corrupted(coco: Coco, seed: int) -> Coco:
    """A copy in which a tenth of the boxes have a `mistake`: half in label, half in place.

    A wrong place overlaps no true box of its label by IoU 0.5. Crowd regions stay as they are.
    """
    chance = np.random.default_rng(seed)
    images = {image["id"]: image for image in coco["images"]}
    boxes = [dict(box) for box in coco["annotations"]]
    true = defaultdict(list)
    for box in boxes:
        true[box["image_id"], box["category_id"]].append(corners(box))
    single = [box for box in boxes if not box.get("iscrowd")]
    wanted, planted = round(SHARE * len(single)), 0
    for box in (single[number] for number in chance.permutation(len(single))):
        if planted == wanted:
            break
        kinds = PLACE_MISTAKES if planted % 2 else LABEL_MISTAKES
        mistake = kinds[planted // 2 % len(kinds)]
        if mistake in LABEL_MISTAKES:
            box["category_id"] = _other_label(box, mistake, coco["categories"], chance)
        else:
            image, others = images[box["image_id"]], true[box["image_id"], box["category_id"]]
            tries = (_other_place(box, mistake, image, chance) for _ in range(_TRIES))
            wrong = (place for place in tries if place and iou(place, others).max() < SAME_OBJECT)
            if (place := next(wrong, None)) is None:
                continue
            box["bbox"] = [*place[:2], place[2] - place[0], place[3] - place[1]]
            box["area"] = box["bbox"][2] * box["bbox"][3]
        box["mistake"] = mistake
        planted += 1
    return {**coco, "annotations": boxes}


def corners(box: Coco) -> Box:
    x, y, width, height = box["bbox"]
    return (x, y, x + width, y + height)


def _other_label(
    box: Coco, mistake: Mistake, categories: list[Coco], chance: np.random.Generator
) -> int:
    family = {category["id"]: category.get("supercategory") for category in categories}
    own = family.pop(box["category_id"])
    similar = [
        label for label in family if mistake is Mistake.SIMILAR_LABEL and family[label] == own
    ]
    return int(chance.choice(similar or list(family)))


def _other_place(
    box: Coco, mistake: Mistake, image: Coco, chance: np.random.Generator
) -> Box | None:
    """None if the image's edges leave less than a tenth of the box."""
    sides, limits = np.array(box["bbox"][2:]), np.array([image["width"], image["height"]])
    if mistake is Mistake.SHIFTED:
        place = corners(box) + np.tile(chance.uniform(-0.7, 0.7, 2) * sides, 2)
    elif mistake is Mistake.RESIZED:
        place = corners(box) + chance.uniform(-0.6, 0.6, 4) * np.tile(sides, 2)
    else:
        smaller = sides * chance.uniform(0.5, 1, 2)
        start = chance.random(2) * (limits - smaller)
        place = np.concatenate([start, start + smaller])
    x0, y0, x1, y1 = place.clip(0, np.tile(limits, 2)).round(1).tolist()
    return (x0, y0, x1, y1) if x1 > x0 and (x1 - x0) * (y1 - y0) >= sides.prod() / 10 else None
