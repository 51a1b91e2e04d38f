"""`capsight worker` itself, with a real PostgreSQL and a real Redis."""

import base64
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pytest
import redis
from sqlalchemy import func, select

from benchmarks.servers import Redis
from capsight.cli.worker import worker as command
from capsight.core.errors import InputError, ModelError, NotFoundError, NotReadyError
from capsight.core.words import JobState
from capsight.db.tables import Detection, Job, Round, Shard, Tuning
from capsight.services import jobs, workforce
from capsight.services.home import Home
from capsight.services.sharding import dealing, ledger
from capsight.services.short_calls.calls import EmbedText
from capsight_workers.broker import JOBS, RUN_JOB, RUN_SHARD, Broker
from capsight_workers.runners import runners_for
from capsight_workers.training import TRAINER, run_job
from tests import shapes
from tests.seeding import seed_project
from tests.workers.fakes import eventually

WORKER = """
import sys, capsight_workers.slots as slots, capsight_workers.worker as worker
slots.TRAINER, slots.SWEEP_SECONDS = sys.argv.pop(), float(sys.argv.pop())
slots.CHORES, worker.MODELS = "tests.workers.fakes:NO_CHORES", "tests.workers.obedient:Obedient"
from capsight.cli.main import main
main()
"""
NEVER = 3600
soon = partial(eventually, seconds=180)


@pytest.fixture
def team(postgres, tmp_path, monkeypatch):
    """A home on PostgreSQL. Its Redis is its own, since tests kill that."""
    with Redis() as server:
        monkeypatch.setenv("CAPSIGHT_DATABASE_URL", postgres.new_database())
        monkeypatch.setenv("CAPSIGHT_BROKER_URL", server.url)
        monkeypatch.setenv("CAPSIGHT_HOME", str(tmp_path / "team"))
        home = Home()
        yield home, server
        home.db.close()


@contextmanager
def working(sweep, trainer="tests.workers.fakes:storing"):
    paths = os.pathsep.join([str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", ".")])
    with subprocess.Popen(
        [sys.executable, "-c", WORKER, "worker", "--cpu", str(sweep), trainer],
        env=os.environ | {"PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout.readline().startswith("Working on: CPU.")
            yield process
        finally:
            process.kill()


def stored(home, job):
    with home.db.read() as session:
        return session.get(Job, job.id)


def results(home):
    with home.db.read() as session:
        return session.scalar(select(func.count(Tuning.id)))


def process_of(home, job):
    """The id of the process that is doing the job, once one is."""
    return int(soon(lambda: (stage := stored(home, job).stage).isdigit() and stage))


def status(process):
    """Its fields in /proc after the name, or none if it has ended."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def answer(models, text):
    try:
        return models.ask(EmbedText(model="any", text=text))
    except NotReadyError:
        return None


@pytest.mark.skipif(sys.platform != "linux", reason="It looks at processes in /proc.")
def test_messages_alone_spread_jobs_and_calls_over_workers(team):
    home, server = team
    seed_project(home), seed_project(home, "other")
    with runners_for(home) as models, ExitStack() as stack, redis.from_url(server.url) as client:
        first = jobs.start_job(home, "toys")
        assert first.waiting == "No worker is running"
        message = json.loads(soon(lambda: client.lindex(JOBS, 0)))
        assert message["content-type"] == "application/json"
        assert json.loads(base64.b64decode(message["body"]))[:2] == [[first.id], {}]
        with pytest.raises(ModelError, match="No worker is running"):
            answer(models, "hello")
        with pytest.raises(NotFoundError, match="No worker is alive"):
            command(check=True)

        parents = {one.pid: one for one in (stack.enter_context(working(NEVER)) for _ in "ab")}
        command(check=True)
        busy = process_of(home, first)
        Broker(server.url).announce(RUN_JOB, [first.id, first.id, 404])
        second = jobs.start_job(home, "other")
        warm = process_of(home, second)
        assert status(warm)[1] != status(busy)[1]

        # Both are busy, and still a call is answered and a refusal keeps its kind.
        assert soon(lambda: answer(models, "hello"))[0] not in (busy, warm)
        with pytest.raises(InputError, match="No such file"):
            soon(lambda: answer(models, "misread"))

        jobs.cancel_job(home, "other", second.id)
        soon(lambda: stored(home, second).state is JobState.CANCELLED)
        parents.pop(int(status(busy)[1])).kill()
        soon(lambda: status(busy) is None)
        assert len(workforce.workers(home)) == 1

        # The survivor finds its way back to a Redis that was killed and emptied.
        server.kill()
        with pytest.raises(ModelError, match="Cannot reach Redis"):
            answer(models, "hello")
        server.start()
        Broker(server.url).announce(RUN_JOB, [first.id])
        soon(lambda: stored(home, first).stage == str(warm))
        assert soon(lambda: answer(models, "hello"))

        [last] = parents.values()
        last.terminate()
        assert last.wait(120) == 0
        assert (stored(home, first).state, stored(home, first).attempts) == (JobState.QUEUED, 1)
        assert workforce.workers(home) == []


def test_a_job_ends_once_without_redis_and_through_a_database_outage(team, postgres, capfd):
    home, server = team
    seed_project(home)
    server.kill()
    said = []
    with runners_for(home), working(0.2):
        job = jobs.start_job(home, "toys")
        process_of(home, job)
        postgres.stop()
        try:
            (home.path / "release").touch()
            soon(lambda: said.append(capfd.readouterr().err) or "Waiting for the" in said[-1])
        finally:
            postgres.start()
        soon(lambda: stored(home, job).finished_at)
    assert (stored(home, job).state, stored(home, job).attempts) == (JobState.DONE, 1)
    assert results(home) == 1
    assert server.password not in "".join(said)


def test_a_round_made_with_help_equals_one_made_alone(trained_home, team, tiny, world, monkeypatch):
    home, server = team
    shapes.import_world(home, world[0])
    with home.db.write() as session:
        jobs.find_project(session, "shapes").settings = tiny
    job = jobs.start_job(home, "shapes")
    held, helped = jobs.claim(home, "owner"), []
    monkeypatch.setattr(dealing, "LEAST_WAIT_SECONDS", NEVER)

    def call(ids):
        """Holds the job's own worker back until the other has done the second shard."""
        Broker(server.url).announce(RUN_SHARD, ids[:1])
        soon(lambda: ledger.states(home, ids)[ids[0]][0] is JobState.DONE)
        helped.append(len(ids))

    with working(NEVER, TRAINER), ledger.sharing(call):
        run_job(home, held)
    assert (stored(home, job).state, stored(home, job).error) == (JobState.DONE, None)
    assert len(helped) >= 2  # Features, and detection.

    def outcome(home):
        features = {f.name: f.read_bytes() for f in (home.cache / "features").rglob("*.npy")}
        with home.db.read() as session:
            assert not session.scalars(select(Shard)).all()
            found = session.scalars(select(Detection).order_by(Detection.id))
            boxes = [(one.image_id, one.label_id, one.box, one.confidence) for one in found]
            return features, boxes, session.scalars(select(Round.map50)).one()

    assert all(outcome(home))
    assert outcome(home) == outcome(trained_home)
    assert not any((home.cache / "shards").iterdir())


def test_it_refuses_a_copy_of_the_home(team, tmp_path):
    home, _ = team
    workforce.mark_home(home)
    copy = shutil.copytree(home.path, tmp_path / "copy")
    workforce.mark_home(home)
    with pytest.raises(InputError, match=f"is not the home of this database.*{home.path}"):
        command(home=copy)
