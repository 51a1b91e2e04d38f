"""Parts of a team's server are killed at random while people edit and updates run.

The project is a small cut of the data with light settings, so that many jobs start and end. The
home and the logs of the last run stay in the cache folder, under `faults`.
"""

import json
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random

from sqlalchemy import select

from benchmarks.fault_checks import broken_rounds, lost_decisions, round_contents, wrong_jobs
from benchmarks.fault_people import Diary, Person
from benchmarks.fault_rig import KINDS, Rig, rigged
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.errors import InputError
from capsight.core.progress import tracked
from capsight.core.words import JobState, Role, Split
from capsight.db.tables import Job, Member, User
from capsight.services.access import Purpose, issue
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.projects import find_project

FAULTS, QUICK_FAULTS = 50, 4
EDITORS, WATCHED_IMAGES = 4, 2
GOLD, UNBOXED, TEST = 56, 40, 12
SETTINGS = {"pixels": 112, "views": 2, "effort": 0.02, "crop_budget": 0}
LONGEST_GAP_SECONDS = 8


def run(setting: Setting) -> Figures:
    folder, started = setting.cache / "faults", time.monotonic()
    shutil.rmtree(folder, ignore_errors=True)
    chance, diary = Random(setting.seed), Diary()
    kinds = [KINDS[n % len(KINDS)] for n in range(QUICK_FAULTS if setting.quick else FAULTS)]
    chance.shuffle(kinds)
    hits = Counter[str]()
    with rigged(folder) as rig:
        home = rig.home
        _make_project(home, setting)
        with _people(rig, diary, setting.seed):
            if not rig.wait_for(lambda: _states(home)[JobState.RUNNING]):
                raise InputError(f"No job started. The logs are in {folder}.")
            for kind in tracked(kinds, "Breaking things", setting.progress):
                rig.wait_for(lambda: False, chance.uniform(0, LONGEST_GAP_SECONDS))
                hits[kind] += bool(_states(home)[JobState.RUNNING])
                rig.strike(kind, chance)
        rig.wait_for(lambda: not {JobState.QUEUED, JobState.RUNNING} & set(_states(home)))
        faults = {"faults": len(kinds), "faults_during_a_job": hits.total()}
        for kind in KINDS:
            faults |= {f"{kind}_faults": kinds.count(kind), f"{kind}_during_a_job": hits[kind]}
        return {**faults, **_findings(home, diary), "seconds": time.monotonic() - started}


def _findings(home: Home, diary: Diary) -> Figures:
    with home.db.read() as session:
        jobs = session.scalars(select(Job)).all()
    errors = [job.error for job in jobs if job.error]
    other = [error for error in errors if not error.startswith("The worker died")]
    return {
        "decisions": len(diary.promises),
        "lost_decisions": lost_decisions(home, diary.promises),
        "retried_requests": len(diary.retries),
        "server_errors": diary.retries.count(500),
        "refused_requests": len(diary.refusals),
        "rounds": len(round_contents(home)),
        "looks_at_rounds": diary.looks,
        "half_written_rounds": broken_rounds(home, diary.sightings),
        "jobs": len(jobs),
        "jobs_done": sum(job.state is JobState.DONE for job in jobs),
        "jobs_tried_again": sum(job.attempts > 1 for job in jobs),
        "jobs_failed_by_deaths": len(errors) - len(other),
        "jobs_failed_otherwise": len(other),
        "first_other_failure": next(iter(other), None),
        "wrong_jobs": wrong_jobs(home, diary.jobs),
    }


def _states(home: Home) -> Counter[JobState]:
    with home.db.read() as session:
        return Counter(session.scalars(select(Job.state)))


def _make_project(home: Home, setting: Setting) -> None:
    def names(file: str) -> list[str]:
        listed = json.loads(setting.file(f"coco/{file}.json").read_bytes())["images"]
        return [image["file_name"] for image in listed]

    gold = names(f"boxes-{setting.gold}")
    unboxed = [name for name in names("captions-train") if name not in gold]
    cuts = [
        (Split.TRAIN, setting.gold, [*gold[:GOLD], *unboxed[:UNBOXED]]),
        (Split.TEST, "test", names("boxes-test")[:TEST]),
    ]
    for split, boxes, images in cuts:
        files = [f"{split}/{name}" for name in images]
        files += [f"captions-{split}.json", f"boxes-{boxes}.json"]
        import_paths(home, PROJECT, [setting.file(f"coco/{file}") for file in files], split=split)
    with home.db.write() as session:
        find_project(session, PROJECT).settings = dict(SETTINGS)


def _token(home: Home, name: str, role: Role) -> str:
    with home.db.write() as session:
        session.add(user := User(name=name))
        session.flush()
        session.add(
            Member(project_id=find_project(session, PROJECT).id, user_id=user.id, role=role)
        )
        return issue(session, user.id, Purpose.SESSION)


@contextmanager
def _people(rig: Rig, diary: Diary, seed: int) -> Iterator[None]:
    """They work while the block runs. Its end waits until their last requests are answered."""
    person = partial(Person, f"{rig.url}/api/projects/{PROJECT}", diary=diary)
    owner = person(_token(rig.home, "reviewer", Role.OWNER))
    editors = [
        person(_token(rig.home, f"annotator-{n + 1}", Role.ANNOTATOR)) for n in range(EDITORS)
    ]
    if not rig.wait_for(rig.answers):
        raise InputError("The server did not start. Its log is in the cache folder.")
    labels = [label["id"] for label in owner.ask("GET", "")["labels"]]
    images = owner.ask("GET", "/images?limit=200")["items"]
    watched, edited = [one["id"] for one in images[:WATCHED_IMAGES]], images[WATCHED_IMAGES:]
    tasks: list[Callable[[], None]] = [owner.update]
    tasks += [partial(owner.read, watched), partial(owner.watch, rig.home)]
    for number, editor in enumerate(editors):
        tasks.append(partial(editor.edit, edited[number::EDITORS], labels, Random(seed + number)))
    with ThreadPoolExecutor(len(tasks)) as pool:
        working = [pool.submit(task) for task in tasks]
        try:
            yield
            for one in (owner, *editors):
                one.leaving.set()
            rig.wait_for(lambda: all(task.done() for task in working))
        finally:
            for one in (owner, *editors):
                one.leaving.set()
                one.gone.set()
    for one in (owner, *editors):
        one.client.close()
    for task in working:
        task.result()
