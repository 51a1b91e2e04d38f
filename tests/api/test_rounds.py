import json
import shutil
import sys
import uuid

import pytest

from capsight.cli.main import main
from capsight.db import tables
from tests.seeding import MIDDLE
from tests.seeding_rounds import IMAGES, add_round, seed_tested

ROOT = "/api/projects/toys"


@pytest.fixture
def get(home, client):
    seed_tested(home)

    def read(path="", **query):
        response = client.get(ROOT + path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    return read


def decide(client, get, kind="present", **fields):
    fields = fields or {"label_ids": [get()["labels"][0]["id"]]}
    body = {"key": uuid.uuid4().hex, "image_id": get("/images")["items"][0]["id"], "kind": kind}
    return client.post(f"{ROOT}/decisions", json=body | fields).raise_for_status().json()["id"]


def test_a_round_beside_its_parent(home, client, get):
    add_round(home, kites=4)
    first = decide(client, get)
    add_round(home, kites=4)
    decide(client, get, "undo", undoes=first)
    decide(client, get, "undo", undoes=decide(client, get))
    decide(client, get)
    curve = {"steps": [1, 2], "terms": {"box": [0.9, 0.5]}}
    update = {"steps": 2, "losses": {"box": 0.5}, "curve": curve}
    add_round(home, kites=12, settings={"alpha1": 0.3}, update=update, notes=["A note."])
    with home.db.write() as session:
        session.query(tables.Label).filter_by(name="kite").one().name = "glider"

    one, two, three = get("/history")
    assert [entry["decisions"] for entry in (one, two, three)] == [0, 1, 1]
    # The same detections: the score is uncertain, and the paired change is not.
    assert two["interval"][0] < two["map50"] - 3
    assert (one["change"], two["change"], two["change_interval"]) == (None, 0, [0, 0])
    assert 0 < three["change_interval"][0] < three["change"] < three["change_interval"][1]

    detail = get("/rounds/3")
    ball, kite, crate = detail["labels"]
    assert (ball["ap50"], ball["change"], ball["interval"]) == (100, 0, [100, 100])
    assert (kite["name"], kite["change"]) == ("glider", pytest.approx(50, abs=1))
    assert 20 < kite["change_interval"][0] < 35 < 65 < kite["change_interval"][1] < 80
    assert (crate["boxes"], crate["ap50"], crate["change"], crate["interval"]) == (2, *[None] * 3)
    assert detail["new_decisions"] == {"present": 1, "undo": 1}
    assert detail["settings"] == [{"name": "alpha1", "value": 0.3, "before": 0.1}]
    assert detail["losses"] == [{"phase": "update", **curve, "final": {"box": 0.5}}]
    assert (detail["run"]["notes"], detail["preparing"]) == (["A note."], False)

    whole, own = get("/rounds/3/diagnosis"), get("/rounds/3/diagnosis", label=kite["id"])
    assert sum(whole["precision"]) / 101 == pytest.approx(three["map50"], abs=0.01)
    assert sum(own["precision_before"]) / 101 == pytest.approx(kite["ap50"] - kite["change"])
    [error] = [error for error in own["errors"] if error["cost"]]
    assert (error["kind"], error["cost"]) == (
        "wrong_label",
        pytest.approx(100 - kite["ap50"], 1e-3),
    )
    assert get("/rounds/3/diagnosis", label=crate["id"])["precision"] is None


def test_confusions_open_test_images_that_review_never_gets(home, client, get, monkeypatch):
    add_round(home, kites=11)
    ball, kite, crate = (label["id"] for label in get()["labels"])

    def cells():
        listed = get("/rounds/1/diagnosis")["cells"]
        return {(cell["true"], cell["found"]): cell["count"] for cell in listed}

    assert cells() == {(ball, ball): IMAGES, (kite, kite): 11, (kite, ball): 5, (crate, "none"): 2}
    page = get("/rounds/1/test-images", true=kite, found=ball, offset=3)
    assert (page["total"], [image["name"][-6:] for image in page["items"]]) == (
        5,
        ["14.jpg", "15.jpg"],
    )
    image = page["items"][0]
    assert image["pairs"][0]["true_box"] == image["pairs"][0]["found_box"] == list(MIDDLE)
    assert client.get(image["picture_url"]).content.startswith(b"\xff\xd8")

    body = {"key": "k", "image_id": image["id"], "kind": "present", "label_ids": [ball]}
    assert client.post(f"{ROOT}/decisions", json=body).status_code == 404
    assert client.get(f"{ROOT}/images/{image['id']}").status_code == 404
    trained = get("/images")["items"][0]["id"]
    assert client.get(f"{ROOT}/rounds/1/test-images/{trained}").status_code == 404
    assert client.get(f"{ROOT}/rounds/1/test-images?true=x&found=1").status_code == 422

    monkeypatch.setattr("capsight.services.history.diagnosis.MOST_LABELS", 1)
    assert cells() == {(ball, ball): IMAGES, ("other", ball): 5}
    assert get("/rounds/1/test-images", true="other", found=ball)["total"] == 5


def test_a_box_without_a_partner_comes_with_the_one_that_it_nearly_met(home, get):
    add_round(home, kites=IMAGES, kite_box=(240, 40, 300, 220))
    kite = get()["labels"][1]["id"]
    [stray] = get("/rounds/1/test-images", true="none", found=kite, limit=1)["items"]
    assert [pair["true_box"] for pair in stray["nearby"]] == [list(MIDDLE)]
    [missed] = get("/rounds/1/test-images", true=kite, found="none", limit=1)["items"]
    assert (missed["pairs"], missed["nearby"]) == (stray["nearby"], stray["pairs"])


def test_going_back_and_on_again(home, client, get):
    def use(number):
        return client.post(f"{ROOT}/rounds/{number}/use")

    first = add_round(home, kites=4)
    decide(client, get)
    second = add_round(home, kites=12)
    assert get()["unlearned_decisions"] == 0
    assert use(1).status_code == 200
    assert (get()["round"]["number"], get()["unlearned_decisions"]) == (1, 1)

    third = add_round(home, kites=8)
    assert get()["round"]["change"] == pytest.approx(third.map50 - first.map50)
    fourth = add_round(home, kites=2, scratch=True, held_back="It fell.")
    assert (get()["round"]["number"], get("/rounds/4")["held_back"]) == (3, "It fell.")

    job = client.post(f"{ROOT}/jobs").json()["id"]
    assert (use(4).status_code, get()["round"]["number"]) == (409, 3)
    client.post(f"{ROOT}/jobs/{job}/cancel")
    shutil.rmtree(home.path / second.folder)
    assert [use(number).status_code for number in (2, 9, 4)] == [507, 404, 200]
    assert get()["round"]["change"] == pytest.approx(fourth.map50 - third.map50)
    assert client.get(f"{ROOT}/rounds/2/diagnosis").status_code == 404


def test_scores_on_other_test_boxes_are_not_compared(home, get):
    add_round(home, kites=4)
    seed_tested(home, stem="more")
    add_round(home, kites=20)
    assert [entry["test_set"] for entry in get("/history")] == [1, 2]
    detail = get("/rounds/2")
    assert (detail["base"], detail["change"], detail["change_interval"]) == (1, None, None)
    assert {label["change"] for label in detail["labels"]} == {None}
    assert get("/rounds/2/diagnosis")["precision_before"] is None


def test_the_next_updates_settings(home, client, get):
    def patch(**changes):
        return client.patch(f"{ROOT}/settings", json=changes)

    with home.db.write() as session:
        session.query(tables.Project).one().settings = {"pixels": 224}
    before = get("/settings")
    assert patch(alpha1=2, silver_threshold=0.7).json()["alpha1"]["value"] == 2
    for wrong in (
        {"alpha1": -1, "alpha2": 3},
        {"backbone": "x"},
        {"alpha2": "1"},
        {"effort": True},
    ):
        assert patch(**wrong).status_code == 422
    assert patch(alpha1=None).json()["alpha1"] == before["alpha1"]
    with home.db.read() as session:
        assert session.query(tables.Project).one().settings == {
            "pixels": 224,
            "silver_threshold": 0.7,
        }


def test_the_command(home, get, capsys, monkeypatch):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["capsight", "rounds", "toys", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    assert "no round yet" in run()[1]
    add_round(home, kites=12)
    add_round(home, kites=4, held_back="It fell [far].")
    assert "Round 2 was held back. It fell [far]." in run()[1]
    assert json.loads(run("--use", "2", "--json")[1]) == {"current": 2, "rounds": get("/history")}
    code, said = run("--use", "3")
    assert (code, "has no round 3" in said) == (1, True)
