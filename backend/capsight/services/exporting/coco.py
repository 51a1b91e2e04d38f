"""Exporting in COCO's format: a folder of images, a box file and a caption file for each split."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from capsight.core.progress import Progress, silent, tracked
from capsight.core.words import Split
from capsight.formats.coco import encode_boxes, encode_captions
from capsight.formats.listing import ListedImage
from capsight.services.exporting.destination import Destination
from capsight.services.exporting.selection import select_images
from capsight.services.home import Home


@dataclass(frozen=True)
class ExportReport:
    folder: str
    files: list[str]
    images: int
    boxes: int
    captions: int
    labels: list[str]
    unused_labels: list[str]
    """Left out, as nobody has boxed or looked for them."""
    left_out_partly_boxed: int
    left_out_never_boxed: int


def export_coco(
    home: Home,
    project: str,
    out: Path,
    *,
    labels: Sequence[str] | None = None,
    incomplete: bool = False,
    progress: Progress = silent,
) -> ExportReport:
    """Write people's boxes, with their decisions applied. Each `file_name` is relative to `out`."""
    selection = select_images(home, project, labels, incomplete)
    out = out.expanduser().resolve()
    names = [f"{kind}-{split}.json" for split in Split for kind in ("boxes", "captions")]
    destination = Destination(out, project, names)

    boxed: dict[Split, list[ListedImage]] = {split: [] for split in Split}
    captioned: dict[Split, list[ListedImage]] = {split: [] for split in Split}
    for chosen in tracked(selection.images, "Copying images", progress):
        split = chosen.image.split
        name = destination.add_image(chosen.image, chosen.path, split)
        listed = replace(chosen.listed, file_name=name)
        if chosen.boxed:
            boxed[split].append(listed)
        if listed.captions:
            captioned[split].append(listed)

    files = {}
    for split in Split:
        if boxed[split]:
            files[f"boxes-{split}.json"] = encode_boxes(boxed[split], selection.labels)
        if captioned[split]:
            files[f"captions-{split}.json"] = encode_captions(captioned[split])
    destination.finish(files)
    return ExportReport(
        folder=str(out),
        files=list(files),
        images=len(selection.images),
        boxes=sum(len(chosen.listed.boxes) for chosen in selection.images),
        captions=sum(len(chosen.listed.captions) for chosen in selection.images),
        labels=selection.labels,
        unused_labels=selection.unused_labels,
        left_out_partly_boxed=selection.partly_boxed,
        left_out_never_boxed=selection.never_boxed,
    )
