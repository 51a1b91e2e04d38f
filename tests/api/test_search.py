import io
import itertools
import uuid

import numpy as np
import PIL.Image
import pytest

from tests.seeding import MIDDLE
from tests.seeding_views import add_images, move_to_test, seed_views
from tests.short_calls import PlantedModels, plant_index

ROOT = "/api/projects/world"


@pytest.fixture
def seeded(home):
    return seed_views(home, images=40, labels=8)


@pytest.fixture
def find(client):
    client.app.state.models = PlantedModels()

    def found(status=200, root=ROOT, **query):
        given = {name: value for name, value in query.items() if value is not None}
        response = client.get(f"{root}/search", params=given)
        assert response.status_code == status, response.text
        return response.json()

    return found


def ids(page):
    return [hit["image"]["id"] for hit in page["items"]]


def decide(client, image, kind, **fields):
    body = {"key": uuid.uuid4().hex, "image_id": image, "kind": kind, **fields}
    assert client.post(f"{ROOT}/decisions", json=body).status_code == 200


def test_every_mix_of_filters_agrees_with_the_images_details(seeded, client, find):
    dog = seeded.labels["dog"]
    first, second = [image for image, label in seeded.mismatches if label == dog][:2]
    decide(client, first, "absent", label_ids=[dog])
    decide(client, second, "complete")
    drawn = {"label_id": dog, "box": [1, 1, 20, 20]}
    for image in (seeded.images[1], seeded.images[2]):
        decide(client, image, "add", after=drawn)
    decide(client, seeded.images[2], "reject", before=drawn)
    details = [client.get(f"{ROOT}/images/{image}").json() for image in seeded.images]

    def passes(image, label, least, kind, state):
        def labelled(rows):
            return [row for row in rows if label in (None, row["label_id"])]

        confidences = [
            (0.3 if missed == "not_detected" else 0.95) - 0.1 * order
            for order, (its, _, missed) in enumerate(seeded.objects[image["id"]])
            if label in (None, its)
        ]
        detected = max(confidences, default=0) >= (least or 0.5)
        there = detected or labelled(image["boxes"] + image["extracted"]) or label is None
        kinds = [row["kind"] for row in labelled(image["mismatches"]) if not row["settled"]]
        states = image | {
            "mismatched": kinds,
            "unreviewed": not (image["gold"] or image["decided"]),
        }
        return (detected if least else there) and kind in (None, *kinds) and states.get(state, True)

    for mix in itertools.product(
        (None, dog),
        (None, 0.9),
        (None, "not_detected", "not_captioned"),
        (None, "unreviewed", "decided", "gold", "mismatched"),
    ):
        page = find(**dict(zip(("label", "least", "kind", "state"), mix, strict=True)))
        assert sorted(ids(page)) == [image["id"] for image in details if passes(image, *mix)], mix
        assert page["total"] == len(page["items"])

    queue = client.get(f"{ROOT}/images").json()["items"]
    paged = [image for at in range(0, 60, 15) for image in ids(find(offset=at, limit=15))]
    assert paged[:5] == [card["id"] for card in queue[:5]]
    assert sorted(paged) == seeded.images


def test_captions_are_searched_with_filters_and_follow_the_project(home, seeded, find):
    meadows = [image for image in seeded.images if seeded.topic_of[image] == 0]
    page = find(q='"the MEADOWS" photo')
    assert ids(page) == meadows
    marks = [part["text"] for part in page["items"][0]["caption"] if part["marked"]]
    assert marks == ["photo", "the meadow"]
    mismatched = {image for image, _ in seeded.mismatches}
    assert set(ids(find(q="meadow", state="mismatched"))) == mismatched & set(meadows)

    add_images(home, seeded, 1)
    assert ids(find(q="meadow")) == [*meadows, seeded.images[-1]]
    move_to_test(home, seeded, meadows[:1])
    assert ids(find(q="meadow")) == [*meadows[1:], seeded.images[-1]]


def test_a_description_ranks_the_part_that_is_indexed(home, seeded, find):
    find(503, by="description", q="a street")
    plant_index(home, seeded, seeded.images[:20])
    page = find(by="description", q="a street", offset=1, limit=4)
    assert page["coverage"] == {"indexed": 20, "images": 40, "problem": None}
    assert (page["total"], ids(page)) == (20, seeded.images[5:20:4])
    apples = find(by="description", q="a street", label=seeded.labels["apple"])
    assert {seeded.topic_of[image] for image in ids(apples)} == {2}


def test_more_like_a_box_gives_crops_that_show_what_people_decided(seeded, client, find):
    image = seeded.images[0]
    label, box, _ = seeded.objects[image][0]
    asked = {"by": "box", "like": "_".join(str(int(part)) for part in (image, *box))}
    others = [i for i in seeded.images[1:] for its, _, _ in seeded.objects[i] if its == label]
    page = find(**asked, limit=len(others))
    assert sorted(ids(page)) == others
    assert page["total"] == sum(len(seeded.objects[i]) for i in seeded.images) - 1
    assert find(**asked, label=label)["total"] == len(others)
    assert min(hit["crop"]["confidence"] for hit in find(**asked, least=0.8)["items"]) >= 0.8
    disputed = find(**asked, state="mismatched")["items"]
    pairs = {(hit["image"]["id"], hit["crop"]["label_id"]) for hit in disputed}
    assert pairs == seeded.mismatches.keys() - {(image, label)}

    first, second = ({"label_id": label, "box": hit["crop"]["box"]} for hit in page["items"][:2])
    renamed = first | {"label_id": seeded.labels["bus"]}
    decide(client, ids(page)[0], "relabel", before=first, after=renamed)
    decide(client, ids(page)[1], "reject", before=second)
    crops = [hit["crop"] for hit in find(**asked, limit=3)["items"]]
    assert [(crop["state"], crop["label_id"]) for crop in crops] == [
        *(("boxed", seeded.labels["bus"]), ("dismissed", label), ("open", label))
    ]

    example = page["example"]
    served = PIL.Image.open(io.BytesIO(client.get(example["url"]).content))
    expected = PIL.Image.open(seeded.folder / "train-0000.jpg").crop(example["window"])
    assert np.abs(np.asarray(served, float) - np.asarray(expected)).mean() < 4
    hidden = seeded.test_images[0]
    find(404, by="box", like=f"{hidden}_0_0_9_9")
    assert client.get(f"{ROOT}/images/{hidden}/around?window=0_0_9_9").status_code == 404
    assert client.get(f"{ROOT}/images/{image}/around?window=0_0_999_9").status_code == 422
    find(422, by="box", like=f"{image}_900_900_950_950")


def test_bad_searches_are_refused(seeded, find):
    for query in ({"q": "x" * 501}, {"by": "box"}, {"like": "1_2"}, {"least": "nan"}, {"state": 1}):
        find(422, **query)


def test_the_rounds_test_share_is_never_found(api, find):
    names = {hit["image"]["name"] for hit in find(root=api.root, q="ball")["items"]}
    assert names == {"gold.jpg", "agreed.jpg", "two-kites.jpg", "both.jpg"}


def test_before_the_first_round_captions_and_peoples_boxes_are_searched(review, find):
    api = review(trained=False)
    page = find(root=api.root, q="crate", label=api.toys.labels["crate"], state="gold")
    assert ids(page) == [api.toys.images["gold"]]
    like = "_".join(str(int(part)) for part in (api.toys.images["both"], *MIDDLE))
    for query in ({"by": "description", "q": "a kite"}, {"by": "box", "like": like}):
        assert "first round" in find(409, root=api.root, **query)["detail"]
