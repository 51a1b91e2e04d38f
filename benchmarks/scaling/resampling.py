"""A large project, made by drawing a trained one's training images again and again.

A drawn image has its original's captions, boxes, detections and features. It has a path, a digest
and a fingerprint of its own, so no code can tell that it is a copy and skip it. Its file and its
cached features are links. The test split stays as it is.
"""

import hashlib
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
from sqlalchemy import Column, Integer, MetaData, Table, delete, insert, select, update
from sqlalchemy.orm import Session

from benchmarks.scaling.round_files import link_features, resample_files
from benchmarks.setting import PROJECT
from capsight.core.boxes import Ints
from capsight.core.words import Split
from capsight.db import tables
from capsight.db.bulk import insert_rows
from capsight.db.copying import copy_database
from capsight.db.tables import Decision, Folder, Image, Round
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.rounds.snapshot import take_snapshot

_OF_AN_IMAGE = (
    *(tables.Caption, tables.CheckedImage, tables.GoldBox),
    *(tables.RoundImage, tables.Detection, tables.ExtractedLabel, tables.Mismatch),
)
_HASH_BYTES = 32


def resampled(source: Home, images: int, path: Path) -> Home:
    """The home at `path`, which is built unless it was built from this round before."""
    with source.db.read() as session:
        round_ = current_round(session, find_project(session, PROJECT))
    assert round_ is not None
    stamp = path / f"built-from-{Path(round_.folder).name}-{images}"
    if stamp.exists():
        return Home(path, "")
    shutil.rmtree(path, ignore_errors=True)
    home = Home(path, "")
    copy_database(source.db, home.db)
    shutil.copytree(source.path / round_.folder, path / round_.folder)
    shutil.copytree(source.cache / "words", home.cache / "words")
    with home.db.write() as session:
        session.execute(delete(Decision))
        session.execute(delete(Round).where(Round.id != round_.id))
        session.execute(update(Round).values(parent=None, last_decision_id=0))
        origins = _draw_images(session, images, path / "images")
        _copy_rows(session, origins)
    snapshot = take_snapshot(home, PROJECT)
    link_features(source, home, snapshot, origins)
    resample_files(source, home, snapshot, origins)
    stamp.touch()
    return home


def _draw_images(session: Session, total: int, folder: Path) -> Ints:
    """Adds images until there are `total`. Gives, by id, each image's original's id."""
    originals = session.scalars(select(Image).order_by(Image.id)).all()
    for image in originals:  # Or a file with another time would be read, and its digest compared.
        file = Path(session.get_one(Folder, image.folder_id).path, image.path)
        image.modified_ns = file.stat().st_mtime_ns
    train = [image for image in originals if image.split is Split.TRAIN]
    chance, first = np.random.default_rng(0), originals[-1].id + 1
    drawn = [train[n] for n in chance.integers(len(train), size=total - len(originals))]
    home_of_copies = Folder(project_id=train[0].project_id, path=str(folder))
    session.add(home_of_copies)
    session.flush()

    folder.mkdir()
    times, rows, columns = Counter[int](), [], Image.__table__.c.keys()
    for id_, image in enumerate(drawn, first):
        times[image.id] += 1
        link = folder / f"{image.folder_id}-{times[image.id]}"
        if not link.is_symlink():
            link.symlink_to(session.get_one(Folder, image.folder_id).path)
        own = {
            "id": id_,
            "folder_id": home_of_copies.id,
            "path": f"{link.name}/{image.path}",
            "digest": hashlib.sha256(f"{image.digest} {id_}".encode()).hexdigest(),
            "fingerprint": chance.bytes(_HASH_BYTES) + image.fingerprint[_HASH_BYTES:],
        }
        rows.append([own[name] if name in own else getattr(image, name) for name in columns])
    insert_rows(session, Image, columns, rows)
    return np.array([*range(first), *(image.id for image in drawn)])


def _copy_rows(session: Session, origins: Ints) -> None:
    """Image by image, which is the order in which an import or a round writes them."""
    parts = (Column("id", Integer, primary_key=True), Column("origin", Integer))
    copies = Table("copies", MetaData(), *parts, prefixes=["TEMPORARY"])
    copies.create(session.connection())
    pairs = [pair for pair in enumerate(origins.tolist()) if pair[0] != pair[1]]
    insert_rows(session, copies, ["id", "origin"], pairs)
    for table in (one.metadata.tables[one.__tablename__] for one in _OF_AN_IMAGE):
        kept = [column for column in table.c if column.name not in ("id", "image_id")]
        rows = select(copies.c.id, *kept).join(table, table.c.image_id == copies.c.origin)
        rows = rows.order_by(copies.c.id, *table.primary_key)
        session.execute(insert(table).from_select([table.c.image_id, *kept], rows))
    copies.drop(session.connection())
