"""A simulated reviewer, who answers from the truth through the services that the browser uses."""

import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from benchmarks.setting import PROJECT, Setting
from capsight.core.annotations import SAME_OBJECT, Act, DecisionKind, LabelledBox
from capsight.core.boxes import Box, area, as_boxes, iou
from capsight.core.words import Split
from capsight.db.tables import Image
from capsight.services import access
from capsight.services.asking.questions import questions
from capsight.services.asking.views import Question
from capsight.services.decisions import Submission, decide
from capsight.services.home import Home
from capsight.services.labels.tallies import tally_of
from capsight.services.mismatches import held_out
from capsight.services.projects import current_round, find_project, labels_of

GOOD_ENOUGH = 0.8
"""From this IoU with the truth a box is confirmed as it is. Below, it is redrawn."""
ON_THE_OBJECT = 0.1


class Reviewer:
    """`spent` counts the answers that were read from the truth, by kind."""

    def __init__(self, home: Home, setting: Setting) -> None:
        self._home, self.spent = home, Counter[str]()
        author = access.identify(home, access.sign_in(home, access.invite_owner(home)) or "")
        assert author is not None
        self._author = author
        coco = json.loads(setting.file("coco/truth-train.json").read_bytes())
        with home.db.read() as session:
            project = find_project(session, PROJECT)
            labels = {label.name: label.id for label in labels_of(session, project)}
            listed = select(Image.path, Image.id).filter_by(split=Split.TRAIN)
            ids = dict(session.execute(listed).all())
        self._images = sorted(ids.values())
        image_of = {image["id"]: ids.get(image["file_name"], 0) for image in coco["images"]}
        label_of = {category["id"]: labels[category["name"]] for category in coco["categories"]}
        self.truth: dict[int, list[LabelledBox]] = defaultdict(list)
        for box in coco["annotations"]:
            x, y, width, height = box["bbox"]
            corners, crowd = (x, y, x + width, y + height), bool(box.get("iscrowd"))
            true = LabelledBox(label_of[box["category_id"]], corners, crowd)
            self.truth[image_of[box["image_id"]]].append(true)

    def answer_until(self, decisions: int) -> None:
        """One decision for each question at the head of the queue."""
        while self.spent.total() < decisions:
            if not (page := questions(self._home, PROJECT, None, 0, 1)).items:
                return
            act = self._answer(page.items[0])
            self._decide(page.items[0].image.id, act)
            self.spent[act.kind] += 1

    def box_random_images_until(self, boxes: int, seed: int) -> None:
        """Whole images. Marking one complete is free, and so is an image with nothing in it."""
        with self._home.db.read() as session:
            project = find_project(session, PROJECT)
            hidden = session.scalars(held_out(project, current_round(session, project)))
            done = {*hidden, *tally_of(session, project).said}
        for image_id in np.random.default_rng(seed).permutation(self._images).tolist():
            if self.spent.total() >= boxes:
                return
            if image_id in done or any(true.crowd for true in self.truth[image_id]):
                continue  # The app has no way to draw a crowd region.
            for true in self.truth[image_id]:
                self._decide(image_id, Act(DecisionKind.ADD, after=true))
                self.spent[DecisionKind.ADD] += 1
            self._decide(image_id, Act(DecisionKind.COMPLETE))

    def is_right(self, image_id: int, label: int, box: Box) -> bool:
        own = [true for true in self.truth[image_id] if true.label == label]
        return _nearest(box, own)[0] >= SAME_OBJECT

    def _answer(self, question: Question) -> Act:
        shown = LabelledBox(question.detection.label_id, question.detection.box)
        with self._home.db.read() as session:
            said = tally_of(session, find_project(session, PROJECT)).said.get(question.image.id)
        truth = self.truth[question.image.id]
        unboxed = [
            true
            for true in truth
            if not true.crowd and not (said and said.answers(true.label, true.box))
        ]
        own = [true for true in unboxed if true.label == shown.label]
        overlap, nearest = _nearest(shown.box, own)
        if overlap >= GOOD_ENOUGH:
            return Act(DecisionKind.CONFIRM, after=shown)
        if overlap >= ON_THE_OBJECT:
            return Act(DecisionKind.ADJUST, shown, nearest)
        overlap, nearest = _nearest(shown.box, unboxed)
        if nearest and overlap >= SAME_OBJECT:
            return Act(DecisionKind.RELABEL, shown, LabelledBox(nearest.label, shown.box))
        if own:
            largest = area(as_boxes([true.box for true in own])).argmax()
            return Act(DecisionKind.ADD, after=own[largest])
        if any(true.label == shown.label for true in truth):
            return Act(DecisionKind.REJECT, shown)
        return Act(DecisionKind.ABSENT, labels=frozenset([shown.label]))

    def _decide(self, image_id: int, act: Act) -> None:
        decide(self._home, PROJECT, self._author, Submission(uuid.uuid4().hex, image_id, act))


def _nearest(box: Box, others: Sequence[LabelledBox]) -> tuple[float, LabelledBox | None]:
    if not others:
        return 0, None
    overlaps = iou(box, [other.box for other in others])[0]
    return float(overlaps.max()), others[overlaps.argmax()]
