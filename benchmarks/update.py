"""How long an update takes beside an SSD300 epoch, and how much of a new start's gain it gets."""

import time

from benchmarks.reviewer import Reviewer
from benchmarks.rounds import copy_of, first_round
from benchmarks.setting import PROJECT, Figures, Setting
from benchmarks.ssd import epoch_seconds
from capsight.core.errors import CapsightError
from capsight.core.words import JobState, Share
from capsight.services import jobs
from capsight.services.asking.questions import questions
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.projects import current_round, find_project
from capsight.services.training import train
from capsight_workers.training import run_job

DECISIONS = 100


def run(setting: Setting) -> Figures:
    first = first_round(setting)
    with copy_of(first, own_cache=True) as home:
        timed = _timed(home, setting)
    with copy_of(first) as home:
        return {**timed, **_recovered(home, setting)}


def _timed(home: Home, setting: Setting) -> Figures:
    """From queueing the job until the new round's questions are there, in a warm worker."""
    with home.db.write() as session:
        find_project(session, PROJECT).settings = setting.training
    Reviewer(home, setting).answer_until(DECISIONS)
    started = time.perf_counter()
    job = jobs.start_job(home, PROJECT)
    held = jobs.claim(home, "benchmark")
    assert held is not None
    run_job(home, held)
    questions(home, PROJECT, None, 0, 60)
    seconds = time.perf_counter() - started
    if (job := jobs.get_job(home, PROJECT, job.id)).state is not JobState.DONE:
        raise CapsightError(job.error)
    with home.db.read() as session:
        made = current_round(session, find_project(session, PROJECT))
    assert made is not None
    images = sum(made.report["images"].values()) - made.report["images"][Share.TEST]
    baseline = epoch_seconds(images, len(made.label_ids))
    return {
        "update_seconds": seconds,
        "ssd300_epoch_seconds": baseline,
        "update_speedup": baseline / seconds,
        "map50_after_decisions": made.map50,
    }


def _recovered(home: Home, setting: Setting) -> Figures:
    """Twice the gold images, learned by an update and from scratch."""
    with home.db.read() as session:
        before = current_round(session, find_project(session, PROJECT))
    import_paths(home, PROJECT, [setting.file(f"coco/boxes-{2 * setting.gold}.json")])
    updated, anew = (
        train(home, PROJECT, setting.training, from_scratch=scratch, progress=setting.progress)
        for scratch in (False, True)
    )
    start, update, scratch = ((one and one.map50) or 0 for one in (before, updated, anew))
    return {
        "map50_first": start,
        "map50_doubled_by_update": update,
        "map50_doubled_from_scratch": scratch,
        "recovered_percent": 100 * (update - start) / (scratch - start)
        if scratch > start
        else None,
    }
