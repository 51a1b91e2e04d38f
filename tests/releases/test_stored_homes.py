"""Homes that released versions made must open whole. `make_home.py` says how they were made."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from capsight.core.errors import StorageError
from capsight.core.progress import silent
from capsight.services.chores import CHORES
from capsight.services.evaluating import evaluate
from capsight.services.history.reexamining import examine_unexamined
from capsight.services.home import Home
from capsight.services.importing import remove_paths
from capsight.services.keeping.pruning import prune
from capsight.services.keeping.restoring import restore
from capsight.services.prediction import predict_to_file
from capsight.services.training import train
from tests.keeping import answers_of, client_of, files_of, rows_of, write_format_1
from tests.releases.stored import unpack

API = "/api/projects/shapes"
RELEASES = ["0.1.0", "0.2.0"]
STEERING = (
    *("word_decisions", "vetoes", "tree_nodes", "row_names", "pins", "retired_labels"),
    *("former_names", "dismissals", "tunings"),
)
"""The tables of what 0.2.0 let people do."""


def only(version):
    return pytest.mark.parametrize("release", [version], indirect=True)


@pytest.fixture(params=RELEASES)
def release(request, tmp_path, tiny, monkeypatch):
    expected = unpack(Path(__file__).with_name(f"{request.param}.zip"), tmp_path)
    for name in ("text_model", "siglip_model", "imagenet_model"):
        (tmp_path / "models" / name).symlink_to(tiny[name])
    before = rows(tmp_path)
    # The stored session lasts 30 days.
    then = datetime.fromisoformat(expected["answers"][API]["round"]["created_at"])
    monkeypatch.setattr("capsight.services.access.now", lambda: then)
    file = (tmp_path / "home/capsight.db").read_bytes()
    home = Home(tmp_path / "home")
    with client_of(home, expected["session"]) as client:
        yield SimpleNamespace(**expected, home=home, client=client, rows=before, database=file)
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


def reads(release, home):
    """Every read that needs nothing but ids, so that new screens are covered as they come."""
    image = next(path for path in release.answers if "/images/" in path).rpartition("/")[2]
    ids = {"project": "shapes", "number": 2, "job_id": 1, "image_id": image, "label_id": 1}
    answers = answers_of(home, release.session, **ids)
    assert len(answers) >= 10
    return answers


def assert_every_read_answers(release):
    answers = reads(release, release.home)
    assert {path: answer for path, answer in answers.items() if answer[0] != 200} == {}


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


def test_everything_is_as_the_release_left_it(release, tmp_path, monkeypatch):
    assert {row["kind"].lower() for row in release.rows["decisions"]} >= {
        *("confirm", "relabel", "adjust", "add", "reject", "complete", "present", "absent", "undo")
    }
    assert_holds(rows(tmp_path), release.rows)
    shown = json.dumps(release.answers).replace(f"{tmp_path}/models/", "…/")  # Hidden since 0.3.
    for path, answer in json.loads(shown).items():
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


@only("0.1.0")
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

    assert_every_read_answers(release)

    made = train(home, "shapes", {"effort": 0.05})
    assert (made.number, made.parent, made.last_decision_id) == (3, 2, 20)
    assert made.map50 > 80
    assert get(f"{API}/rounds/3").json()["change_interval"] is not None
    release.client.post(f"{API}/rounds/1/use").raise_for_status()
    assert (get(API).json()["round"]["number"], get(API).json()["unlearned_decisions"]) == (1, 16)


@only("0.1.0")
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


@only("0.2.0")
def test_an_update_obeys_what_people_steered_and_outlives_a_prune(release):
    home, get = release.home, release.client.get
    assert all(release.rows[name] for name in STEERING)
    for _ in range(50):
        if not any(chore(home, silent) for chore in CHORES):
            break
    assert_every_read_answers(release)

    features = files_of(home.cache / "features")
    assert [one.number for one in prune(home, 1, grace=timedelta(0)).rounds] == [1]
    assert files_of(home.cache / "features") == features != {}

    made = train(home, "shapes", {"effort": 0.05})
    assert (made.number, made.parent, made.last_decision_id) == (3, 2, 20)
    assert made.map50 > 80
    assert [one["learned"] for one in get(f"{API}/word-decisions").json()] == [True] * 3
    overview = get(f"{API}/workbench", params={"lines": 100}).json()
    assert "toys" in [line["name"] for line in overview["lines"]]
    assert "Böden & 床" in [row["name"] for row in overview["rows"]]
    assert_holds(get(f"{API}/history").json()[0], {"pruned": True, "number": 1})


@pytest.mark.parametrize(
    ("release", "kind"), [("0.1.0", "sqlite"), ("0.2.0", "postgresql")], indirect=["release"]
)
def test_a_backup_with_its_schema_restores(release, tmp_path, request, kind):
    url = request.getfixturevalue("postgres").new_database() if kind == "postgresql" else ""
    kept = files_of(release.home.path)
    files = {path: content for path, (content, _) in kept.items() if path.startswith("rounds/")}
    backup = write_format_1(tmp_path / "backup.zip", files | {"capsight.db": release.database})
    assert restore(backup, tmp_path / "new", url).missing_folders == []
    new = Home(tmp_path / "new", url)
    assert rows_of(new.db) == rows_of(release.home.db)
    assert reads(release, new) == reads(release, release.home)
    new.db.close()
