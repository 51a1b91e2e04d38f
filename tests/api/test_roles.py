"""Every route, walked as everybody."""

import re
from collections import defaultdict

import pytest
from sqlalchemy import select

from capsight.core.annotations import DecisionKind
from capsight.core.words import JobState, Role
from capsight.db import tables
from capsight.db.tables.sessions import AnnotationSession, MassUndo, SessionImage, SessionTask
from capsight.services.access import invite_owner
from capsight.services.accounts.invitations import invite
from tests.api.routes import LEAST, RANKS, every_route
from tests.people import bearer, join
from tests.samples import every_row
from tests.seeding import LEFT, seed_project, seed_round
from tests.seeding_views import seed_views

NOWHERE = 987654
SAMPLES = {
    "key": "nothing",
    "kind": "mute",
    "name": "nobody",
    "word": "dog",
    "window": "0_0_50_50",
    "true": "none",
    "found": "none",
}
SAME_KIND = {
    "image_id": ["image", "image_ids"],
    "label_id": ["label", "label_ids", "into_id", "true", "found"],
    "decision_id": ["decision", "undoes"],
    "session_id": ["session"],
}


@pytest.fixture
def server(stranger):
    stranger.app.state.closing.set()  # Streams end after their first events.
    return stranger


def furnish(home, project, image_id, label_id):
    """Gives the project one of everything that has an id, and returns the ids by parameter."""
    join(home, project.name, f"{project.name}-author", "annotator")
    with home.db.write() as session:
        author = session.scalar(select(tables.User.id).filter_by(name=f"{project.name}-author"))
        said = {"image_id": image_id, "kind": DecisionKind.PRESENT, "label_ids": [label_id]}
        decision = tables.Decision(project_id=project.id, key="k", author_id=author, **said)
        error = f"Cannot write to {home.path}/rounds/1: no space."
        job = tables.Job(project_id=project.id, kind="train", state=JobState.FAILED, error=error)
        own = {"project_id": project.id, "key": "k"}
        goal = {"name": "s", "task": SessionTask.BOX_EVERYTHING, "instructions": "", "size": 1}
        work = AnnotationSession(**own, **goal, people=2, batch_size=1, author_id=author)
        undo = MassUndo(**own, reviewer_id=author, user_id=author, until_id=0)
        session.add_all([decision, job, work, undo])
        session.flush()
        session.add(SessionImage(session_id=work.id, image_id=image_id, wanted=2))
    ids = {
        "image_id": image_id,
        "label_id": label_id,
        "decision_id": decision.id,
        "job_id": job.id,
        "user_id": author,
        "session_id": work.id,
        "undo_id": undo.id,
        "invitation_id": invite(home, project.name, Role.VIEWER, "").id,
    }
    return ids | {alias: ids[kind] for kind in ids for alias in SAME_KIND.get(kind, [])}


def test_the_table_names_only_routes_that_exist():
    assert LEAST.keys() - {str(route) for route in every_route()} == set()


def test_every_route_admits_only_its_roles(home, server, tmp_path):
    world = seed_views(home, images=12, labels=3, topics=2)
    seed_project(home, "elsewhere", trained=False)
    ids = furnish(home, world, world.images[0], min(world.labels.values()))
    admin = bearer(invite_owner(home))
    bench = server.get("/api/projects/world/workbench", headers=admin).json()
    keys = {"row": bench["rows"][0]["key"], "node": bench["lines"][0]["key"], "number": 1}
    # Writes get no body and name nothing that exists, so that the project stays as it is.
    reading = defaultdict(lambda: NOWHERE, SAMPLES | ids | keys | {"project": "world"})
    writing = defaultdict(lambda: NOWHERE, SAMPLES | {"project": "world"})

    def everybody():
        yield "anybody", {}
        yield "account", bearer(join(home, "elsewhere", "outsider", "owner"))
        for role in Role:
            yield str(role), bearer(join(home, "world", f"{role}-1", role))
        yield "administrator", bearer(invite_owner(home))

    people, served = dict(everybody()), set()
    for route in every_route():
        values = reading if route.method == "GET" else writing
        for rank, headers in people.items():
            answer = route.send(server, values, headers)
            about = f"{route} as {rank}: {answer.status_code} {answer.content[:200]}"
            if RANKS.index(rank) >= RANKS.index(route.least):
                assert answer.status_code not in (401, 403, 500), about
                assert b"no project" not in answer.content, about
                if answer.is_success and rank == route.least:
                    served.add(answer.headers.get("content-type", "").split(";")[0])
            elif rank == "anybody":
                assert answer.status_code == 401, about
                assert route.send(server, values, bearer("mistyped")).status_code == 401, about
            elif rank == "account" and route.in_project:
                unknown = route.send(server, values | {"project": "dlrow"}, headers)
                assert (answer.status_code, unknown.status_code) == (404, 404), about
                assert answer.text == unknown.text.replace("dlrow", "world"), about
            else:
                assert answer.status_code == 403, about
            if rank != "administrator":
                assert str(tmp_path).encode() not in answer.content, about
            assert b"argon2" not in answer.content, about
            assert "default-src 'self'" in answer.headers["content-security-policy"], about
        if "sign-out" in route.path:
            people = dict(everybody())
    assert served >= {"application/json", "image/jpeg", "text/event-stream"}


BOX = {"label_id": ..., "box": LEFT}
DECISIONS = [
    {"key": "a", "image_id": ..., "kind": "add", "after": BOX},
    {"key": "b", "image_id": ..., "kind": "absent", "label_ids": [...]},
    {"key": "c", "image_id": ..., "kind": "undo", "undoes": ...},
]
SESSION = {"key": "e", "name": "new", "task": "settle_mismatches"}
BODIES = {
    "POST …/decisions": DECISIONS,
    "POST …/decisions/batch": [{"decisions": [decision]} for decision in DECISIONS],
    "POST …/sessions/{session_id}/decisions": DECISIONS,
    "POST …/sessions": [
        SESSION | {"source": {"kind": "images", "image_ids": [...]}},
        SESSION | {"source": {"kind": "queue", "label": ...}},
        SESSION | {"source": {"kind": "queue"}, "task": "check_label", "label_id": ...},
    ],
    "POST …/sessions/{session_id}/disputes/{image_id}": [{"take": None, "version": 0}],
    "POST …/undos": [{"key": "f", "user_id": ..., "session_id": ...}],
    "PUT …/decisions/{decision_id}/veto": [
        {"vetoed": True, "target": {"image_id": ..., "box": LEFT}}
    ],
    "POST …/word-decisions": [{"key": "d", "kind": "mute", "label_ids": [...], "phrase": "ball"}],
    "PATCH …/labels/{label_id}": [{"name": "renamed"}],
    "POST …/labels/{label_id}/merge": [{"into_id": ...}],
    "POST …/images/{image_id}/snap": [{"prompt": [5, 5]}],
}
"""Each `...` stands for the id that its key names."""


def filled(body, values, key=None):
    if isinstance(body, dict):
        return {key: filled(value, values, key) for key, value in body.items()}
    if isinstance(body, list):
        return [filled(value, values, key) for value in body]
    return values[key] if body is ... else body


def test_an_id_of_another_project_is_as_good_as_none(home, server):
    mine, theirs = seed_project(home, "mine"), seed_project(home, "theirs")
    seed_round(home, theirs)
    own = furnish(home, mine, mine.images["both"], mine.labels["ball"]) | {"number": 1}
    foreign = furnish(home, theirs, theirs.images["both"], theirs.labels["kite"]) | {"number": 2}
    values = defaultdict(lambda: "r0", SAMPLES | own | {"project": "mine"})
    # Owning both is the harder case: the project in the path must decide.
    headers = bearer(join(home, "mine", "both", "owner"))
    join(home, "theirs", "both", "owner")

    before, tried, told = every_row(home), set(), {}
    for route in every_route():
        for body in BODIES.get(str(route), [None]) if route.in_project else []:
            named = {*route.in_path, *route.query, *re.findall(r"'(\w+)': \[?Ellipsis", str(body))}
            for name in sorted(named & foreign.keys()):
                answers = []
                for id_ in (foreign[name], NOWHERE):
                    given = values | {name: id_}
                    answer = route.send(server, given, headers, filled(body, given), also=[name])
                    text = re.sub(rf"\b({foreign[name]}|{NOWHERE})\b", "ID", answer.text)
                    answers.append((answer.status_code, text))
                if answers[0] != answers[1]:
                    told[f"{route}, {name}"] = answers
                tried.add(name)
    assert told == {}
    assert tried >= foreign.keys()
    assert every_row(home) == before


def test_people_list_only_their_own_projects(home, server):
    for name in ("a", "b", "c"):
        seed_project(home, name, trained=False)
    join(home, "a", "someone", "viewer")
    headers = bearer(join(home, "c", "someone", "owner"))
    assert [one["name"] for one in server.get("/api/projects", headers=headers).json()] == [
        "a",
        "c",
    ]
    assert server.get("/api/me", headers=headers).json()["roles"] == {"a": "viewer", "c": "owner"}
    assert len(server.get("/api/projects", headers=bearer(invite_owner(home))).json()) == 3


def test_only_an_administrator_learns_where_a_missing_file_was(home, server):
    toys = seed_project(home, trained=False)
    (toys.folder / "both.jpg").unlink()
    address = f"/api/projects/toys/images/{toys.images['both']}/picture"
    told = server.get(address, headers=bearer(join(home, "toys", "owner-1", "owner"))).json()
    assert told["detail"].startswith("…/both.jpg is missing")
    assert str(toys.folder) in server.get(address, headers=bearer(invite_owner(home))).text
