"""Storing one file's captions and boxes, in place of what it gave before."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from capsight.db.bulk import insert_rows
from capsight.db.tables import AnnotationFile, Caption, CheckedImage, GoldBox, Image, Project
from capsight.db.tables.base import now
from capsight.formats.frames import place_boxes
from capsight.formats.listing import ListedImage, Listing
from capsight.services.importing.labels import (
    chosen_names,
    drop_unused_labels,
    ensure_labels,
    note_former_names,
    restore_removed,
)
from capsight.services.importing.matching import Matcher
from capsight.services.importing.report import FileReport, listed_notes
from capsight.services.importing.sources import ListingFile

Row = tuple[Any, ...]
_COLUMNS: dict[Any, tuple[str, ...]] = {
    Caption: ("image_id", "text"),
    CheckedImage: ("image_id", "unfinished_label_ids"),
    GoldBox: ("image_id", "label_id", "x0", "y0", "x1", "y1", "crowd"),
}


@dataclass(frozen=True)
class _Content:
    """A file's rows in each of the three tables, ordered by image."""

    rows: dict[Any, list[Row]] = field(default_factory=lambda: {table: [] for table in _COLUMNS})

    def image_ids(self) -> set[int]:
        return {row[0] for rows in self.rows.values() for row in rows}

    def boxes_by_image(self) -> dict[int, list[Row]]:
        boxes = defaultdict(list)
        for row in self.rows[GoldBox]:
            boxes[row[0]].append(row)
        return {image_id: boxes[image_id] for image_id, _ in self.rows[CheckedImage]}


def store_listing(
    session: Session,
    project: Project,
    file: ListingFile,
    images: Mapping[int, Image],
    matcher: Matcher,
    only: Sequence[str] | None,
) -> tuple[FileReport, set[int]]:
    """Gives the ids of the images that the file lists, too. `only` restricts its labels."""
    listing, where = file.listing, {"project_id": project.id, "path": str(file.path)}
    record = session.scalar(select(AnnotationFile).filter_by(**where))
    before = _stored(session, record) if record else _Content()
    labels_before = record.label_ids if record else []

    names = listing.labels
    if only is not None:
        names = chosen_names(session, project, names, only, record)
    labels = ensure_labels(session, project, names, record)
    label_of = {name: label.id for name, label in labels.items()}
    label_ids = sorted(set(label_of.values()))
    listed_names = [listed.file_name for listed in listing.images]
    matched = matcher.match(file.path, listed_names, before.image_ids(), listing.notes)
    content = _content(listing, {name: images[id_] for name, id_ in matched.items()}, label_of)

    if record and record.digest != file.digest:  # A new row, since later files count for more.
        session.execute(delete(AnnotationFile).filter_by(id=record.id))
        record = None
    changed = record is None or content != before or label_ids != labels_before
    if changed:
        if record is None:
            session.add(record := AnnotationFile(**where, digest=file.digest))
            _unflag_reboxed(session, images, before, content)
        record.label_ids, record.imported_at = label_ids, now()
        session.flush()
        _replace(session, record, content)
        note_former_names(session, record, labels)
        new_boxes = set(content.rows[GoldBox]) - set(before.rows[GoldBox])
        restore_removed(session, project, (row[1] for row in new_boxes))
        drop_unused_labels(session, project, set(labels_before) - set(label_ids))
    counts = (len(content.image_ids()), len(content.rows[Caption]), len(content.rows[GoldBox]))
    report = FileReport(str(file.path), changed, *counts, listed_notes(listing.notes))
    return report, set(matched.values())


def _content(listing: Listing, images: Mapping[str, Image], label_of: dict[str, int]) -> _Content:
    entries: dict[str, list[ListedImage]] = defaultdict(list)  # Merged files list an image twice.
    for listed in listing.images:
        entries[listed.file_name].append(listed)
    content = _Content()
    for name, image in sorted(images.items(), key=lambda pair: pair[1].id):
        captions = [text for listed in entries[name] for text in listed.captions]
        content.rows[Caption] += [(image.id, text) for text in captions]
        if not label_of:
            continue
        size, rows = (image.width, image.height), []
        for listed in entries[name]:
            wanted = replace(listed, boxes=[box for box in listed.boxes if box.label in label_of])
            boxes = place_boxes(wanted, size, image.orientation, listing.notes)
            if boxes is None:
                break
            rows += [(image.id, label_of[box.label], *box.box, box.crowd) for box in boxes]
        else:
            unfinished = {label for listed in entries[name] for label in listed.unfinished}
            exceptions = sorted(label_of[label] for label in unfinished if label in label_of)
            content.rows[CheckedImage].append((image.id, exceptions))
            content.rows[GoldBox] += dict.fromkeys(rows)
            for _ in range(len(rows) - len(set(rows))):
                listing.notes.add("Skipped exact repeats of a box", name)
    return content


def _stored(session: Session, record: AnnotationFile) -> _Content:
    content = _Content()
    for table, columns in _COLUMNS.items():
        query = select(*(getattr(table, column) for column in columns)).filter_by(file_id=record.id)
        rows = session.execute(query.order_by(*table.__table__.primary_key))
        content.rows[table] += map(tuple, rows)
    return content


def _replace(session: Session, record: AnnotationFile, content: _Content) -> None:
    for table, columns in _COLUMNS.items():
        session.execute(delete(table).filter_by(file_id=record.id))
        rows = ((record.id, *row) for row in content.rows[table])
        insert_rows(session, table, ["file_id", *columns], rows)


def _unflag_reboxed(
    session: Session, images: Mapping[int, Image], before: _Content, after: _Content
) -> None:
    """New boxes for an image whose pixels changed were drawn on the new pixels."""
    old = before.boxes_by_image()
    for image_id, boxes in after.boxes_by_image().items():
        if images[image_id].pixels_changed and boxes != old.get(image_id):
            session.execute(update(Image).filter_by(id=image_id).values(pixels_changed=False))
