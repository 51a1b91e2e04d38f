"""Turning what people and captions say into what the detector is taught."""

from collections.abc import Sequence

from capsight.core.errors import InputError
from capsight.core.words import Share, Split
from capsight.learning.examples import Example, Picture
from capsight.learning.phases import Lesson
from capsight.learning.plan import with_views
from capsight.learning.settings import Settings
from capsight.services.rounds.captions import Reading
from capsight.services.rounds.snapshot import Item, Snapshot


def picture_of(item: Item) -> Picture:
    return Picture(item.path, item.image.digest)


def in_share(snapshot: Snapshot, shares: Sequence[Share], wanted: Share) -> list[Item]:
    return [item for item, share in zip(snapshot.items, shares, strict=True) if share == wanted]


def check_teachable(snapshot: Snapshot, shares: Sequence[Share]) -> None:
    def boxed(item: Item) -> bool:
        return bool(item.said.complete) and any(not box.crowd for box in item.said.boxes)

    if any(map(boxed, in_share(snapshot, shares, Share.TRAIN))):
        return
    name = snapshot.project.name
    if any(boxed(item) and item.image.split == Split.TRAIN for item in snapshot.items):
        cause = "Its gold images are all copies of test images."
    elif any(map(boxed, snapshot.items)):
        cause = "Its gold images are all in the test split."
    elif any(box.crowd for item in snapshot.items for box in item.said.boxes):
        cause = "Its boxes are all crowd regions, which are not taught."
    else:
        cause = "A gold image is one in which a person boxed every object."
    raise InputError(
        f'"{name}" has no gold images with boxes to train on. {cause} Import a COCO box file '
        "with `capsight import`, or box some images in the app and mark them complete."
    )


def make_lesson(
    snapshot: Snapshot, shares: Sequence[Share], reading: Reading, settings: Settings
) -> Lesson:
    examples = [_example(snapshot, i, reading) for i in in_share(snapshot, shares, Share.TRAIN)]
    validation = in_share(snapshot, shares, Share.VALIDATION)
    return Lesson(
        snapshot.names,
        with_views(examples, settings),
        [(picture_of(item), snapshot.truth(item)) for item in validation],
        settings,
    )


def _example(snapshot: Snapshot, item: Item, reading: Reading) -> Example:
    said, truth = item.said, snapshot.truth(item)
    extracted = frozenset(reading.extracted.get(item, ()))
    # A person who rejects a label's box, and leaves none, casts doubt on the captions' label too.
    doubted = {box.label for box in said.rejected} - said.present
    unboxed = said.present - {box.label for box in said.boxes}
    return Example(
        picture_of(item),
        known=truth.objects[~truth.crowd],
        rejected=snapshot.boxes(item, said.rejected),
        replaced=snapshot.boxes(item, said.replaced),
        crowds=truth.objects.boxes[truth.crowd],
        settled=snapshot.positions(said.complete | said.absent),
        given=extracted - snapshot.positions(said.absent | doubted) | snapshot.positions(unboxed),
        captioned=item in reading.extracted,
        gold=bool(said.complete),
    )
