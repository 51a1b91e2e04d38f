"""A round's tree and rows, with people's names, moves and pins applied."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from capsight.analytics.grafting import KeptGroup, grafted, moved, with_labels
from capsight.analytics.tree import Tree, label_of
from capsight.db.tables import Pin, Project, Round, RowName, TreeNode
from capsight.services.projects import labels_of
from capsight.services.workbench.analysis import Analysis, Row


@dataclass(frozen=True)
class ArrangedTree:
    label_names: Mapping[int, str]
    nodes: Mapping[str, TreeNode]
    """The edits in force, by key."""
    unmoved: Tree

    @cached_property
    def full(self) -> Tree:
        """Groups that moves have emptied are still here, so that a move can be undone."""
        moves = [(key, node.parent) for key, node in self.nodes.items() if node.parent]
        return moved(self.unmoved, moves)

    @cached_property
    def shown(self) -> Tree:
        wanted = _wanted(self.nodes)
        return self.full.pruned({key for key in wanted if self.full.labels.get(key)})


def arranged_tree(
    session: Session, project: Project, round_: Round, analysis: Analysis
) -> ArrangedTree:
    names = {label.id: label.name for label in labels_of(session, project)}
    listed = select(TreeNode).filter_by(project_id=project.id).order_by(TreeNode.changed_at)
    stored = {node.key: node for node in session.scalars(listed)}
    wanted = _wanted(stored)
    nodes = {k: n for k, n in stored.items() if k in wanted or n.changed_in == round_.number}
    # Groups noted in this round come last: they were taken from the tree that the others give.
    groups = [
        KeptGroup(node.key, frozenset(node.label_ids), node.newest_label_id)
        for node in sorted(
            nodes.values(), key=lambda n: (n.noted_in == round_.number, -len(n.label_ids), n.key)
        )
        if label_of(node.key) is None
    ]
    tree = grafted(with_labels(analysis.tree, list(names)), groups)
    return ArrangedTree(names, nodes, tree)


def row_names(session: Session, project: Project, analysis: Analysis) -> dict[int, RowName]:
    """By the row's position. A name whose row has gone passes to where most of its images are."""
    listed = select(RowName).filter_by(project_id=project.id).order_by(RowName.changed_at.desc())
    given = session.scalars(listed).all()
    places = {row.key: place for place, row in enumerate(analysis.rows)}
    names = {places[name.key]: name for name in given if name.key in places}
    for name in given:
        if name.key not in places and (rows := analysis.rows_of(name.image_ids)).max() >= 0:
            names.setdefault(int(np.bincount(rows[rows >= 0]).argmax()), name)
    return names


def automatic_name(row: Row, label_names: Mapping[int, str]) -> str:
    terms = [term if isinstance(term, str) else label_names.get(term) for term in row.terms]
    return ", ".join(filter(None, terms)) or "other images"


def pins(session: Session, project: Project, analysis: Analysis) -> list[dict[int, Pin]]:
    """Each row's, by slot. If two meet in a slot, the older one takes the first that is free."""
    listed = select(Pin).filter_by(project_id=project.id).order_by(Pin.changed_at.desc())
    given = session.scalars(listed).all()
    rows: list[dict[int, Pin]] = [{} for _ in analysis.rows]
    placed = [
        (rows[row], pin)
        for pin, row in zip(given, analysis.rows_of([p.image_id for p in given]), strict=True)
        if row >= 0
    ]
    displaced = [(slots, pin) for slots, pin in placed if slots.setdefault(pin.slot, pin) != pin]
    for slots, pin in displaced:
        slots[min(set(range(len(slots) + 1)) - slots.keys())] = pin
    return rows


def _wanted(nodes: Mapping[str, TreeNode]) -> set[str]:
    edited = {key for key, node in nodes.items() if node.name or node.parent}
    return edited | {node.parent for node in nodes.values() if node.parent}
