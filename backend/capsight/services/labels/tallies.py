"""How much each label is used."""

from capsight.services.home import Home
from capsight.services.labels.views import LabelList, LabelUse, MergedLabel
from capsight.services.ledger import Tally as Tally
from capsight.services.ledger import tally_of as tally_of
from capsight.services.projects import every_label, find_project, succession_of


def list_labels(home: Home, project_name: str) -> LabelList:
    with home.db.read() as session:
        project = find_project(session, project_name)
        names = {label.id: label.name for label in every_label(session, project)}
        succession, tally = succession_of(session, project), tally_of(session, project)
    merged: dict[int | None, list[MergedLabel]] = {}
    for merge in succession.merges:
        if merge.into is not None:
            view = MergedLabel(
                id=merge.label, name=names[merge.label], into_id=merge.into, synonyms=merge.synonyms
            )
            merged.setdefault(succession.today(merge.label), []).append(view)
    labels = [
        LabelUse(
            id=label,
            name=name,
            boxes=tally.boxes[label],
            images=tally.present[label],
            complete_images=tally.complete[label],
            merged=merged.get(label, []),
        )
        for label, name in names.items()
        if label not in succession.heirs
    ]
    return LabelList(labels=labels, gold_images=tally.gold_images)
