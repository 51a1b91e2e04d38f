"""A sample of drawn scenes, which needs no download."""

import io
from dataclasses import replace
from pathlib import Path
from random import Random

from capsight.core.progress import Progress, silent, tracked
from capsight.demo.captions import describe
from capsight.demo.cast import HOT_DOG, LABELS, NEVER_GOLD, THEMES
from capsight.demo.sample import Sample, write_annotations, write_if_changed
from capsight.demo.staging import arrange, paint
from capsight.formats.coco import ListedBox, ListedImage


def draw_sample(
    folder: Path,
    *,
    gold: int = 80,
    unboxed: int = 170,
    test: int = 70,
    seed: int = 0,
    progress: Progress = silent,
) -> Sample:
    """Draw captioned scenes under `folder`. A repeat writes only what is missing or damaged.

    Each choice of sizes and seed has a subfolder of its own, so no image meets another's boxes.
    """
    sample = Sample.under(folder / f"scenes-{gold}-{unboxed}-{test}-seed{seed}")
    train = gold + unboxed
    images = [
        _draw(sample.train[0] if number < train else sample.test[0], number, seed, number < gold)
        for number in tracked(range(train + test), "Drawing scenes", progress)
    ]
    write_annotations(sample, LABELS, images[:gold], images[gold:train], images[train:])
    return sample


def _draw(folder: Path, number: int, seed: int, is_gold: bool) -> ListedImage:
    random = Random(f"{seed}/{number}")
    turn, which = divmod(number, len(THEMES))
    theme = THEMES[which]
    extras = [HOT_DOG] if theme.name == "kitchen" and turn % 5 in (1, 3) else []
    if is_gold:
        theme = replace(theme, cast={f: n for f, n in theme.cast.items() if f not in NEVER_GOLD})
    elif random.random() < 0.6:
        extras.append(random.choice(theme.strangers))
    actors = arrange(theme, random, extras)
    # From gold captions with the misleading word, the extractor would learn to ignore it.
    insist = [HOT_DOG] if HOT_DOG in extras and not is_gold else []
    captions = describe(theme, [actor.figure for actor in actors], random, insist)

    picture = paint(theme, actors, random)
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=88, subsampling=0)
    name = f"{number + 1:04}-{theme.name}.jpg"
    write_if_changed(folder / name, content.getvalue())
    boxes = [ListedBox(actor.figure.label, actor.box) for actor in actors if actor.figure.label]
    return ListedImage(name, picture.width, picture.height, boxes, captions)
