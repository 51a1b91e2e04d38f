"""Reading the Overview."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from sqlalchemy.orm import Session

from capsight.analytics.tree import ROOT, Tree, leaf_key
from capsight.analytics.tree_cut import Interest, tree_cut
from capsight.core.errors import NotFoundError
from capsight.db.tables import Pin, Project, Round
from capsight.services.cards import cards
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.workbench.analysis import SIDES, Row, load_analysis
from capsight.services.workbench.arrangement import arranged_tree, pins
from capsight.services.workbench.clusters import ImageCluster, image_cluster, image_clusters
from capsight.services.workbench.counting import Tally, among, tally
from capsight.services.workbench.lines import LabelFacts, tree_lines
from capsight.services.workbench.views import (
    SLOTS,
    ClusterLink,
    ImageRow,
    Importance,
    LinkImages,
    LinkSide,
    Representative,
    TreeLine,
    TreeLineKind,
    Workbench,
)


@dataclass(frozen=True)
class Wish:
    focus: str | None = None
    label: int | None = None
    importance: Importance = Importance.MISMATCH
    lines: int = 24
    expanded: frozenset[str] = frozenset()
    collapsed: frozenset[str] = frozenset()


def workbench(home: Home, project_name: str, wish: Wish) -> Workbench:
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = current_round(session, project)
        if round_ is None:
            return Workbench(
                round=None, captioned=False, focus=None, lines=[], rows=[], links=[], threshold=1
            )
        analysis = load_analysis(home, round_)
        counted = tally(session, project, round_, analysis)
        arranged = arranged_tree(session, project, round_, analysis)
        tree, facts = arranged.shown, LabelFacts.of(round_, counted.label_mismatches)
        focus = wish.focus if wish.focus in tree else None
        interest = _interest(tree, wish, focus, facts)
        cut = tree_cut(tree, interest, wish.lines)
        lines = tree_lines(arranged, cut, facts, analysis.label_sizes)

        clusters = image_clusters(home, session, project, round_)
        pinned = pins(session, project, analysis)
        chosen = [_slots(c, analysis.rows[c.place], pinned[c.place]) for c in clusters]
        bearing = interest.focus if interest.selected == ROOT else interest.selected
        labels = None if bearing == ROOT else tree.labels[bearing]
        shown = cards(session, project, round_, [*chain(*(s.values() for s in chosen))], labels)
    by_id = {card.id: card for card in shown}
    rows = [
        ImageRow(
            key=cluster.key,
            name=cluster.name,
            renamed=cluster.renamed,
            size=len(cluster.image_ids),
            mismatched=int(counted.mismatched[cluster.place]),
            mismatch_rate=counted.mismatched[cluster.place] / len(cluster.image_ids),
            representatives=[
                Representative(slot=slot, pinned=image in ids, image=by_id[image])
                for slot, image in sorted(slots.items())
            ],
        )
        for cluster, slots in zip(clusters, chosen, strict=True)
        for ids in [{pin.image_id for pin in pinned[cluster.place].values()}]
    ]
    return Workbench(
        round=round_.number,
        captioned=analysis.captioned,
        focus=focus,
        lines=lines,
        rows=rows,
        links=_links(counted, lines, analysis.rows),
        threshold=analysis.threshold,
    )


def link_images(
    home: Home,
    project_name: str,
    nodes: Sequence[str],
    row: str,
    side: LinkSide | None,
    offset: int,
    limit: int,
) -> LinkImages:
    with home.db.read() as session:
        project = find_project(session, project_name)
        round_ = arranged_round(session, project)
        analysis = load_analysis(home, round_)
        place = image_cluster(home, session, project, round_, row).place
        tree = arranged_tree(session, project, round_, analysis).full
        labels = sorted({label for key in nodes for label in tree.labels[found_node(tree, key)]})
        counted = tally(session, project, round_, analysis)
        pages = {}
        for number, each in enumerate(SIDES):
            wanted = side in (None, each)
            images = counted.ranked(labels, place, number)[offset : offset + limit * wanted]
            ids = analysis.image_ids[images].tolist()
            pages[each.value] = cards(session, project, round_, ids, labels) if ids else []
        return LinkImages(counts=counted.counts([labels]).at(0, place), **pages)


def arranged_round(session: Session, project: Project) -> Round:
    if (round_ := current_round(session, project)) is None:
        raise NotFoundError(f'"{project.name}" has no groups yet. Train its first round.')
    return round_


def found_node(tree: Tree, key: str) -> str:
    if key not in tree:
        raise NotFoundError("The label tree has no such node now. Choose one in the Overview.")
    return key


def _interest(tree: Tree, wish: Wish, focus: str | None, facts: LabelFacts) -> Interest:
    leaf = ROOT if wish.label is None else leaf_key(wish.label)
    selected = leaf if leaf in tree else ROOT
    by_mismatch = wish.importance is Importance.MISMATCH
    importance = facts.mismatches if by_mismatch else facts.incorrectness()
    return Interest(importance, focus or selected, selected, wish.expanded, wish.collapsed)


def _slots(cluster: ImageCluster, row: Row, pinned: Mapping[int, Pin]) -> dict[int, int]:
    """Image ids. A pin takes the place of one image, and leaves the others where they are."""
    wished = row.representatives + [pin.image_id for pin in pinned.values()]
    there = set(cluster.image_ids[among(cluster.image_ids, wished)].tolist())
    drawn = [image for image in row.representatives if image in there]
    order = list(dict.fromkeys(drawn + cluster.image_ids[: 2 * SLOTS].tolist()))
    slots = {s: pin.image_id for s, pin in pinned.items() if s < SLOTS and pin.image_id in there}
    taken = set(slots.values())
    slots = {s: image for s, image in enumerate(order[:SLOTS]) if image not in taken} | slots
    spare = [image for image in order if image not in slots.values()]
    free = [slot for slot in range(SLOTS) if slot not in slots]
    return slots | dict(zip(free, spare, strict=False))


def _links(counted: Tally, lines: Sequence[TreeLine], rows: Sequence[Row]) -> list[ClusterLink]:
    ends = [line for line in lines if line.kind is not TreeLineKind.EXPANDED]
    counts, linked = counted.links([line.label_ids for line in ends])
    return [
        ClusterLink(
            **dict(counts.at(line, row)),
            line=ends[line].key,
            row=rows[row].key,
            rate=counts.mismatched[line, row] / counts.images[line, row],
        )
        for line, row in np.argwhere(linked).tolist()
    ]
