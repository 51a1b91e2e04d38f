import io

import PIL.Image
import pytest
from sqlalchemy import update

from capsight.core.words import Share
from capsight.db import tables
from capsight.formats.images import inspect_image
from tests.seeding import LEFT, MIDDLE, RIGHT, seed_round


def open_labels(api, image):
    names = {number: name for name, number in api.toys.labels.items()}
    return [names[row["label_id"]] for row in api.image(image)["mismatches"] if not row["settled"]]


def test_the_queue_puts_the_worst_first_and_then_the_rest(api):
    assert api.queue() == ["both", "two-kites", "faint", "gold", "agreed"]


def test_pages_of_any_size_give_the_same_queue(review):
    api = review(extra=9)
    whole = api.get("/images")
    severities = [sum(row["severity"] for row in item["mismatches"]) for item in whole["items"]]
    assert severities == sorted(severities, reverse=True)
    assert len({item["id"] for item in whole["items"]}) == whole["total"] == 14
    for limit in (1, 3, 5):
        pages = [api.get("/images", offset=start, limit=limit) for start in range(0, 17, limit)]
        assert [item for page in pages for item in page["items"]] == whole["items"]
        assert {page["total"] for page in pages} == {14}


def test_filters(api):
    ball, crate = api.toys.labels["ball"], api.toys.labels["crate"]
    assert api.queue(label=ball) == ["both", "gold", "agreed", "two-kites"]
    assert api.queue(label=crate) == ["faint", "gold"]
    assert api.queue(label=ball, show="mismatched") == ["both"]
    assert api.queue(kind="not_detected") == ["both", "faint"]
    api.decide("agreed", "complete")
    assert api.queue(show="gold") == ["gold", "agreed"]
    assert api.queue(show="decided") == ["agreed"]
    assert api.get("/images", show="mismatched", limit=1)["total"] == 3


def test_a_card_has_the_boxes_that_bear_on_its_mismatches(api):
    cards = {item["name"]: item for item in api.get("/images")["items"]}
    assert [found["box"] for found in cards["two-kites.jpg"]["detections"]] == [[*MIDDLE], [*RIGHT]]
    assert [found["confidence"] for found in cards["faint.jpg"]["detections"]] == [0.2]
    assert [box["source"] for box in cards["gold.jpg"]["boxes"]] == ["imported", "imported"]
    assert cards["gold.jpg"]["detections"] == []
    assert cards["faint.jpg"]["caption"] == "A drawing of a crate."


@pytest.mark.parametrize("options", [{"trained": False}, {"captions": False}])
def test_a_project_without_a_round_or_captions_can_be_browsed(review, options):
    api = review(**options)
    unboxed = ["agreed", "faint", "two-kites", "both"]
    if "trained" in options:  # The images to box come first.
        assert (set(api.queue()[:4]), api.queue()[4]) == (set(unboxed), "gold")
    else:
        assert api.queue()[:5] == ["gold", *unboxed]
    assert api.get()["mismatched_images"] == 0
    assert api.decide("faint", "add", after=("crate", RIGHT))["image"]["mismatches"] == []


def test_test_images_and_other_projects_stay_out_of_reach(home, api, review):
    with home.db.write() as session:
        copy = update(tables.RoundImage).filter_by(image_id=api.toys.images["faint"])
        session.execute(copy.values(share=Share.EXCLUDED))
    api.toys.images["foreign"] = review("other").toys.images["both"]
    for name in ("test", "held-out", "faint", "foreign"):
        for part in ("", "/picture", "/thumbnail"):
            address = f"{api.root}/images/{api.toys.images[name]}{part}"
            assert api.client.get(address).status_code == 404
        assert api.send(name, "complete").status_code == 404
    assert api.queue() == ["both", "two-kites", "gold", "agreed"]
    assert api.queue(show="gold") == ["gold"]
    assert (api.get()["test_images"], api.get()["mismatched_images"]) == (3, 2)


def test_every_confident_detection_must_be_rejected(api):
    api.decide("two-kites", "reject", before=("kite", MIDDLE))
    assert open_labels(api, "two-kites") == ["kite"]
    last = api.decide("two-kites", "reject", before=("kite", RIGHT))
    assert open_labels(api, "two-kites") == []
    assert api.queue(show="mismatched") == ["both", "faint"]
    api.decide("two-kites", "undo", undoes=last["id"])
    assert api.queue(show="mismatched") == ["both", "two-kites", "faint"]


@pytest.mark.parametrize(
    ("kind", "fields", "left"),
    [
        ("reject", {"before": ("crate", RIGHT)}, ["crate"]),
        ("add", {"after": ("ball", LEFT)}, ["crate"]),
        ("confirm", {"after": ("crate", RIGHT)}, []),
        ("present", {"labels": ["crate"]}, []),
        ("absent", {"labels": ["crate"]}, []),
        ("complete", {}, []),
    ],
)
def test_what_settles_a_label_that_was_not_detected(api, kind, fields, left):
    api.decide("faint", kind, **fields)
    assert open_labels(api, "faint") == left
    assert api.get()["mismatched_images"] == 2 + len(left)


def test_a_partly_settled_image_moves_back(api):
    api.decide("both", "confirm", after=("kite", MIDDLE))
    assert api.queue()[:3] == ["two-kites", "both", "faint"]


def test_boxes_imported_after_the_round_settle_too(home, api):
    assert open_labels(api, "faint") == ["crate"]
    with home.db.write() as session:
        looked_for = [api.toys.labels["crate"]]
        file = tables.AnnotationFile(
            project_id=api.toys.id, path="b", digest="", label_ids=looked_for
        )
        session.add(file)
        session.flush()
        session.add(tables.CheckedImage(image_id=api.toys.images["faint"], file_id=file.id))
    assert open_labels(api, "faint") == []


def test_a_new_round_does_not_offer_what_was_decided(home, api):
    api.decide("two-kites", "confirm", after=("kite", MIDDLE))
    api.decide("two-kites", "reject", before=("ball", LEFT))
    seed_round(home, api.toys)
    image = api.image("two-kites")
    assert [found["box"] for found in image["detections"]] == [[*RIGHT]]
    assert [(box["box"], box["source"]) for box in image["boxes"]] == [([*MIDDLE], "decided")]
    assert image["rejected"] == [api.box("ball", LEFT)]


def test_the_summary_follows_rounds(home, api):
    seed_round(home, api.toys, 44.0)
    assert api.get()["round"]["change"] == pytest.approx(2.5)
    seed_round(home, api.toys, None)
    assert [(row["number"], row["map50"], row["change"]) for row in api.get("/rounds")] == [
        (1, 41.5, None),
        (2, 44.0, 2.5),
        (3, None, None),
    ]
    [listed] = api.client.get("/api/projects").json()
    assert (listed["name"], listed["images"], listed["round"]["number"]) == ("toys", 7, 3)
    assert (api.get()["captions"], api.get()["gold_images"]) == (14, 3)


def test_unlearned_decisions_are_those_that_would_change_the_next_round(home, api):
    kept = api.decide("both", "confirm", after=("kite", MIDDLE))
    api.decide("faint", "undo", undoes=api.decide("faint", "complete")["id"])
    assert api.get()["unlearned_decisions"] == 1
    seed_round(home, api.toys)
    assert api.get()["unlearned_decisions"] == 0
    api.decide("both", "undo", undoes=kept["id"])
    assert api.get()["unlearned_decisions"] == 1


@pytest.mark.parametrize("path", ["", "/rounds", "/images", "/events"])
def test_an_unknown_project_is_named(api, path):
    response = api.client.get(f"/api/projects/tyos{path}")
    assert response.status_code == 404
    assert "tyos" in response.json()["detail"]


def test_pictures_are_upright_and_private(home, review):
    api = review("jouets d'été")
    path = api.toys.folder / "faint.jpg"
    sideways = PIL.Image.new("RGB", (1200, 600), "blue")
    sideways.paste("red", (0, 0, 600, 600))
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # The left side is the top.
    sideways.save(path, exif=exif)
    with home.db.write() as session:
        image = session.get(tables.Image, api.toys.images["faint"])
        image.width, image.height, image.digest = 600, 1200, inspect_image(path).digest
    for address, size in (("picture_url", (600, 1200)), ("thumbnail_url", (240, 480))):
        response = api.client.get(api.image("faint")[address])
        shown = PIL.Image.open(io.BytesIO(response.content))
        assert shown.size == size
        assert shown.getpixel((size[0] - 5, 5)) == pytest.approx((255, 0, 0), abs=8)
        assert not shown.getexif()
        assert response.headers["cache-control"].startswith("private, max-age")


def test_a_missing_or_changed_file_is_explained(api):
    image = api.image("faint")
    cached = api.client.get(image["thumbnail_url"]).content
    (api.toys.folder / "faint.jpg").replace(api.toys.folder / "both.jpg")
    assert api.client.get(image["thumbnail_url"]).content == cached
    missing = api.client.get(image["picture_url"])
    assert missing.status_code == 404
    assert "faint.jpg is missing" in missing.json()["detail"]
    changed = api.client.get(api.image("both")["thumbnail_url"])
    assert changed.status_code == 409
    assert "Import its folder again" in changed.json()["detail"]
