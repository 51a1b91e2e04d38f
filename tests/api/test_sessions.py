import pytest

from tests.people import bearer
from tests.seeding import LEFT
from tests.seeding_views import seed_views
from tests.teamwork import Crew

ROOT = "/api/projects/toys"
WISH = {"key": "k", "name": "Toys", "task": "box_everything", "source": {"kind": "queue"}}


@pytest.fixture
def crew(home):
    return Crew(home)


@pytest.fixture
def ask(crew, stranger):
    def send(person, method, path, status=200, **parts):
        headers = bearer(crew.tokens[person])
        response = stranger.request(method, ROOT + path, headers=headers, **parts)
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    return send


def test_each_source_gives_its_images_in_its_order(crew, ask):
    images, labels = crew.toys.images, crew.toys.labels
    picked = [images[name] for name in ("faint", "test", "both", "faint", "held-out")]
    sources = [
        ({"kind": "queue"}, ["both", "two-kites", "faint"]),
        ({"kind": "queue", "label": labels["crate"]}, ["faint", "gold"]),
        ({"kind": "search", "q": "crate", "state": "gold"}, ["gold"]),
        ({"kind": "images", "image_ids": [*picked, 9999]}, ["faint", "both"]),
    ]
    for number, (source, expected) in enumerate(sources):
        wish = WISH | {"key": str(number), "source": source, "images": 3}
        made = ask("lead", "POST", "/sessions", json=wish)
        assert ask("lead", "POST", "/sessions", json=wish) == made
        batch = ask("first", "POST", f"/sessions/{made['id']}/batch")
        assert [crew.names[one["image"]["id"]] for one in batch["items"]] == expected
        ask("lead", "POST", f"/sessions/{made['id']}/close")


def test_a_wrong_session_is_refused_and_nothing_is_made(crew, ask):
    for change in (
        {"name": "  "},
        {"name": "a\0"},
        {"instructions": "\0"},
        {"images": 10_001},
        {"overlap": 1.5},
        {"people": 1},
        {"task": "check_label"},
        {"task": "check_label", "label_id": 999},
        {"label_id": crew.toys.labels["ball"]},
        {"source": {"kind": "images", "image_ids": [crew.toys.images["test"]]}},
    ):
        ask("lead", "POST", "/sessions", 422, json=WISH | change)
    ask("reviewer", "POST", "/sessions", 403, json=WISH)
    assert ask("first", "GET", "/team")["sessions"] == []
    ask("first", "POST", "/sessions/1/batch", 404)


def test_only_reviewers_see_answers_settle_them_and_undo_work(crew, ask):
    work, image = crew.make("both", overlap=1), crew.toys.images["both"]
    inside, ball = f"/sessions/{work}", {"label_id": crew.toys.labels["ball"], "box": LEFT}
    for person in ("first", "second"):
        assert ask(person, "POST", f"{inside}/batch")["items"][0]["blind"]
    decision = {"key": "a", "image_id": image, "kind": "add", "after": ball}
    saved = ask("first", "POST", f"{inside}/decisions", json=decision)
    assert saved["image"] == ask("first", "GET", f"{inside}/images/{image}")
    assert saved["image"].keys() == ask("first", "GET", f"/images/{image}").keys()
    ask("first", "POST", f"{inside}/images/{image}/done")
    ask("reviewer", "GET", f"{inside}/disputes/{image}", 404)
    ask("second", "POST", f"{inside}/images/{image}/done")
    for path in ("/disputes", f"{inside}/disputes/{image}", "/undos"):
        ask("second", "GET", path, 403)
    shown = ask("reviewer", "GET", f"{inside}/disputes/{image}")
    choice = {"take": crew.ids["first"], "version": shown["version"]}
    ask("reviewer", "POST", f"{inside}/disputes/{image}", 422, json=choice | {"take": 999})
    assert ask("reviewer", "POST", f"{inside}/disputes/{image}", json=choice)["entered"] == 1

    crew.decide(None, "first", "faint", "absent", "crate")
    covered = {"user_id": crew.ids["first"], "since": "2001-01-01T00:00:00+02:00"}
    preview = ask("reviewer", "GET", "/undos/preview", params=covered)
    assert (preview["decisions"], preview["vouched"]) == (1, 1)
    for since in ("2001-01-01T00:00:00", "0001-01-01T00:00:00+02:00"):
        ask("reviewer", "POST", "/undos", 422, json=covered | {"key": "u", "since": since})
    undone = ask("reviewer", "POST", "/undos", json=covered | {"key": "u"})
    assert ask("reviewer", "POST", "/undos", json=covered | {"key": "u"}) == undone
    assert ask("lead", "POST", f"/undos/{undone['id']}/restore")["restored"] == 1


def test_a_cluster_gives_its_worst_images_and_the_questions_give_theirs(home, client):
    world = seed_views(home, images=24, labels=4, topics=2)
    root = f"/api/projects/{world.name}"

    def dealt(key, source):
        wish = WISH | {"key": key, "source": source, "images": 4}
        inside = f"{root}/sessions/{client.post(f'{root}/sessions', json=wish).json()['id']}"
        batch = client.post(f"{inside}/batch").json()
        client.post(f"{inside}/close")
        return [one["image"]["id"] for one in batch["items"]]

    row = client.get(f"{root}/workbench").json()["rows"][0]["key"]
    members = set(client.get(f"{root}/grids/{row}").json()["images"])
    mismatched = members & {image for image, _ in world.mismatches}
    ids = dealt("a", {"kind": "cluster", "row": row})
    assert set(ids) <= members
    assert len(mismatched.intersection(ids)) == min(4, len(mismatched)) > 0
    asked = client.get(f"{root}/questions", params={"limit": 4}).json()["items"]
    assert dealt("b", {"kind": "queue", "by_gain": True}) == [one["image"]["id"] for one in asked]
