"""Adding the labels that files and people name, and dropping those that nothing uses any more."""

import unicodedata
from collections.abc import Collection, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import InputError
from capsight.db.tables import AnnotationFile, Decision, Label, Project, Round
from capsight.services.projects import labels_of


def tidy_labels(names: Sequence[str]) -> list[str]:
    """As a person typed them, without spaces around them, blanks and repeats."""
    tidy = [unicodedata.normalize("NFC", name.strip()) for name in names if name.strip()]
    if not tidy:
        raise InputError("--labels names no label. Give names with commas between: cat,dog.")
    return list(dict.fromkeys(tidy))


def spellings(names: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """Each name's spelling in `known`, if any. Case counts only where a list has both cases."""
    spare = {other.casefold(): other for other in known if other not in names}
    found = {n: n if n in known else spare.pop(n.casefold(), None) for n in names}
    return {name: spelling for name, spelling in found.items() if spelling is not None}


def ensure_labels(session: Session, project: Project, names: Sequence[str]) -> dict[str, Label]:
    """The label for each of `names`, which is added if it is new."""
    known = {label.name: label for label in labels_of(session, project)}
    same = spellings(names, known)
    labels = {
        name: known[same[name]] if name in same else Label(project_id=project.id, name=name)
        for name in names
    }
    session.add_all(labels.values())
    session.flush()
    return labels


def drop_unused_labels(session: Session, project: Project, ids: Collection[int]) -> list[str]:
    """Of the labels `ids`, drop those that no file, decision or round names. Gives their names."""
    unused = set(ids)
    if not unused:
        return []
    for table in (AnnotationFile, Decision, Round):
        unused.difference_update(
            *session.scalars(select(table.label_ids).where(table.project_id == project.id))
        )
    for column in (Decision.before_label_id, Decision.after_label_id):
        unused.difference_update(session.scalars(select(column).where(column.in_(unused))))
    dropping = delete(Label).where(Label.id.in_(unused), ~Label.declared).returning(Label.name)
    return sorted(session.scalars(dropping))
