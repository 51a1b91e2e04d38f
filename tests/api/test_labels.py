import pytest

from capsight.services.labels.names import MOST_LABELS
from tests.seeding import LEFT, MIDDLE, RIGHT


def send(api, method, path, status=200, **body):
    response = api.client.request(method, f"{api.root}/labels{path}", json=body or None)
    assert response.status_code == status, response.text
    return response.json()


def listed(api):
    return {label["name"]: label for label in api.get("/labels")["labels"]}


def add(api, name):
    api.toys.labels[name] = send(api, "POST", "", names=[name])[0]["id"]


def merge(api, name, into, status=200, **options):
    ids = api.toys.labels
    return send(api, "POST", f"/{ids[name]}/merge", status, into_id=ids[into], **options)


def unmerge(api, name, status=200):
    return send(api, "DELETE", f"/{api.toys.labels[name]}/merge", status)


def boxes(api, image):
    names = {id_: name for name, id_ in api.toys.labels.items()}
    return sorted((names[box["label_id"]], tuple(box["box"])) for box in api.image(image)["boxes"])


def test_bad_names_are_refused_and_add_nothing(api):
    assert send(api, "POST", "", names=["  teddy \t bear "])[0]["name"] == "teddy bear"
    for names, status, words in [
        (["cat", " "], 422, "needs a name"),
        (["\u200b"], 422, "needs a name"),
        (["a\x00b"], 422, "not text"),
        (["x" * 101], 422, "100 or fewer"),
        (["cat", "Cat"], 422, "named twice"),
        (["cat", "BALL"], 409, '"ball" already'),
        (["Teddybear"], 409, '"teddy bear" already'),
        ([f"label {number}" for number in range(MOST_LABELS)], 422, "limit is 5,000"),
    ]:
        assert words in send(api, "POST", "", status, names=names)["detail"]
    assert list(listed(api)) == ["ball", "kite", "crate", "teddy bear"]


def test_a_new_label_is_unknown_on_images_that_were_completed_before(api):
    api.decide("agreed", "complete")
    add(api, "cone")
    for image in ("gold", "agreed"):
        said = api.image(image)
        assert api.toys.labels["cone"] not in said["complete"] + said["absent"]
    assert [listed(api)[name]["complete_images"] for name in ("ball", "cone")] == [4, 0]


def test_renaming_keeps_the_boxes_and_refuses_a_taken_name(api, review):
    ball = api.toys.labels["ball"]
    send(api, "PATCH", f"/{ball}", 409, name="Kite")
    send(api, "PATCH", f"/{review('other').toys.labels['ball']}", 404, name="orb")
    send(api, "PATCH", f"/{ball}", name="Ball")
    assert (listed(api)["Ball"]["id"], listed(api)["Ball"]["boxes"]) == (ball, 1)


def test_a_merge_is_previewed_applied_and_undone(api):
    add(api, "orb")
    api.decide("agreed", "add", after=("orb", LEFT))
    api.decide("gold", "add", after=("orb", LEFT))
    before, ids = listed(api), api.toys.labels
    assert api.get(f"/labels/{ids['orb']}/merge", into_id=ids["ball"]) == {
        "different": {"boxes": 2, "complete_images": 0},
        "synonyms": {"boxes": 2, "complete_images": 3},
    }
    merge(api, "orb", "orb", 422)
    merge(api, "orb", "ball", synonyms=True)
    assert [label["name"] for label in api.get()["labels"]] == ["ball", "kite", "crate"]
    ball = listed(api)["ball"]
    assert (ball["boxes"], ball["complete_images"], ball["merged"][0]["name"]) == (2, 3, "orb")
    merge(api, "ball", "orb", 409)
    assert "merged into" in send(api, "POST", "", 409, names=["orb"])["detail"]
    unmerge(api, "orb")
    unmerge(api, "orb", 409)
    assert listed(api) == before


def test_decisions_made_while_merged_outlast_the_merge(api):
    added = api.decide("faint", "add", after=("crate", LEFT))
    merge(api, "crate", "kite")
    api.decide("gold", "adjust", key="once", before=("kite", RIGHT), after=("kite", MIDDLE))
    api.decide("gold", "adjust", key="once", before=("kite", RIGHT), after=("kite", MIDDLE))
    rejected = api.decide("faint", "reject", before=("kite", LEFT))
    assert api.send("faint", "undo", undoes=added["id"]).status_code == 409
    assert (boxes(api, "gold"), boxes(api, "faint")) == ([("ball", LEFT), ("kite", MIDDLE)], [])
    unmerge(api, "crate")
    assert (boxes(api, "gold"), boxes(api, "faint")) == ([("ball", LEFT), ("crate", MIDDLE)], [])
    api.decide("faint", "undo", undoes=rejected["id"])
    assert boxes(api, "faint") == [("crate", LEFT)]


@pytest.mark.parametrize("synonyms", [False, True])
def test_a_page_that_has_not_heard_of_a_merge_loses_nothing(api, synonyms):
    merge(api, "crate", "kite", synonyms=synonyms)
    api.decide("faint", "confirm", after=("crate", RIGHT))
    api.decide("faint", "complete", ["ball", "kite", "crate"])
    assert boxes(api, "faint") == [("kite", RIGHT)]
    assert api.image("faint")["complete"] == [api.toys.labels[name] for name in ("ball", "kite")]
    assert api.send("agreed", "absent", ["crate"]).status_code == (200 if synonyms else 409)


def test_only_an_unused_label_is_removed_and_its_name_brings_it_back(api):
    add(api, "knite")
    path = f"/{api.toys.labels['knite']}"
    api.decide("agreed", "add", after=("knite", MIDDLE))
    assert "1 of the images" in send(api, "DELETE", path, 409)["detail"]
    fixed = api.decide("agreed", "relabel", before=("knite", MIDDLE), after=("kite", MIDDLE))
    api.decide("agreed", "complete")
    send(api, "DELETE", path)
    assert "knite" not in listed(api)
    assert api.toys.labels["knite"] not in api.image("agreed")["complete"]
    assert "was removed" in api.send("faint", "add", after=("knite", LEFT)).text
    assert "was removed" in api.send("agreed", "undo", undoes=fixed["id"]).text
    api.decide("faint", "complete", ["ball", "kite", "crate", "knite"])

    assert send(api, "POST", "", names=["knite"])[0]["id"] == api.toys.labels["knite"]
    send(api, "DELETE", path)
    send(api, "PATCH", f"/{api.toys.labels['kite']}", name="knite")
    assert list(listed(api)) == ["ball", "knite", "crate"]
