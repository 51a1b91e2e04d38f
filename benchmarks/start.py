"""Starting from no boxes: how many labels the first images serve, beside random images."""

import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.labels.editing import add_labels
from capsight.services.starting.choosing import cards_to_box, suggest_labels

SIZES = (50, 100)
DRAWS = 200


def run(setting: Setting) -> Figures:
    truth = json.loads(setting.file("coco/truth-train.json").read_bytes())
    names = [category["name"] for category in truth["categories"]]
    paths = [setting.file("coco/train"), setting.file("coco/captions-train.json")]
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        import_paths(home, PROJECT, paths, progress=setting.progress)
        figures: Figures = {"first_suggestions_ms": _ms(lambda: suggest_labels(home, PROJECT, 60))}
        suggested = {label.name for label in suggest_labels(home, PROJECT, 100)}
        add_labels(home, PROJECT, names)
        figures["first_order_ms"] = _ms(lambda: cards_to_box(home, PROJECT, 60))
        figures["later_order_ms"] = _ms(lambda: cards_to_box(home, PROJECT, 60))
        chosen = [card.name for card in cards_to_box(home, PROJECT, max(SIZES))]
        home.db.close()

    files = {image["id"]: image["file_name"] for image in truth["images"]}
    boxes: dict[str, list[int]] = defaultdict(list)
    for box in truth["annotations"]:
        if not box.get("iscrowd"):
            boxes[files[box["image_id"]]].append(box["category_id"])

    def served(images: Sequence[str]) -> list[int]:
        counts = Counter(label for image in images for label in boxes[image])
        return [*(sum(n >= least for n in counts.values()) for least in (1, 3, 5)), counts.total()]

    figures |= {"labels": len(names), "labels_in_100_suggestions": len(suggested & set(names))}
    chance, every = np.random.default_rng(setting.seed), list(files.values())
    for size in SIZES:
        draws = [served(chance.choice(every, size, replace=False).tolist()) for _ in range(DRAWS)]
        keys = ("labels_1_box", "labels_3_boxes", "labels_5_boxes", "boxes")
        for key, ours, random in zip(keys, served(chosen[:size]), np.mean(draws, 0), strict=True):
            figures |= {f"{key}_in_{size}": ours, f"{key}_in_{size}_random": float(random)}
    return figures


def _ms(read: Callable[[], object]) -> float:
    """Of processor time."""
    started = time.process_time()
    read()
    return 1000 * (time.process_time() - started)
