"""Fifty people decide once a second while the detector trains, all on this machine.

The figures without a prefix are for PostgreSQL and two API processes, as a team deploys them.
Those with `sqlite_` are for `capsight serve` as it comes.
"""

import math
import random
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from urllib.parse import parse_qs, urlsplit

import numpy as np

from benchmarks.crowd import PATIENCE_SECONDS, Annotator, Client
from benchmarks.rounds import copy_of, first_round
from benchmarks.servers import Postgres
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.errors import InputError
from capsight.core.words import Role
from capsight.db.copying import copy_database
from capsight.db.tables import Member, User
from capsight.services.access import Purpose, issue
from capsight.services.home import Home
from capsight.services.projects import find_project

PEOPLE, SECONDS = 50, 120
QUICK_PEOPLE, QUICK_SECONDS = 10, 10
LOOK_SECONDS = 0.5
LAST_WORD_SECONDS = 5
"""How long the streams are given to bring the last decision."""
PAGE = 200


def run(setting: Setting) -> Figures:
    people, seconds = (QUICK_PEOPLE, QUICK_SECONDS) if setting.quick else (PEOPLE, SECONDS)
    first = first_round(setting)
    figures: Figures = {"annotators": people, "seconds": seconds}
    setting.progress("Deciding on PostgreSQL", 0, 2)
    with copy_of(first) as copy, on_postgresql(copy) as home, serving(home, 2) as (port, owner):
        figures |= measure(home, PROJECT, port, owner, people, seconds)
    setting.progress("Deciding on SQLite", 1, 2)
    with copy_of(first) as home, serving(home, 1) as (port, owner):
        alone = measure(home, PROJECT, port, owner, people, seconds)
    return figures | {f"sqlite_{name}": value for name, value in alone.items()}


@contextmanager
def on_postgresql(home: Home) -> Iterator[Home]:
    with Postgres() as server:
        moved = Home(home.path, server.url, adopt=True)
        with closing(moved.db):
            copy_database(home.db, moved.db)
            yield moved


@contextmanager
def serving(home: Home, processes: int) -> Iterator[tuple[int, str]]:
    """The command, with its worker. Gives its port and the owner's token."""
    options = ["--port=0", "--no-browser", f"--processes={processes}"]
    with subprocess.Popen(
        [sys.executable, "-m", "capsight", "serve", *options],
        env=home.child_environment(),
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            link = urlsplit(next(one for one in server.stdout or () if "/sign-in?" in one).strip())
            yield link.port or 0, parse_qs(link.query)["token"][0]
        finally:
            server.terminate()


def measure(home: Home, project: str, port: int, owner: str, people: int, seconds: int) -> Figures:
    """Updates follow one another for as long as the annotators work."""
    client = Client(port, project, owner)
    with closing(client.connection):
        job = client.ask("POST", "/jobs")
        deadline = time.monotonic() + 5 * PATIENCE_SECONDS
        while not job["stage"]:
            if job["finished_at"] or time.monotonic() > deadline:
                raise InputError(f"The update did not start. {job['error'] or ''}")
            time.sleep(LOOK_SECONDS)
            job = client.ask("GET", f"/jobs/{job['id']}")
        states = []
        with working(home, project, port, client, people, seconds) as crowd:
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                time.sleep(LOOK_SECONDS)
                job = client.ask("GET", f"/jobs/{job['id']}")
                states.append(job["state"])
                if job["finished_at"]:
                    job = client.ask("POST", "/jobs")
    return figures_of(crowd) | {
        "training_percent": 100 * states.count("running") / len(states),
        "updates_finished": states.count("done"),
        "updates_failed": states.count("failed"),
    }


@contextmanager
def working(
    home: Home, project: str, port: int, owner: Client, people: int, seconds: int
) -> Iterator[list[Annotator]]:
    """They share out the review queue, and start when the block does. Its end waits for them."""
    labels = [label["id"] for label in owner.ask("GET", "")["labels"]]
    queue = [
        card["id"]
        for offset in range(0, people * seconds // 2, PAGE)
        for card in owner.ask("GET", f"/images?limit={PAGE}&offset={offset}")["items"]
    ]
    crowd = [
        Annotator(port, project, secret, queue[number::people])
        for number, secret in enumerate(_accounts(home, project, people))
    ]
    for one in crowd:
        threading.Thread(target=one.listen, daemon=True).start()
    for one in crowd:
        one.listening.wait(PATIENCE_SECONDS)
    start, chance = time.monotonic() + 1, random.Random(0)
    threads = [
        threading.Thread(target=one.work, args=[start + 2 * chance.random(), seconds, labels])
        for one in crowd
    ]
    for thread in threads:
        thread.start()
    time.sleep(2)
    try:
        yield crowd
    finally:
        for thread in threads:
            thread.join()
        last = max(number for one in crowd for number in (0, *one.saves))
        deadline = time.monotonic() + LAST_WORD_SECONDS
        while time.monotonic() < deadline and any(last not in one.heard for one in crowd):
            time.sleep(LOOK_SECONDS)
        for one in crowd:
            one.leave()


def figures_of(crowd: list[Annotator]) -> Figures:
    """A decision is seen when it reaches a colleague's stream, counting from when it was due."""
    saves = [1000 * (answered - due) for one in crowd for due, answered in one.saves.values()]
    delays = [
        1000 * (colleague.heard.get(number, math.inf) - due)
        for one in crowd
        for number, (due, _) in one.saves.items()
        for colleague in crowd
        if colleague is not one
    ]
    seen = [delay for delay in delays if delay < math.inf]
    errors = [error for one in crowd for error in one.errors]
    return {
        "decisions": len(saves),
        **{f"save_p{p}_ms": float(np.percentile(saves, p)) for p in (50, 95, 99)},
        **{f"seen_p{p}_ms": float(np.percentile(seen, p)) for p in (50, 95)},
        "seen_max_ms": max(seen),
        "seen_within_1s_percent": 100 * sum(delay <= 1000 for delay in seen) / len(delays),
        "never_seen": len(delays) - len(seen),
        "errors": len(errors),
        "first_error": next(iter(errors), None),
    }


def _accounts(home: Home, project_name: str, count: int) -> list[str]:
    with home.db.write() as session:
        project = find_project(session, project_name)
        users = [User(name=f"annotator-{number + 1}") for number in range(count)]
        session.add_all(users)
        session.flush()
        session.add_all(
            Member(project_id=project.id, user_id=user.id, role=Role.ANNOTATOR) for user in users
        )
        return [issue(session, user.id, Purpose.SESSION) for user in users]
