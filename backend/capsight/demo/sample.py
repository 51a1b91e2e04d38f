"""A sample data set on disk, laid out as `capsight import` takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from capsight.core.errors import writing_to
from capsight.core.files import write_atomically
from capsight.core.words import Split
from capsight.formats.coco import ListedImage, encode_boxes, encode_captions


@dataclass(frozen=True)
class Sample:
    """For each split: the image folder, the COCO captions file and the COCO boxes file."""

    train: tuple[Path, ...]
    test: tuple[Path, ...]

    @classmethod
    def under(cls, root: Path) -> Self:
        train, test = (
            (root / split, root / f"captions-{split}.json", root / f"boxes-{split}.json")
            for split in (Split.TRAIN, Split.TEST)
        )
        return cls(train, test)

    @property
    def truth(self) -> Path:
        """The true boxes of the unboxed images: for a simulated reviewer, never for import."""
        return self.train[0].with_name("truth-unboxed.json")


def write_annotations(
    sample: Sample,
    labels: Sequence[str],
    gold: Sequence[ListedImage],
    unboxed: Sequence[ListedImage],
    test: Sequence[ListedImage],
) -> None:
    for paths, captioned, boxed in (
        (sample.train, [*gold, *unboxed], gold),
        (sample.test, test, test),
    ):
        folder, captions, boxes = paths
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
        write_if_changed(captions, encode_captions(captioned))
        write_if_changed(boxes, encode_boxes(boxed, labels))
    write_if_changed(sample.truth, encode_boxes(unboxed, labels))


def write_if_changed(path: Path, content: bytes) -> None:
    """An untouched file keeps its time, so that a repeated import has nothing to read."""
    with writing_to(path):
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content)
