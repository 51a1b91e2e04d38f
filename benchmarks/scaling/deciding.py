"""Decisions on a resampled project's mismatches, drawn from the detector's own confidences."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from sqlalchemy import func, insert, select

from benchmarks.setting import PROJECT
from capsight.db.tables import Decision, Image
from capsight.services.access import identify, invite_owner
from capsight.services.home import Home
from capsight.services.open_mismatches import open_mismatches
from capsight.services.projects import current_round, find_project
from capsight.services.rounds.vectors import load_vectors
from capsight.services.search.catalogue import load_catalogue

IMAGES_A_DECISION = 20


def decisions(home: Home) -> Iterator[dict[str, Any]]:
    """As the API takes them, each on another image that has none yet."""
    with home.db.read() as session:
        project = find_project(session, PROJECT)
        round_ = current_round(session, project)
        assert round_ is not None
        mismatches = open_mismatches(session, project, round_, load_catalogue(session, project))
        decided = set(session.scalars(select(Decision.image_id)))
    vectors, chance = load_vectors(home, round_), np.random.default_rng(0)
    for at in chance.permutation(len(mismatches.images)):
        image_id, label = int(mismatches.images[at]), int(mismatches.labels[at])
        if image_id in decided:
            continue
        decided.add(image_id)
        own = vectors.found_in(image_id)
        rows = own.start + np.flatnonzero(vectors.found.labels[own] == label)
        act: dict[str, Any] = {"kind": "absent", "label_ids": [label]}
        if len(rows) and min(np.diff(np.reshape(box := vectors.box(rows[0]), (2, 2)).T)) >= 1:
            right = chance.random() < vectors.found.scores[rows[0]] ** 0.5
            kind, side = ("confirm", "after") if right else ("reject", "before")
            act = {"kind": kind, side: {"label_id": label, "box": box}}
        yield {"key": f"scale-{image_id}", "image_id": image_id, **act}


def give_a_past(home: Home) -> None:
    """Store the decisions that a team has made since the round, unless they are stored."""
    with home.db.read() as session:
        if session.scalar(select(Decision.id).limit(1)):
            return
        project_id = find_project(session, PROJECT).id
        images = session.execute(select(func.count(Image.id))).scalar_one()
    own = {"project_id": project_id, "author_id": identify(home, invite_owner(home))}
    rows = []
    for decision in islice(decisions(home), images // IMAGES_A_DECISION):
        for side in ("before", "after"):
            box = decision.pop(side, {})
            decision |= {f"{side}_{part}": box.get(part) for part in ("label_id", "box")}
        rows.append({"label_ids": [], **decision, **own})
    with home.db.write() as session:
        session.execute(insert(Decision).execution_options(render_nulls=True), rows)
