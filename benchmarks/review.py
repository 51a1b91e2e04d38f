"""What 351 decisions on the queue's questions gain, beside 351 boxes on random images."""

import json
from dataclasses import replace
from statistics import fmean

from benchmarks.reviewer import Reviewer
from benchmarks.rounds import copy_of, first_round
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.files import write_atomically
from capsight.db.tables import Round
from capsight.services.asking.propagating import propagate
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.training import train

DECISIONS = 351
UPDATES = 3
ARMS = ("none", "queue", "random", "unpropagated")


def run(setting: Setting) -> Figures:
    """A seed fixes the first round, the updates and the random images."""
    seeds = range(setting.seed, setting.seed + setting.seeds)
    runs = [{arm: _kept(replace(setting, seed=seed), arm) for arm in ARMS} for seed in seeds]

    def mean(arm: str, name: str = "map50") -> float:
        return fmean(run[arm][name] for run in runs)

    def percent(part: str, whole: str) -> float | None:
        return 100 * mean("queue", part) / mean("queue", whole) if mean("queue", whole) else None

    return {
        "gain": mean("queue") - mean("none"),
        "gain_unpropagated": mean("unpropagated") - mean("none"),
        "gain_random": mean("random") - mean("none"),
        "map50_first": mean("none", "first"),
        **{f"map50_{arm}": mean(arm) for arm in ARMS},
        "decisions": mean("queue", "spent"),
        "random_boxes": mean("random", "spent"),
        "propagated_boxes": mean("queue", "affirmed"),
        "propagated_precision": percent("affirmed_rightly", "affirmed"),
        "propagated_rejections": mean("queue", "denied"),
        "propagated_rejection_precision": percent("denied_rightly", "denied"),
        "seeds": setting.seeds,
    }


def _kept(setting: Setting, arm: str) -> dict[str, float]:
    """Beside the home's rounds, so that it is dropped with them."""
    first = first_round(setting)
    path = first.path / f"review-{setting.preset}-{setting.seed}-{arm}.json"
    if not path.exists():
        with copy_of(first) as home:
            write_atomically(path, json.dumps(_review(home, setting, arm)).encode())
    figures: dict[str, float] = json.loads(path.read_bytes())
    return figures


def _review(home: Home, setting: Setting, arm: str) -> dict[str, float]:
    reviewer, first = Reviewer(home, setting), _current(home)
    decisions = DECISIONS // 10 if setting.quick else DECISIONS
    for update in range(1, UPDATES + 1):
        if arm == "random":
            reviewer.box_random_images_until(decisions * update // UPDATES, setting.seed)
        elif arm != "none":
            reviewer.answer_until(decisions * update // UPDATES)
        spread = _spread(home, reviewer)
        changes = {**setting.training, "propagate": arm != "unpropagated"}
        train(home, PROJECT, changes, progress=setting.progress)
    scores = {"first": first.map50 or 0, "map50": _current(home).map50 or 0}
    return {**scores, **spread, **reviewer.spent, "spent": reviewer.spent.total()}


def _current(home: Home) -> Round:
    with home.db.read() as session:
        round_ = current_round(session, find_project(session, PROJECT))
    assert round_ is not None
    return round_


def _spread(home: Home, reviewer: Reviewer) -> dict[str, int]:
    """What the next update will be taught by propagation, and how much of that is true."""
    round_ = _current(home)
    spread = propagate(home, PROJECT, round_, round_.label_ids)
    affirmed = [reviewer.is_right(s.image_id, s.verdict, s.box) for s in spread if s.verdict]
    denied = [not reviewer.is_right(s.image_id, s.label, s.box) for s in spread if not s.verdict]
    return {
        "affirmed": len(affirmed),
        "affirmed_rightly": sum(affirmed),
        "denied": len(denied),
        "denied_rightly": sum(denied),
    }
