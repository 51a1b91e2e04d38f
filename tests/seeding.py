"""A small drawn project with a made-up round, written straight into the tables.

`seed_project(home)` plants these images. The test image comes last, after any `extra` ones.

| file | captions give | detections | mismatches |
|---|---|---|---|
| both.jpg | ball | kite 0.9 | kite not captioned 0.9, ball not detected 0.8 |
| two-kites.jpg | ball | ball 0.95, kite 0.85 and 0.7 | kite not captioned 0.85 |
| faint.jpg | crate | crate 0.2 | crate not detected 0.6 |
| agreed.jpg | ball | ball 0.9 | |
| gold.jpg | ball, crate | ball 0.9, on a gold box | |
| held-out.jpg | ball | kite 0.9 | gold, and the round's test share |
| test.jpg | ball | kite 0.9 | gold, and imported as a test image |
"""

import hashlib
import random
from dataclasses import dataclass

import PIL.Image
import PIL.ImageDraw

from capsight.core.words import CONFIDENT, MismatchKind, Share, Split
from capsight.db import tables

WIDTH, HEIGHT = 640, 480
COLOURS = {"ball": "#e8890c", "kite": "#2f6fde", "crate": "#7a5230"}
LEFT = (40.0, 250.0, 200.0, 410.0)
MIDDLE = (240.0, 40.0, 400.0, 220.0)
RIGHT = (440.0, 120.0, 600.0, 300.0)


@dataclass(frozen=True)
class Scene:
    name: str
    captioned: dict  # label: the extractor's score
    objects: list  # (label, box, the detector's confidence or None)
    gold: bool = False
    share: Share = Share.TRAIN
    split: Split = Split.TRAIN


@dataclass(frozen=True)
class Seeded:
    name: str
    id: int
    labels: dict  # ids by name
    images: dict  # ids by the file's stem
    folder: object


PLANTED = [
    Scene("gold", {"ball": 1, "crate": 1}, [("ball", LEFT, 0.9), ("crate", RIGHT, None)], True),
    Scene("agreed", {"ball": 0.9}, [("ball", LEFT, 0.9)]),
    Scene("faint", {"crate": 0.8}, [("crate", RIGHT, 0.2)]),
    Scene(
        "two-kites",
        {"ball": 0.9},
        [("ball", LEFT, 0.95), ("kite", MIDDLE, 0.85), ("kite", RIGHT, 0.7)],
    ),
    Scene("both", {"ball": 0.8}, [("ball", LEFT, None), ("kite", MIDDLE, 0.9)]),
    Scene("held-out", {"ball": 0.9}, [("kite", MIDDLE, 0.9)], True, Share.TEST),
]
TEST = Scene("test", {"ball": 0.9}, [("kite", MIDDLE, 0.9)], True, Share.TEST, Split.TEST)


def seed_project(home, name="toys", *, extra=0, trained=True, captions=True):
    """Draw the planted scenes and `extra` random ones into a folder beside the home."""
    chance = random.Random(0)
    scenes = [*PLANTED, *(_random_scene(chance, number) for number in range(extra)), TEST]
    folder = home.path.parent / f"{name}-pictures"
    folder.mkdir(exist_ok=True)
    with home.db.write() as session:

        def add(row):
            session.add(row)
            session.flush()
            return row

        project = add(tables.Project(name=name))
        own = {"project_id": project.id}
        labels = {label: add(tables.Label(**own, name=label)).id for label in COLOURS}
        source = add(tables.Folder(**own, path=str(folder)))
        texts = add(tables.AnnotationFile(**own, path="captions.json", digest="0"))
        every = list(labels.values())
        boxes = add(tables.AnnotationFile(**own, path="boxes.json", digest="1", label_ids=every))
        images = {}
        for scene in scenes:
            file = _draw(scene, folder / f"{scene.name}.jpg")
            image = add(tables.Image(**own, folder_id=source.id, split=scene.split, **file))
            images[scene.name] = image.id
            things = " and ".join(f"a {label}" for label in scene.captioned)
            for text in (f"A drawing of {things}.", f"There is {things} on the lawn.") * captions:
                session.add(tables.Caption(image_id=image.id, file_id=texts.id, text=text))
            if scene.gold:
                listed = {"image_id": image.id, "file_id": boxes.id}
                session.add(tables.CheckedImage(**listed))
                for label, box, _ in scene.objects:
                    session.add(tables.GoldBox(**listed, label_id=labels[label], **_corners(box)))
    seeded = Seeded(name, project.id, labels, images, folder)
    if trained:
        seed_round(home, seeded, scenes=scenes, captions=captions)
    return seeded


def seed_round(home, seeded, map50=41.5, *, job_id=None, scenes=(*PLANTED, TEST), captions=True):
    """Add a round that has seen every decision so far, and make it current."""
    with home.db.write() as session:
        project = session.get(tables.Project, seeded.id)
        decisions = session.query(tables.Decision).filter_by(project_id=project.id)
        made = tables.Round(
            project_id=project.id,
            number=(project.current_round or 0) + 1,
            parent=project.current_round,
            job_id=job_id,
            settings={},
            last_decision_id=max((decision.id for decision in decisions), default=0),
            label_ids=list(seeded.labels.values()),
            folder="made-up",
            map50=map50,
            scores={},
            report={},
        )
        session.add(made)
        session.flush()
        project.current_round = made.number
        for scene in scenes:
            place = {"round_id": made.id, "image_id": seeded.images[scene.name]}
            session.add_all(_results(scene, place, seeded.labels, captions))


def _results(scene, place, labels, captions):
    yield tables.RoundImage(**place, share=scene.share)
    best = dict.fromkeys(labels, 0.0)
    for label, box, confidence in scene.objects:
        if confidence is not None:
            best[label] = max(best[label], confidence)
            weight = round(confidence * 0.9, 2) if confidence > 0.8 and not scene.gold else None
            yield tables.Detection(
                **place,
                **_corners(box),
                label_id=labels[label],
                confidence=confidence,
                weight=weight,
            )
    for label, label_id in labels.items() if captions else ():
        score = scene.captioned.get(label, 0.0)
        if score:
            yield tables.ExtractedLabel(**place, label_id=label_id, score=score, word=label)
        if bool(score) != (best[label] >= CONFIDENT) and scene.name != "gold":
            kind = MismatchKind.NOT_DETECTED if score else MismatchKind.NOT_CAPTIONED
            severity = round(abs(score - best[label]), 2)
            yield tables.Mismatch(**place, label_id=label_id, kind=kind, severity=severity)


def _random_scene(chance, number):
    objects = [
        (chance.choice(list(COLOURS)), box, round(chance.uniform(0.15, 0.99), 2))
        for box in chance.sample([LEFT, MIDDLE, RIGHT], chance.randint(1, 3))
    ]
    named = [label for label, _, _ in objects[: chance.randint(1, 3)]]
    return Scene(f"scene-{number:03}", dict.fromkeys(named, 0.9), objects)


def _corners(box):
    return dict(zip(("x0", "y0", "x1", "y1"), box, strict=True))


def _draw(scene, path):
    sky = f"hsl({random.Random(scene.name).randint(170, 260)}, 60%, 85%)"
    picture = PIL.Image.new("RGB", (WIDTH, HEIGHT), sky)
    pen = PIL.ImageDraw.Draw(picture)
    pen.rectangle((0, 290, WIDTH, HEIGHT), "#8fc46a")
    for label, (x0, y0, x1, y1), _ in scene.objects:
        if label == "kite":
            x, y = (x0 + x1) / 2, (2 * y0 + y1) / 3
            pen.polygon([(x, y0), (x1, y), (x, y1), (x0, y)], COLOURS[label])
        else:
            (pen.ellipse if label == "ball" else pen.rectangle)((x0, y0, x1, y1), COLOURS[label])
    picture.save(path, quality=90)
    digest = hashlib.sha256(path.read_bytes())
    return {
        "path": path.name,
        "width": WIDTH,
        "height": HEIGHT,
        "digest": digest.hexdigest(),
        "fingerprint": hashlib.shake_256(digest.digest()).digest(464),
        "file_size": path.stat().st_size,
        "modified_ns": path.stat().st_mtime_ns,
    }
