"""Clustering a round's labels and images."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from capsight.analytics.cluster_counts import cocluster
from capsight.analytics.coclustering import Partition, Problem
from capsight.analytics.hierarchies import earlier_split, image_group, label_tree
from capsight.analytics.label_vectors import label_vectors
from capsight.analytics.links import red_threshold
from capsight.analytics.ordering import untangled
from capsight.analytics.representatives import Candidates, representatives
from capsight.analytics.tree import ROOT, Tree, inherited_keys, jaccard, with_inherited_keys
from capsight.core.boxes import Flags, Floats, Ints
from capsight.core.errors import NotReadyError
from capsight.core.words import CONFIDENT
from capsight.db.tables import ExtractedLabel, Mismatch, Round
from capsight.services.home import Home
from capsight.services.rounds.snapshot import Snapshot
from capsight.services.rounds.stored import Rows
from capsight.services.rounds.vectors import RoundVectors
from capsight.services.workbench.analysis import SIDES, Analysis, Pairs, Row, load_analysis
from capsight.services.workbench.arrangement import pins, row_names
from capsight.services.workbench.counting import Tally
from capsight.services.workbench.row_terms import row_terms
from capsight.services.workbench.views import SLOTS


@dataclass(frozen=True, eq=False)
class _Earlier:
    """The last analysis, seen from this round's images."""

    tree: Tree
    row_keys: list[str]
    image_rows: Ints
    """−1 for a new image."""
    held: Flags
    """The images that are pinned, or in a row that somebody named."""


def analyse(
    home: Home, snapshot: Snapshot, round_: Round, rows: Rows, vectors: RoundVectors
) -> None:
    """Write the analysis into the round's folder."""
    ids, label_ids = vectors.image_ids, vectors.label_ids
    captioned = [item.image.id for item in snapshot.items if item.captions]
    # A round that was trained without the captions has extracted nothing from them.
    read = np.isin(ids, captioned) & bool(rows[ExtractedLabel] or rows[Mismatch])
    pairs = round_pairs(rows, vectors, read)
    earlier = _earlier(home, snapshot, ids)

    problem = Problem.scaled(*round_inputs(pairs, vectors, snapshot.every_name), vectors.scenes[:])
    previous = Partition(earlier_split(earlier.tree, ROOT, label_ids), earlier.image_rows)
    top = cocluster(problem, previous, earlier.held)
    tree = with_inherited_keys(label_tree(problem, top, label_ids, earlier.tree), earlier.tree)
    members = [np.flatnonzero(top.images == row) for row in range(top.counts[1])]

    counted = Tally(top.images, len(members), pairs, pairs)
    counts, linked = counted.links([[label] for label in label_ids.tolist()])
    weights = dict(zip(label_ids.tolist(), np.sqrt(counts.images * linked), strict=True))
    keys = _row_keys(members, ids, earlier)
    familiar = np.argsort([[*earlier.row_keys, key].index(key) for key in keys], kind="stable")
    tree, order = untangled(tree, weights, familiar)

    severities = np.bincount(pairs.images, pairs.scores * (pairs.sides > 0), len(ids))
    candidates = Candidates(ids, problem.images, severities.astype(np.float32))
    drawn = [
        ids[representatives(image_group(problem, top.labels, own), candidates, 3 * SLOTS)].tolist()
        for own in members
    ]
    terms = row_terms(snapshot, ids, members, pairs)
    Analysis(
        image_ids=ids,
        image_rows=np.argsort(order)[top.images],
        pairs=pairs,
        rows=[Row(keys[row], terms[row], drawn[row]) for row in order.tolist()],
        tree=tree,
        captioned=bool(read.any()),
        threshold=_threshold(counted, tree),
    ).save(home.path / round_.folder)


def round_pairs(rows: Rows, vectors: RoundVectors, read: Flags) -> Pairs:
    """A match is a confident detection that the captions give too, if the image has any `read`."""
    places = {image: place for place, image in enumerate(vectors.image_ids.tolist())}
    extracted = {(row["image_id"], row["label_id"]) for row in rows[ExtractedLabel]}
    sure = vectors.found.scores >= CONFIDENT
    columns = (vectors.found_image_ids, vectors.found.labels, vectors.found.scores)
    found: dict[tuple[int, int], tuple[int, float]] = {}
    for image, label, confidence in zip(*(c[sure].tolist() for c in columns), strict=True):
        if (image, label) in extracted or not read[places[image]]:
            found.setdefault((places[image], label), (0, confidence))
    for row in rows[Mismatch]:
        if (place := places.get(row["image_id"])) is not None:
            found[place, row["label_id"]] = (SIDES.index(row["kind"]), row["severity"])
    table = np.array([(*pair, *found[pair]) for pair in sorted(found)]).reshape(-1, 4).T
    images, labels, sides = table[:3].astype(np.int64)
    return Pairs(images, labels, sides, table[3].astype(np.float32))


def round_inputs(
    pairs: Pairs, vectors: RoundVectors, names: Mapping[int, str]
) -> tuple[sparse.csr_array, Floats]:
    """M of Equation 2, as (images, labels), and X^C."""
    order = np.argsort(vectors.label_ids)
    columns = order[vectors.label_ids.searchsorted(pairs.labels, sorter=order)]
    shape = (len(vectors.image_ids), len(vectors.label_ids))
    occurrences = sparse.csr_array((np.ones(len(columns)), (pairs.images, columns)), shape)
    matches = sparse.csr_array(((pairs.sides == 0).astype(float), (pairs.images, columns)), shape)
    spelled = [names[label] for label in vectors.label_ids.tolist()]
    return matches, label_vectors(vectors.labels, spelled, occurrences, vectors.scenes[:])


def _earlier(home: Home, snapshot: Snapshot, ids: Ints) -> _Earlier:
    nothing = _Earlier(Tree({}), [], np.full(len(ids), -1), np.zeros(len(ids), dtype=bool))
    if snapshot.current is None:
        return nothing
    try:
        analysis = load_analysis(home, snapshot.current)
    except NotReadyError:
        return nothing
    with home.db.read() as session:
        named = list(row_names(session, snapshot.project, analysis))
        slots = pins(session, snapshot.project, analysis)
        pinned = [pin.image_id for row in slots for pin in row.values()]
    rows = analysis.rows_of(ids)
    held = np.isin(rows, named) | np.isin(ids, pinned)
    return _Earlier(analysis.tree, [row.key for row in analysis.rows], rows, held)


def _row_keys(members: list[Ints], ids: Ints, earlier: _Earlier) -> list[str]:
    def counted(which: Flags) -> Ints:
        rows = [earlier.image_rows[own][which[own]] for own in members]
        return np.array([np.bincount(row, minlength=len(earlier.row_keys)) for row in rows])

    shared = counted(earlier.image_rows >= 0).astype(np.float32)
    likeness = jaccard(shared, shared.sum(axis=1), shared.sum(axis=0)) + (counted(earlier.held) > 0)
    return inherited_keys("r", [ids[own].tolist() for own in members], earlier.row_keys, likeness)


def _threshold(counted: Tally, tree: Tree) -> float:
    """From the links of every node, so that it suits any cut of the tree."""
    counts, linked = counted.links([tree.labels[key] for key in tree.parents])
    return red_threshold(counts.mismatched[linked], counts.images[linked])
