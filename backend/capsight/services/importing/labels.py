"""Adding the labels that files and people name, and dropping those that nothing uses any more."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import InputError
from capsight.db.tables import (
    AnnotationFile,
    AnnotationSession,
    BlindAct,
    Decision,
    FormerName,
    Label,
    Project,
    Round,
)
from capsight.services.labels.editing import restore
from capsight.services.labels.names import name_key
from capsight.services.projects import every_label, succession_of
from capsight.services.sessions.answers import stored_act


def tidy_labels(names: Sequence[str]) -> list[str]:
    """As a person typed them, without spaces around them, blanks and repeats."""
    tidy = [unicodedata.normalize("NFC", name.strip()) for name in names if name.strip()]
    if not tidy:
        raise InputError("--labels names no label. Give names with commas between: cat,dog.")
    return list(dict.fromkeys(tidy))


def spellings(names: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """Each name's spelling in `known`, if any. Case and spaces count only if a list has both."""
    spare = {name_key(other): other for other in known if other not in names}
    found = {n: n if n in known else spare.pop(name_key(n), None) for n in names}
    return {name: spelling for name, spelling in found.items() if spelling is not None}


def known_labels(
    session: Session, project: Project, names: Sequence[str], file: AnnotationFile | None = None
) -> dict[str, Label]:
    """The labels, merged and removed ones too, that some of `names` stand for.

    A name means what it meant before in `file`, else the label that has it, else the last that had.
    """
    labels = {label.id: label for label in every_label(session, project)}
    former = select(FormerName).join(Label).where(Label.project_id == project.id)
    rows = session.scalars(former.order_by(FormerName.id)).all()
    meanings = (
        {row.name: row.label_id for row in rows if row.file_id is None},
        {label.name: label.id for label in labels.values()},
        {row.name: row.label_id for row in rows if file and row.file_id == file.id},
    )
    return {
        name: labels[ids[spelling]]
        for ids in meanings
        for name, spelling in spellings(names, ids).items()
    }


def ensure_labels(
    session: Session, project: Project, names: Sequence[str], file: AnnotationFile | None = None
) -> dict[str, Label]:
    """The label for each of `names`, which is added if it is new."""
    known = known_labels(session, project, names, file)
    labels = {name: known.get(name) or Label(project_id=project.id, name=name) for name in names}
    session.add_all(labels.values())
    session.flush()
    return labels


def chosen_names(
    session: Session,
    project: Project,
    listed: Sequence[str],
    only: Sequence[str],
    file: AnnotationFile | None,
) -> list[str]:
    """Those of a file's categories that `only` names, as the file or the project spells them."""
    spelled = spellings(only, listed)
    others = known_labels(session, project, [name for name in only if name not in spelled])
    known = known_labels(session, project, listed, file)
    return [
        name for name in listed if name in spelled.values() or known.get(name) in others.values()
    ]


def note_former_names(session: Session, file: AnnotationFile, labels: Mapping[str, Label]) -> None:
    """So that the file keeps its meaning when another label takes a name that it uses."""
    session.execute(delete(FormerName).filter_by(file_id=file.id))
    session.add_all(
        FormerName(label_id=label.id, name=name, file_id=file.id)
        for name, label in labels.items()
        if name_key(name) != name_key(label.name)
    )


def restore_removed(session: Session, project: Project, ids: Iterable[int]) -> None:
    """Bring back the removed labels that `ids` stand for. Merged ones stay merged."""
    wanted = set(ids)
    for merge in succession_of(session, project).merges:
        if merge.label in wanted and merge.into is not None:
            wanted.add(merge.into)
        elif merge.label in wanted:
            restore(session, [merge.label])


def drop_unused_labels(session: Session, project: Project, ids: Collection[int]) -> list[str]:
    """Of the labels `ids`, drop those that no file, decision, session or round names.

    Gives their names.
    """
    unused = set(ids)
    if not unused:
        return []
    for table in (AnnotationFile, Decision, Round):
        unused.difference_update(
            *session.scalars(select(table.label_ids).where(table.project_id == project.id))
        )
    for column in (Decision.before_label_id, Decision.after_label_id, AnnotationSession.label_id):
        unused.difference_update(session.scalars(select(column).where(column.in_(unused))))
    blind = select(BlindAct).join(AnnotationSession).filter_by(project_id=project.id)
    for act in map(stored_act, session.scalars(blind) if unused else ()):
        unused -= act.labels | {box.label for box in (act.before, act.after) if box}
    dropping = delete(Label).where(Label.id.in_(unused), ~Label.declared).returning(Label.name)
    return sorted(session.scalars(dropping))
