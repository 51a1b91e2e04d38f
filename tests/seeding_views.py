"""A made-up project with everything that the views read: a round, its vectors and its analysis.

    world = seed_views(home, images=120, labels=12)
    world.labels["dog"], world.images[0], world.topic_of[image_id], world.mismatches

Labels and images are dealt out to `topics` planted clusters: label or image number n belongs to
topic n % topics. An image shows one to three labels of its topic, and its captions end with the
topic's place. About one object in six is not detected, and one in six is not in the captions.
Two test images come last. No image is gold. No model is needed.
"""

import hashlib
import io
import uuid
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import PIL.Image
import PIL.ImageDraw
from sqlalchemy import insert

from capsight.core.detections import Detections
from capsight.core.words import MismatchKind, Share, Split
from capsight.db import tables
from capsight.learning.descriptors import unit
from capsight.services.importing.removing import remove_paths
from capsight.services.importing.run import import_paths
from capsight.services.rounds.publishing import publish
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.rounds.vectors import RoundVectors, as_bytes
from capsight.services.workbench.analysing import analyse

NAMES = [
    *("dog", "car", "apple", "chair"),
    *("cat", "bus", "banana", "sofa"),
    *("horse", "truck", "orange", "bed"),
    *("sheep", "bicycle", "peach", "table"),
]
PLACES = ["meadow", "street", "kitchen", "bedroom", "beach", "forest", "harbour", "stadium"]
SIZES = [(160, 120), (120, 160), (180, 100)]
CHANNELS = 32


@dataclass
class World:
    name: str
    id: int
    folder: object
    topics: int
    captions: bool
    identical: bool
    labels: dict = field(default_factory=dict)  # ids by name
    images: list = field(default_factory=list)  # ids of those that reviewers see
    test_images: list = field(default_factory=list)
    topic_of: dict = field(default_factory=dict)  # by image id
    objects: dict = field(default_factory=dict)  # by image id: (label id, box, kind or None)
    round: object = None

    @property
    def mismatches(self):
        """The kind of each, by (image id, label id)."""
        return {
            (image, label): kind
            for image in self.images
            for label, _, kind in self.objects[image]
            if kind and self.captions
        }


def seed_views(
    home,
    name="world",
    *,
    images=120,
    labels=12,
    names=None,
    topics=4,
    captions=True,
    identical=False,
    trained=True,
):
    """`names` takes the place of `labels`. `identical` makes all images one picture."""
    names = names or [NAMES[n] if n < len(NAMES) else f"thing {n}" for n in range(labels)]
    folder = home.path.parent / f"{name}-pictures"
    folder.mkdir(exist_ok=True)
    with home.db.write() as session:
        project = tables.Project(name=name)
        session.add(project)
        session.flush()
        session.add(tables.Folder(project_id=project.id, path=str(folder)))
        session.add(tables.AnnotationFile(project_id=project.id, path="captions.json", digest="0"))
    world = World(name, project.id, folder, min(topics, len(names)), captions, identical)
    add_labels(home, world, names)
    add_images(home, world, images)
    add_images(home, world, 2, split=Split.TEST)
    if trained:
        add_round(home, world)
    return world


def add_labels(home, world, names):
    with home.db.write() as session:
        made = [tables.Label(project_id=world.id, name=name, declared=True) for name in names]
        session.add_all(made)
    world.labels |= {label.name: label.id for label in made}


def add_images(home, world, count, *, split=Split.TRAIN):
    ids, names = list(world.labels.values()), {id_: name for name, id_ in world.labels.items()}
    listed = world.images if split is Split.TRAIN else world.test_images
    with home.db.write() as session:
        source = session.query(tables.Folder).filter_by(project_id=world.id).one()
        file = session.query(tables.AnnotationFile).filter_by(project_id=world.id).first()
        made = []
        for number in range(len(listed), len(listed) + count):
            seed = 0 if world.identical else number
            chance, topic = np.random.default_rng([seed, split is Split.TEST]), seed % world.topics
            size = SIZES[seed % len(SIZES)]
            objects = _objects(chance, ids[topic :: world.topics], size)
            facts = _draw(world.folder / f"{split}-{number:04}.jpg", size, topic, objects)
            image = tables.Image(project_id=world.id, folder_id=source.id, split=split, **facts)
            made.append((image, topic, objects))
        session.add_all(image for image, _, _ in made)
        session.flush()
        texts = []
        for image, topic, objects in made:
            listed.append(image.id)
            world.topic_of[image.id], world.objects[image.id] = topic, objects
            said = [names[id_] for id_, _, kind in objects if kind != MismatchKind.NOT_CAPTIONED]
            things = " and ".join(f"a {name}" for name in said) or "something"
            place = PLACES[topic % len(PLACES)]
            for text in (f"A photo of {things} in the {place}.", f"There is {things} here."):
                texts.append({"image_id": image.id, "file_id": file.id, "text": text})
        if world.captions and texts:
            session.execute(insert(tables.Caption), texts)


def move_to_test(home, world, ids):
    import_paths(home, world.name, _files(home, world, ids), split=Split.TEST)


def remove_images(home, world, ids):
    remove_paths(home, world.name, _files(home, world, ids))


def _files(home, world, ids):
    with home.db.read() as session:
        return [world.folder / session.get(tables.Image, id_).path for id_ in ids]


def add_round(home, world, map50=41.5):
    """Publish a round over the project's present labels and images, as training would."""
    snapshot = take_snapshot(home, world.name)
    there = {item.image.id for item in snapshot.items}
    names = dict(zip(snapshot.label_ids, snapshot.names, strict=True))
    world.round = tables.Round(
        project_id=world.id,
        parent=snapshot.current and snapshot.current.number,
        settings={},
        last_decision_id=snapshot.last_decision_id,
        label_ids=snapshot.label_ids,
        folder=f"rounds/{uuid.uuid4().hex}",
        map50=map50,
        scores=_scores(snapshot.names, map50, world.captions),
        report={},
    )
    rows = defaultdict(list)
    for image in sorted(there):
        share = Share.TEST if image in world.test_images else Share.TRAIN
        rows[tables.RoundImage].append({"image_id": image, "share": share})
        for order, (label, box, kind) in enumerate(world.objects[image]):
            pair = {"image_id": image, "label_id": label}
            confidence = (0.3 if kind == MismatchKind.NOT_DETECTED else 0.95) - 0.1 * order
            corners = dict(zip(("x0", "y0", "x1", "y1"), box, strict=True))
            rows[tables.Detection].append(pair | corners | {"confidence": confidence})
            if world.captions and kind != MismatchKind.NOT_CAPTIONED:
                word = names[label].lower()
                rows[tables.ExtractedLabel].append(pair | {"score": 0.9, "word": word})
            if world.captions and kind:
                severity = 0.5 + image * 7 % 40 / 100
                rows[tables.Mismatch].append(pair | {"kind": kind, "severity": severity})
    vectors = _vectors(world, sorted(there - set(world.test_images)), snapshot.label_ids, rows)
    analyse(home, snapshot, world.round, rows, vectors)
    vectors.save(home.path / world.round.folder)
    publish(home, world.round, rows, {})
    return world.round


def _objects(chance, labels, size):
    kinds = [None] * 4 + list(MismatchKind)
    width, height = size
    chosen = chance.permutation(labels)[: chance.integers(1, 4)].tolist()
    objects = []
    for column, label in enumerate(chosen):
        x, y = width * (0.04 + column / 3), height * chance.uniform(0.1, 0.5)
        box = tuple(float(round(v)) for v in (x, y, x + width / 4, y + height * 0.4))
        objects.append((label, box, kinds[chance.integers(len(kinds))]))
    return objects


def _draw(path, size, topic, objects):
    picture = PIL.Image.new("RGB", size, f"hsl({topic * 83 % 360}, 45%, 82%)")
    pen = PIL.ImageDraw.Draw(picture)
    for label, box, _ in objects:
        (pen.ellipse if label % 2 else pen.rectangle)(box, f"hsl({label * 47 % 360}, 70%, 45%)")
    content = io.BytesIO()
    picture.save(content, "JPEG")
    path.write_bytes(content.getvalue())
    digest = hashlib.sha256(content.getvalue())
    return {
        "path": path.name,
        "width": size[0],
        "height": size[1],
        "digest": digest.hexdigest(),
        "fingerprint": hashlib.shake_256(digest.digest()).digest(464),
        "file_size": path.stat().st_size,
        "modified_ns": path.stat().st_mtime_ns,
    }


def _scores(names, map50, captions):
    """Every fifth label has too few examples for a score."""

    def score(number, step):
        return None if number % 5 == 4 else 95.0 - number * step % 60

    detector = {
        name: {"boxes": 9, "ap50": score(n, 11), "ap": score(n, 13)} for n, name in enumerate(names)
    }
    extractor = {
        name: {"images": 9, "precision": score(n, 7), "recall": score(n, 17)}
        for n, name in enumerate(names)
    }
    read = {"learned": False, "f1": 70.0, "f1_name_matching": 70.0, "per_label": extractor}
    return {
        "map50": map50,
        "map": map50 and map50 / 2,
        "map75": map50 and map50 / 3,
        "test_images": 2,
        "test_boxes": 12,
        "per_label": detector,
        "extractor": read if captions else None,
        "test_key": "made-up",
    }


def _direction(*seed):
    return unit(np.random.default_rng(seed).normal(size=CHANNELS))


def _vectors(world, image_ids, label_ids, rows):
    def noise(kind, image, *more):
        return _direction(kind, 0 if world.identical else image, *more)

    topic = {label: n % world.topics for n, label in enumerate(world.labels.values())}
    labels = {id_: _direction(0, topic[id_]) + 0.6 * _direction(1, id_) for id_ in label_ids}
    images = [
        _direction(0, world.topic_of[image])
        + 0.3 * sum(_direction(1, label) for label, _, _ in world.objects[image])
        + 0.4 * noise(2, image)
        for image in image_ids
    ]
    shown = set(image_ids)
    found = [row for row in rows[tables.Detection] if row["image_id"] in shown]
    found.sort(key=lambda row: (row["image_id"], -row["confidence"]))
    looks = [labels[r["label_id"]] + 0.3 * noise(3, r["image_id"], r["label_id"]) for r in found]
    return RoundVectors(
        image_ids=np.array(image_ids, dtype=np.int64),
        images=unit(np.array(images)),
        label_ids=np.array(label_ids, dtype=np.int64),
        labels=unit(np.array(list(labels.values()))),
        found=Detections.of(
            [[row[corner] for corner in ("x0", "y0", "x1", "y1")] for row in found],
            [row["label_id"] for row in found],
            [row["confidence"] for row in found],
        ),
        found_image_ids=np.array([row["image_id"] for row in found], dtype=np.int64),
        found_bytes=as_bytes(unit(np.array(looks))),
        scale=np.ones(CHANNELS, dtype=np.float32),
        features_key="made-up",
    )
