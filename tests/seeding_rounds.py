"""Made-up rounds that are scored and examined by the product's own code.

`seed_tested(home)` has 16 test images, each with a ball on the left and a kite in the middle. The
first two also have a crate on the right, which is too few for a score.
"""

import uuid

from capsight.core.detections import Detections
from capsight.core.words import Share, Split
from capsight.db import tables
from capsight.services.history.examining import examine_round
from capsight.services.importing import import_paths
from capsight.services.rounds.scores import score_round
from capsight.services.rounds.snapshot import take_snapshot
from tests.samples import box_file
from tests.seeding import HEIGHT, LEFT, MIDDLE, RIGHT, WIDTH, Scene, _draw

IMAGES = 16


def seed_tested(home, names=("ball", "kite", "crate"), stem="test"):
    """The project "toys", with `names` for its labels. Another `stem` adds other test images."""
    folder, named = (
        home.path.parent / "tested",
        dict(zip(("ball", "kite", "crate"), names, strict=True)),
    )
    for split, count in ((Split.TRAIN, 1), (Split.TEST, IMAGES)):
        (place := folder / stem / split).mkdir(parents=True)
        boxes = {}
        for number in range(count):
            objects = [("ball", LEFT), ("kite", MIDDLE), ("crate", RIGHT)][: 2 + (number < 2)]
            name = f"{stem}-{split}-{number:02}"
            _draw(Scene(name, {}, [(*one, None) for one in objects]), place / f"{name}.jpg")
            boxes[f"{name}.jpg"] = [
                (named[label], [x0, y0, x1 - x0, y1 - y0]) for label, (x0, y0, x1, y1) in objects
            ]
        listing = box_file(place / "boxes.json", boxes, labels=list(names), size=(WIDTH, HEIGHT))
        assert not import_paths(home, "toys", [place, listing], split=split).refused


def add_round(home, kites, *, kite_box=MIDDLE, scratch=False, settings=None, **report):
    """It finds every ball, and the first `kites` kites. It takes the other kites for balls."""
    snapshot = take_snapshot(home, "toys")
    test = [item for item in snapshot.items if item.image.split == Split.TEST]
    found = [
        Detections.of([LEFT, kite_box], [0, int(n < kites)], [0.9, 0.6]).scaled(
            1 / WIDTH, 1 / HEIGHT
        )
        for n in range(len(test))
    ]
    scores = score_round(snapshot, test, found, None)
    with home.db.write() as session:
        project = session.get(tables.Project, snapshot.project.id)
        made = tables.Round(
            project_id=project.id,
            number=session.query(tables.Round).filter_by(project_id=project.id).count() + 1,
            parent=None if scratch else project.current_round,
            settings={"alpha1": 0.1, **(settings or {})},
            last_decision_id=snapshot.last_decision_id,
            label_ids=snapshot.label_ids,
            folder=f"rounds/{uuid.uuid4().hex}",
            map50=scores.map50,
            scores=scores.model_dump(),
            report={"held_back": None, **report},
        )
        examine_round(home, snapshot, made, test, found)
        session.add(made)
        session.flush()
        for item in snapshot.items:
            share = Share.TEST if item in test else Share.TRAIN
            session.add(tables.RoundImage(round_id=made.id, image_id=item.image.id, share=share))
        if "held_back" not in report:
            project.current_round = made.number
    return made
