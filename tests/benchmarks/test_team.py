from sqlalchemy import func, select, update

from benchmarks import team
from benchmarks.crowd import Annotator
from benchmarks.screens import serving
from capsight.core.words import JobState
from capsight.db.tables import Decision, Job
from capsight.services.access import invite_owner
from capsight.services.jobs import start_job
from tests.seeding import seed_project


def test_everybody_decides_and_hears_the_others_while_a_job_runs(home, monkeypatch):
    seed_project(home, extra=6)
    monkeypatch.setattr(team, "LAST_WORD_SECONDS", 60)
    start_job(home, "toys")
    with home.db.write() as session:
        session.execute(update(Job).values(state=JobState.RUNNING, stage="Training"))
    with serving(home) as site:
        figures = team.measure(home, "toys", site.port, invite_owner(home), 3, 3)
    assert (figures["decisions"], figures["errors"], figures["never_seen"]) == (9, 0, 0)
    assert figures["training_percent"] == 100
    with home.db.read() as session:
        counts = session.scalars(select(func.count()).select_from(Decision).group_by("author_id"))
        assert counts.all() == [3, 3, 3]


def test_a_decision_that_nobody_heard_counts_against_the_figures():
    writer, quick, deaf = crowd = [Annotator(0, "toys", "", []) for _ in range(3)]
    writer.saves[1], writer.heard[1], quick.heard[1] = (10.0, 10.25), 10.125, 10.5
    deaf.errors.append("An event stream ended.")
    figures = team.figures_of(crowd)
    assert (figures["save_p95_ms"], figures["seen_max_ms"]) == (250, 500)
    assert (figures["seen_within_1s_percent"], figures["never_seen"]) == (50, 1)
    assert figures["errors"] == 1
