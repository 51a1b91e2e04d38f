"""Homes that released versions made must open whole. `make_home.py` says how they were made."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from capsight.api.app import create_app
from capsight.api.site import Site
from capsight.core.errors import StorageError
from capsight.core.progress import silent
from capsight.services.chores import CHORES
from capsight.services.evaluating import evaluate
from capsight.services.history.reexamining import examine_unexamined
from capsight.services.home import Home
from capsight.services.importing import remove_paths
from capsight.services.prediction import predict_to_file
from capsight.services.training import train
from tests.releases.stored import unpack

API = "/api/projects/shapes"
UNASKED = ("/events", "/test-images/{image_id}")
"""A stream that never ends, and the pictures that are not review's."""


@pytest.fixture(params=["0.1.0"])
def release(request, tmp_path, tiny, monkeypatch):
    expected = unpack(Path(__file__).with_name(f"{request.param}.zip"), tmp_path)
    for name in ("text_model", "siglip_model", "imagenet_model"):
        (tmp_path / "models" / name).symlink_to(tiny[name])
    before = rows(tmp_path)
    # The stored session lasts 30 days.
    then = datetime.fromisoformat(expected["answers"][API]["round"]["created_at"])
    monkeypatch.setattr("capsight.services.access.now", lambda: then)
    home = Home(tmp_path / "home")
    app = create_app(home, Site(port=8765), tmp_path / "static")
    headers = {"Authorization": f"Bearer {expected['session']}"}
    with TestClient(app, base_url="http://127.0.0.1:8765", headers=headers) as client:
        yield SimpleNamespace(**expected, home=home, client=client, rows=before)
    home.db.close()


def rows(root):
    with closing(sqlite3.connect(root / "home/capsight.db")) as database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: [dict(row) for row in database.execute(f"SELECT * FROM {name} ORDER BY rowid")]
            for (name,) in tables
            if name not in ("alembic_version", "sqlite_sequence")
        }


def assert_holds(now, then, place=""):
    """Today's answer may have more fields than the release's, and no other values."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value, f"{place}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for number, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}/{number}")
    else:
        assert now == (pytest.approx(then, abs=0.02) if isinstance(then, float) else then), place


def test_everything_is_as_the_release_left_it(release, tmp_path):
    assert {row["kind"].lower() for row in release.rows["decisions"]} >= {
        *("confirm", "relabel", "adjust", "add", "reject", "complete", "present", "absent", "undo")
    }
    assert_holds(rows(tmp_path), release.rows)
    for path, answer in release.answers.items():
        assert_holds(release.client.get(path).raise_for_status().json(), answer, path)
    assert_holds(evaluate(release.home, "shapes").model_dump(), release.scores)

    out = tmp_path / "found.json"
    predict_to_file(release.home, "shapes", [tmp_path / "data/test"], out, min_confidence=0.3)
    found = json.loads(out.read_text())["annotations"]
    assert len(found) == len(release.detections) > 20
    for now, then in zip(found, release.detections, strict=True):
        assert (now["image_id"], now["category_id"]) == (then["image_id"], then["category_id"])
        # Processors differ in the precision that the backbone runs in.
        assert now["bbox"] == pytest.approx(then["bbox"], abs=1)
        assert now["score"] == pytest.approx(then["score"], abs=0.03)


def test_its_views_are_prepared_and_an_update_continues_it(release):
    home, get = release.home, release.client.get
    assert get(f"{API}/rounds/2").json()["preparing"]
    assert get(f"{API}/rounds/2/diagnosis").status_code == 503
    for _ in range(50):
        if not any(chore(home, silent) for chore in CHORES):
            break
    detail, diagnosis = get(f"{API}/rounds/2").json(), get(f"{API}/rounds/2/diagnosis").json()
    assert (detail["preparing"], detail["decisions"], detail["base"]) == (False, 8, 1)
    assert detail["losses"][0]["final"]["box"] > 0
    assert sum(diagnosis["precision"]) / 101 == pytest.approx(detail["map50"], abs=1)

    # Every read that needs nothing but ids, so that new screens are covered as they come.
    summary = get(API).json()
    image = next(path for path in release.answers if "/images/" in path).rpartition("/")[2]
    ids = {"project": "shapes", "number": 2, "job_id": 1, "image_id": image}
    ids["label_id"] = summary["labels"][0]["id"]
    asked = []
    for path, methods in release.client.app.openapi()["paths"].items():
        needs = {p["name"] for p in methods.get("get", {}).get("parameters", []) if p["required"]}
        if "project" in needs and needs <= ids.keys() and not path.endswith(UNASKED):
            asked.append(path)
            answer = get(path.format(**ids), params={name: ids[name] for name in needs})
            assert answer.status_code == 200, (path, answer.text)
    assert len(asked) >= 10

    made = train(home, "shapes", {"effort": 0.05})
    assert (made.number, made.parent, made.last_decision_id) == (3, 2, 20)
    assert made.map50 > 80
    assert get(f"{API}/rounds/3").json()["change_interval"] is not None
    release.client.post(f"{API}/rounds/1/use").raise_for_status()
    assert (get(API).json()["round"]["number"], get(API).json()["unlearned_decisions"]) == (1, 16)


def test_a_round_that_cannot_be_examined_says_why(release, tmp_path):
    def diagnosis(number):
        return release.client.get(f"{API}/rounds/{number}/diagnosis")

    detector = tmp_path / "home" / release.rows["rounds"][1]["folder"] / "detector.safetensors"
    detector.write_bytes(b"")
    assert examine_unexamined(release.home, silent)
    with pytest.raises(StorageError):
        examine_unexamined(release.home, silent)
    assert diagnosis(1).status_code == 200
    assert "missing or damaged" in diagnosis(2).json()["detail"]

    remove_paths(release.home, "shapes", [tmp_path / "data/test/test-00.png"])
    assert [examine_unexamined(release.home, silent) for _ in range(2)] == [True, False]
    assert "have changed since" in diagnosis(2).json()["detail"]
    assert not release.client.get(f"{API}/rounds/2").json()["preparing"]
