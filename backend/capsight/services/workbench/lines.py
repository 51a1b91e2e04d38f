"""The tree's lines, with their names and scores."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from capsight.analytics.naming import group_names
from capsight.analytics.tree import label_of
from capsight.analytics.tree_cut import Line
from capsight.db.tables import Round
from capsight.services.workbench.arrangement import ArrangedTree
from capsight.services.workbench.views import TreeLine, TreeLineKind


@dataclass(frozen=True)
class LabelFacts:
    """By label id. A score with too little support is left out."""

    trained: Collection[int]
    precision: Mapping[int, float]
    recall: Mapping[int, float]
    ap50: Mapping[int, float]
    mismatches: Mapping[int, int]

    @classmethod
    def of(cls, round_: Round, mismatches: Mapping[int, int]) -> "LabelFacts":
        def by_id(scores: Mapping[str, Any] | None, name: str) -> dict[int, float]:
            # Scores are stored in the labels' order, under names that may have changed since.
            listed = zip(
                round_.label_ids, (scores or {}).get("per_label", {}).values(), strict=False
            )
            return {label: score[name] for label, score in listed if score[name] is not None}

        extractor = round_.scores.get("extractor")
        precision, recall = by_id(extractor, "precision"), by_id(extractor, "recall")
        ap50 = by_id(round_.scores, "ap50")
        return cls(frozenset(round_.label_ids), precision, recall, ap50, mismatches)

    def incorrectness(self) -> dict[int, float]:
        """1 − F1. Where only one of precision and recall is known, it stands for both."""
        errors = {}
        for label in {*self.precision, *self.recall}:
            known = [scores[label] for scores in (self.precision, self.recall) if label in scores]
            errors[label] = 1 - 2 * known[0] * known[-1] / max(known[0] + known[-1], 1e-9) / 100
        return errors


def tree_lines(
    arranged: ArrangedTree, cut: Sequence[Line], facts: LabelFacts, sizes: Mapping[int, int]
) -> list[TreeLine]:
    tree = arranged.shown
    given = {key: node.name for key, node in arranged.nodes.items() if node.name}
    names = group_names(tree, arranged.label_names, sizes) | given

    def name_of(key: str) -> str:
        return names[key] if (label := label_of(key)) is None else arranged.label_names[label]

    def described(line: Line) -> TreeLine:
        labels = [label for key in line.nodes for label in tree.labels[key]]
        stack = line.key not in tree
        return TreeLine(
            key=line.key,
            kind=TreeLineKind.STACK if stack else _kind(line),
            parent=line.parent,
            depth=line.depth,
            name=f"{len(line.nodes):,} more" if stack else name_of(line.key),
            renamed=line.key in given,
            label_id=label_of(line.key),
            label_ids=labels,
            nodes=line.nodes,
            stacked=[name_of(key) for key in line.nodes] if stack else [],
            precision=_mean(facts.precision, labels),
            recall=_mean(facts.recall, labels),
            ap50=_mean(facts.ap50, labels),
            mismatches=sum(facts.mismatches.get(label, 0) for label in labels),
            untrained=not any(label in facts.trained for label in labels),
        )

    return [described(line) for line in cut]


def _kind(line: Line) -> TreeLineKind:
    if label_of(line.key) is not None:
        return TreeLineKind.LABEL
    return TreeLineKind.EXPANDED if line.open else TreeLineKind.COLLAPSED


def _mean(scores: Mapping[int, float], labels: Sequence[int]) -> float | None:
    known = [scores[label] for label in labels if label in scores]
    return fmean(known) if known else None
