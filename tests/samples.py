"""Small image and COCO files, and ways to see what a project made of them."""

import json
import uuid
import zlib

import numpy as np
import PIL.Image
from sqlalchemy import select

from capsight.core.annotations import DecisionKind
from capsight.db.tables import Base, Decision, User
from capsight.services.annotations import load_annotations, load_captions
from capsight.services.projects import find_project, images_of, labels_of


def picture(seed, size=(80, 60)):
    """Smooth coloured blotches, different for each seed."""
    chance = np.random.default_rng(zlib.crc32(str(seed).encode()))
    cells = chance.integers(0, 256, (9, 9, 1)) * 0.7 + chance.integers(0, 77, (9, 9, 3))
    return PIL.Image.fromarray(cells.astype(np.uint8)).resize(size, PIL.Image.Resampling.BICUBIC)


def save(path, image=None, orientation=1, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    (image or picture(path.parts[-2:])).save(path, exif=exif, **options)
    return path


def folder_of(folder, *names):
    for name in names:
        save(folder / name)
    return folder


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def box_document(boxes, labels=("cat", "dog"), size=(80, 60)):
    """`boxes` gives each file name a list of (label, [x, y, width, height])."""
    rows = [(image, *box) for image, name in enumerate(boxes) for box in boxes[name]]
    return {
        "images": _entries(boxes, width=size[0], height=size[1]),
        "categories": [{"id": number, "name": name} for number, name in enumerate(labels)],
        "annotations": [
            {"id": number, "image_id": image, "category_id": labels.index(label), "bbox": bbox}
            for number, (image, label, bbox) in enumerate(rows)
        ],
    }


def box_file(path, boxes, **options):
    return write_json(path, box_document(boxes, **options))


def caption_file(path, captions):
    annotations = [
        {"image_id": image, "caption": text}
        for image, name in enumerate(captions)
        for text in captions[name]
    ]
    return write_json(path, {"images": _entries(captions), "annotations": annotations})


def _entries(names, **fields):
    return [{"id": number, "file_name": name, **fields} for number, name in enumerate(names)]


def stored_images(home, project="p"):
    with home.db.read() as session:
        return {path: image for image, path in images_of(session, find_project(session, project))}


def stored_boxes(home, project="p"):
    """By file, for the images that were boxed or checked: a list of (label, corners)."""
    paths = {image.id: path for path, image in stored_images(home, project).items()}
    with home.db.read() as session:
        row = find_project(session, project)
        names = {label.id: label.name for label in labels_of(session, row)}
        return {
            paths[image_id]: [(names[box.label], box.box) for box in said.boxes]
            for image_id, said in load_annotations(session, row).items()
        }


def stored_captions(home, project="p"):
    paths = {image.id: path for path, image in stored_images(home, project).items()}
    with home.db.read() as session:
        captions = load_captions(session, find_project(session, project))
    return {paths[image_id]: texts for image_id, texts in captions.items()}


def every_row(home):
    with home.db.read() as session:
        return {name: session.execute(select(t)).all() for name, t in Base.metadata.tables.items()}


def notes_of(report):
    """The count behind each note of an import and of its files, by message."""
    notes = [*report.notes, *(note for file in report.files for note in file.notes)]
    return {note.message: note.count for note in notes}


def noted(report, words):
    return sum(count for message, count in notes_of(report).items() if words in message)


def decide(home, path, kind, before=None, after=None, labels=(), undoes=None):
    """Log a decision in the project "p". `before` and `after` are (label, corners)."""
    image = stored_images(home)[path]
    with home.db.write() as session:
        ids = {label.name: label.id for label in labels_of(session, find_project(session, "p"))}
        session.add(author := User(name=uuid.uuid4().hex))
        session.flush()
        decision = Decision(
            project_id=image.project_id,
            key=uuid.uuid4().hex,
            image_id=image.id,
            author_id=author.id,
            kind=DecisionKind(kind),
            before_label_id=before and ids[before[0]],
            before_box=before and list(before[1]),
            after_label_id=after and ids[after[0]],
            after_box=after and list(after[1]),
            label_ids=[ids[label] for label in labels],
            undoes_id=undoes,
        )
        session.add(decision)
    return decision.id
