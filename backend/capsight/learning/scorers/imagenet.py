"""An ImageNet network whose last layer is refitted on crops of people's boxes."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression

from capsight.core.boxes import Floats, iou
from capsight.core.progress import Progress
from capsight.learning.backbone import as_pixels
from capsight.learning.devices import pick_device
from capsight.learning.examples import Example
from capsight.learning.pretrained import loading
from capsight.learning.scorers.crops import Crop, Encoder, embed
from capsight.learning.storage import cache_key

_PIXELS = 128
_PER_LABEL = 30
_BACKGROUND = -1


def imagenet_scores(
    crops: Sequence[Crop], taught: Sequence[Example], model: str, cached: Path, progress: Progress
) -> Floats:
    """The probability of each crop's label; NaN for a label that nobody has boxed."""
    lessons = _lessons(taught)
    labels = [crop.label for crop in lessons]
    if len(set(labels)) < 2:
        return np.full(len(crops), np.nan, dtype=np.float32)
    folder, stage = cached / "crops" / cache_key(model), "Scoring crops with an ImageNet network"
    vectors = embed(
        [*lessons, *crops], _PIXELS, lambda: _encoder(model, progress), folder, progress, stage
    )
    layer = LogisticRegression(C=100, class_weight="balanced", max_iter=300)
    chances = layer.fit(vectors[: len(lessons)], labels).predict_proba(vectors[len(lessons) :])
    column = {label: n for n, label in enumerate(layer.classes_.tolist())}
    scores = [
        row[column[crop.label]] if crop.label in column else np.nan
        for crop, row in zip(crops, chances, strict=True)
    ]
    return np.array(scores, dtype=np.float32)


def _lessons(examples: Sequence[Example]) -> list[Crop]:
    """A few crops of each label, and of background: rejected boxes, and gaps in gold images."""
    lessons: list[Crop] = []
    counts: Counter[int] = Counter()
    for example in sorted(examples, key=lambda example: example.picture.digest):
        known = example.known
        offered = [*zip(known.boxes.tolist(), known.labels.tolist(), strict=True)]
        offered += [(box, _BACKGROUND) for box in example.rejected.boxes.tolist()]
        if example.settled and len(known):
            x, y = np.random.default_rng(int(example.picture.digest[:12], 16)).uniform(0, 0.7, 2)
            if iou([x, y, x + 0.3, y + 0.3], known.boxes).max() < 0.05:
                offered.append(([x, y, x + 0.3, y + 0.3], _BACKGROUND))
        for box, label in offered:
            counts[label] += 1
            if counts[label] <= _PER_LABEL:
                lessons.append(Crop(example.picture, tuple(box), label))
    return lessons


def _encoder(model: str, progress: Progress) -> Encoder:
    from timm import create_model

    device = pick_device()
    with loading(model, progress) as folder:
        config = json.loads((folder / "config.json").read_bytes())
        network = create_model(config["architecture"], num_classes=config["num_classes"])
        network.load_state_dict(load_file(folder / "model.safetensors"))
        network.reset_classifier(0)  # type: ignore[operator]
        mean, std = config["pretrained_cfg"]["mean"], config["pretrained_cfg"]["std"]
    network.to(device).eval().requires_grad_(False)
    return lambda images: network(as_pixels(images, mean, std).to(device))
