"""Events between two servers that share nothing but the database."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from sqlalchemy import delete, func, select

from benchmarks.crowd import Client
from capsight.api.app import create_app
from capsight.api.server import Server, listen
from capsight.api.site import Site
from capsight.db.tables import Decision, Member, Pin, Project
from capsight.services.home import Home
from capsight.services.live import log
from capsight.services.live.changes import announce
from tests.people import join
from tests.seeding import seed_project, seed_round


@pytest.fixture(params=["sqlite", "postgresql"])
def home(request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else ""
    opened = Home(tmp_path / "home", url)
    yield opened
    opened.db.close()


@pytest.fixture
def connect(home):
    """Gives a person's connection to server 0 or 1."""
    with ExitStack() as stack:
        ports = []
        for _ in range(2):
            listener = stack.enter_context(listen(Site()))
            site = replace(Site(), port=listener.getsockname()[1])
            own = Home(home.path, home.database_url or "")
            stack.callback(own.db.close)
            server = Server(create_app(own, site), site)
            thread = threading.Thread(target=server.run, args=[[listener]])
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            ports.append(site.port)

        def client(server, secret):
            made = Client(ports[server], "toys", secret)
            stack.enter_context(closing(made.connection))
            return made

        yield client


def until(events, wanted, test=lambda data: True):
    return next(data for name, data in events if name == wanted and test(data))


def test_a_colleague_on_another_server_hears_everything_once(home, connect, monkeypatch):
    toys = seed_project(home)
    first, second = (join(home, "toys", f"annotator-{n}", "annotator") for n in (1, 2))
    worker, listener = connect(0, first), connect(1, second)
    image = toys.images["both"]

    def decide(key):
        body = {"key": key, "image_id": image, "kind": "present", "label_ids": [1]}
        return connect(0, first).ask("POST", "/decisions", body)["id"]

    events = listener.events()
    start = dict(next(events) for _ in range(4))
    assert start[None]["name"] == "toys"
    assert start["decisions"] == {"last_id": 0, "items": [], "whole": False}

    worker.ask("PUT", "/presence", {"tab": "t", "screen": "review", "image_id": image})
    [colleague] = until(events, "presence")["people"]
    assert (colleague["name"], colleague["image_id"]) == ("annotator-1", image)
    connect(1, first).ask("PUT", "/presence", {"tab": "t"})
    assert until(events, "presence")["people"] == []

    heard = decide("a")
    note = {"id": heard, "image_id": image, "author_id": colleague["user_id"], "kind": "present"}
    assert until(events, "decisions")["items"] == [note]

    with home.db.write() as session:
        announce(session, session.get(Project, toys.id), "team")
        session.add(Pin(project_id=toys.id, author_id=note["author_id"], image_id=image, slot=0))
    marks = until(events, "changes")["marks"]
    changed = {topic for topic in marks if marks[topic] != start["changes"]["marks"].get(topic)}
    assert changed == {"team", "arrangement"}
    seed_round(home, toys)
    until(events, None, lambda summary: summary["round"]["number"] == 2)

    # What happens between two connections comes first on the second, from either server.
    listener.close()
    missed = [decide("b"), decide("c")]
    again = connect(0, second).events(f"?after={heard}")
    assert [item["id"] for item in until(again, "decisions")["items"]] == missed
    monkeypatch.setattr(log, "MOST_LISTED", 2)
    too_late = until(connect(0, second).events("?after=0"), "decisions")
    assert too_late == {"last_id": missed[-1], "items": [], "whole": False}

    # Copies of a request race in both servers.
    body = {"key": "raced", "image_id": image, "kind": "complete"}
    with ThreadPoolExecutor(6) as pool:
        copies = [connect(number % 2, first) for number in range(6)]
        ids = {one["id"] for one in pool.map(lambda c: c.ask("POST", "/decisions", body), copies)}
    assert [item["id"] for item in until(again, "decisions")["items"]] == list(ids)

    with home.db.write() as session:
        assert session.scalar(select(func.count(Decision.id))) == 4
        session.execute(delete(Member))
    assert all(name != "decisions" for name, _ in again)  # It ends, or this would time out.


def test_a_reader_from_before_a_restore_starts_anew(home, connect):
    toys = seed_project(home)
    secret = join(home, "toys", "annotator-1", "annotator")
    events = connect(0, secret).events("?after=500")
    assert until(events, "decisions") == {"last_id": 0, "items": [], "whole": False}
    body = {"key": "a", "image_id": toys.images["both"], "kind": "complete"}
    made = connect(1, secret).ask("POST", "/decisions", body)["id"]
    assert [item["id"] for item in until(events, "decisions")["items"]] == [made]
