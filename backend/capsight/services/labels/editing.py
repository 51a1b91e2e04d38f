"""Changing a project's labels. No box, decision or round is rewritten, so nothing is lost."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.core.merging import joined
from capsight.core.succession import Merge, Succession
from capsight.db.tables import AnnotationFile, FormerName, Label, Project, RetiredLabel
from capsight.services.home import Home
from capsight.services.labels.names import MOST_LABELS, name_key, tidy_name
from capsight.services.labels.tallies import tally_of
from capsight.services.labels.views import MergeOutcome, MergePreview
from capsight.services.mismatches import last_decision_id
from capsight.services.projects import every_label, find_project, labels_of, succession_of
from capsight.services.views import LabelView

Which = int | str
"""A label's id, or its name."""


def add_labels(home: Home, project_name: str, names: Sequence[str]) -> list[LabelView]:
    """All of them, or none. Naming a removed label brings it back."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        _check_room(session, project, len(names))
        succession = succession_of(session, project)
        known = {name_key(label.name): label for label in every_label(session, project)}
        added: dict[str, Label] = {}
        for name in map(tidy_name, names):
            key = name_key(name)
            if key in added:
                raise InputError(f'"{name}" is named twice. Name each label once.')
            label = added[key] = known.get(key) or Label(project_id=project.id)
            if key in known:
                _refuse_taken(session, label, succession)
                restore(session, [label.id])
            label.name, label.declared = name, True
        session.add_all(added.values())
        session.flush()
        return [LabelView.model_validate(label) for label in added.values()]


def rename_label(home: Home, project_name: str, which: Which, typed: str) -> LabelView:
    name = tidy_name(typed)
    with home.db.write() as session:
        project = find_project(session, project_name)
        label, succession = _living(session, project, which), succession_of(session, project)
        if name == label.name:
            return LabelView.model_validate(label)
        for other in every_label(session, project):
            if other is not label and name_key(other.name) == name_key(name):
                _refuse_taken(session, other, succession)
                _rename(session, other, f"{other.name} (removed label {other.id})")
        _rename(session, label, name)
        return LabelView.model_validate(label)


def preview_merge(home: Home, project_name: str, which: Which, into: Which) -> MergePreview:
    with home.db.read() as session:
        project = find_project(session, project_name)
        label, target = _pair(session, project, which, into)
        merge, said = Merge(label.id, target.id), tally_of(session, project).said.values()

    def outcome(merge: Merge) -> MergeOutcome:
        merged = [joined(one, merge) for one in said]
        return MergeOutcome(
            boxes=sum(box.label == merge.into for one in merged for box in one.boxes),
            complete_images=sum(merge.into in one.complete for one in merged),
        )

    return MergePreview(different=outcome(merge), synonyms=outcome(replace(merge, synonyms=True)))


def merge_labels(
    home: Home, project_name: str, which: Which, into: Which, *, synonyms: bool = False
) -> LabelView:
    """Returns the label that stays."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        label, target = _pair(session, project, which, into)
        _retire(session, project, label, target, synonyms=synonyms)
        return LabelView.model_validate(target)


def unmerge_label(home: Home, project_name: str, which: Which) -> LabelView:
    """Boxes that were drawn while the labels were merged keep the label that they were given."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        label = _find(session, project, which)
        if _merged_into(session, label) is None:
            raise ConflictError(f'"{label.name}" is not merged into another label.')
        _check_room(session, project, 1)
        restore(session, [label.id])
        return LabelView.model_validate(label)


def remove_label(home: Home, project_name: str, which: Which) -> LabelView:
    """Only a label that no image is known to have."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        label = _living(session, project, which)
        if images := tally_of(session, project).present[label.id]:
            raise ConflictError(
                f'"{label.name}" is boxed or marked present in {images:,} of the images, so it '
                "was not removed. Merge it into another label, or reject its boxes first."
            )
        _retire(session, project, label, None)
        return LabelView.model_validate(label)


def restore(session: Session, label_ids: Iterable[int]) -> None:
    session.execute(delete(RetiredLabel).where(RetiredLabel.label_id.in_(list(label_ids))))


def _retire(
    session: Session, project: Project, label: Label, into: Label | None, *, synonyms: bool = False
) -> None:
    label.declared = (into or label).declared = True  # They must outlast the files that list them.
    session.add(
        RetiredLabel(
            project_id=project.id,
            label_id=label.id,
            into_id=into.id if into else None,
            synonyms=synonyms,
            last_decision_id=last_decision_id(session, project),
        )
    )


def _rename(session: Session, label: Label, name: str) -> None:
    noted = set(session.scalars(select(FormerName.file_id).filter_by(label_id=label.id)))
    files = session.scalars(select(AnnotationFile).filter_by(project_id=label.project_id))
    users = [file.id for file in files if label.id in file.label_ids and file.id not in noted]
    for file_id in (None, *users):
        session.add(FormerName(label_id=label.id, name=label.name, file_id=file_id))
    label.name, label.declared = name, True
    session.flush()


def _check_room(session: Session, project: Project, more: int) -> None:
    if (total := len(labels_of(session, project)) + more) > MOST_LABELS:
        raise InputError(
            f"That would make {total:,} labels, and the limit is {MOST_LABELS:,}. "
            "Merge or remove some, or start another project."
        )


def _refuse_taken(session: Session, holder: Label, succession: Succession) -> None:
    """Only a removed label gives up its name."""
    if holder.id not in succession.heirs:
        raise ConflictError(
            f'There is a label "{holder.name}" already. Choose another name; '
            "to make two labels one, merge them."
        )
    if into := _merged_into(session, holder):
        raise ConflictError(
            f'"{holder.name}" was merged into "{into.name}". '
            "Undo that merge, or choose another name."
        )


def _merged_into(session: Session, label: Label) -> Label | None:
    into = select(RetiredLabel.into_id).filter_by(label_id=label.id)
    return session.scalar(select(Label).where(Label.id.in_(into)))


def _pair(session: Session, project: Project, which: Which, into: Which) -> tuple[Label, Label]:
    label, target = _living(session, project, which), _living(session, project, into)
    if label is target:
        raise InputError(f'"{label.name}" cannot be merged into itself. Choose another label.')
    return label, target


def _living(session: Session, project: Project, which: Which) -> Label:
    label = _find(session, project, which)
    if into := _merged_into(session, label):
        raise ConflictError(f'"{label.name}" was merged into "{into.name}". Use that label.')
    if label.id in succession_of(session, project).heirs:
        raise NotFoundError(f'"{label.name}" was removed. Add it to bring it back.')
    return label


def _find(session: Session, project: Project, which: Which) -> Label:
    labels = every_label(session, project)
    found = [label for label in labels if which in (label.id, label.name)]
    if not found and isinstance(which, str):
        found = [label for label in labels if name_key(label.name) == name_key(which)]
    if len(found) != 1:
        raise NotFoundError(
            f'"{project.name}" has no label {which!r:.120}. '
            f"`capsight labels {project.name}` lists its labels."
        )
    return found[0]
