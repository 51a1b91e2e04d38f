"""People's names, moves and pins. Each edit gives back its reverse."""

from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy.orm import Session

from capsight.analytics.tree import ROOT, label_of
from capsight.core.errors import InputError
from capsight.db.tables import Pin, Project, Round, RowName, TreeNode
from capsight.db.tables.arrangement import Authored
from capsight.db.tables.base import now
from capsight.services.home import Home
from capsight.services.labels.names import name_key, tidy_name
from capsight.services.projects import find_project
from capsight.services.workbench.analysis import Analysis, load_analysis
from capsight.services.workbench.arrangement import ArrangedTree, arranged_tree, pins, row_names
from capsight.services.workbench.clusters import ImageCluster, image_cluster
from capsight.services.workbench.reading import arranged_round, found_node
from capsight.services.workbench.views import (
    LONGEST_GROUP_NAME,
    MoveNode,
    PinImage,
    Rearrangement,
    RenameGroup,
)

Stored = TypeVar("Stored", bound=Authored)

_SAMPLE = 100


def rearrange(home: Home, project_name: str, author: int, edit: Rearrangement) -> Rearrangement:
    with home.db.write() as session:
        project = find_project(session, project_name)
        round_ = arranged_round(session, project)
        editor = _Editor(session, project, round_, load_analysis(home, round_), author)
        if isinstance(edit, MoveNode):
            return editor.move(edit)
        if edit.kind == "rename_node":
            return editor.rename_node(edit)
        cluster = image_cluster(home, session, project, round_, edit.key)
        if isinstance(edit, PinImage):
            return editor.pin(edit, cluster)
        return editor.rename_row(edit, cluster)


@dataclass(frozen=True)
class _Editor:
    session: Session
    project: Project
    round_: Round
    analysis: Analysis
    author: int

    def rename_node(self, edit: RenameGroup) -> RenameGroup:
        arranged = self._tree()
        key = found_node(arranged.full, edit.key)
        if key == ROOT or label_of(key) is not None:
            raise InputError("Only a group can be given a name here. Choose a group of labels.")
        node = self._node(arranged, key)
        before, node.name = node.name, _tidy(edit.name)
        return edit.model_copy(update={"name": before})

    def move(self, edit: MoveNode) -> MoveNode:
        arranged = self._tree()
        tree = arranged.full
        key, parent = found_node(tree, edit.key), found_node(tree, edit.parent)
        if label_of(parent) is not None:
            raise InputError("A label holds nothing. Move it to a group, or to the top level.")
        if key == ROOT or key in tree.path(parent):
            raise InputError("A group cannot be moved into itself. Choose a group outside it.")
        before = tree.parents[key]
        for group in {before, parent} - {ROOT} - arranged.nodes.keys():
            self._node(arranged, group)
        for group in {before, parent} & arranged.nodes.keys():
            arranged.nodes[group].changed_in = self.round_.number
        at_home = parent == arranged.unmoved.parents[key]
        self._node(arranged, key).parent = None if at_home else parent
        return edit.model_copy(update={"parent": before})

    def rename_row(self, edit: RenameGroup, cluster: ImageCluster) -> RenameGroup:
        if before := row_names(self.session, self.project, self.analysis).get(cluster.place):
            self.session.delete(before)
            self.session.flush()
        if name := _tidy(edit.name):
            sample = cluster.image_ids[:: 1 + len(cluster.image_ids) // _SAMPLE].tolist()
            self._store(RowName(key=cluster.key, name=name, image_ids=sample))
        return edit.model_copy(update={"name": before and before.name})

    def pin(self, edit: PinImage, cluster: ImageCluster) -> PinImage:
        """An image that is pinned in another slot changes places with this slot's pin."""
        if edit.image_id is not None and edit.image_id not in cluster.image_ids:
            raise InputError("That image is not in this row. Choose one from the row's own grid.")
        slots = pins(self.session, self.project, self.analysis)[cluster.place]
        for slot, pin in slots.items():
            pin.slot = slot
        replaced = slots.get(edit.slot)
        if moving := next((p for p in slots.values() if p.image_id == edit.image_id), None):
            origin, self._signed(moving).slot = moving.slot, edit.slot
            if replaced:
                self._signed(replaced).slot = origin
            return edit.model_copy(update={"slot": origin})
        if replaced:
            self.session.delete(replaced)
        if edit.image_id is not None:
            self._store(Pin(image_id=edit.image_id, slot=edit.slot))
        return edit.model_copy(update={"image_id": replaced and replaced.image_id})

    def _tree(self) -> ArrangedTree:
        return arranged_tree(self.session, self.project, self.round_, self.analysis)

    def _node(self, arranged: ArrangedTree, key: str) -> TreeNode:
        node = arranged.nodes.get(key) or self._store(
            TreeNode(
                key=key,
                name=None,
                parent=None,
                label_ids=arranged.unmoved.labels[key],
                newest_label_id=max(self.round_.label_ids),
                noted_in=self.round_.number,
                changed_in=self.round_.number,
            )
        )
        node.changed_in = self.round_.number
        return self._signed(node)

    def _store(self, row: Stored) -> Stored:
        row.project_id = self.project.id
        return self.session.merge(self._signed(row))

    def _signed(self, row: Stored) -> Stored:
        row.author_id, row.changed_at = self.author, now()
        return row


def _tidy(name: str | None) -> str | None:
    return tidy_name(name, LONGEST_GROUP_NAME) if name and name_key(name) else None
