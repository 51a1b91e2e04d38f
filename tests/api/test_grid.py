import io
import uuid

import PIL.Image
import pytest

from capsight.services.grid.views import CellState
from capsight.services.labels.editing import merge_labels, remove_label
from tests.seeding import seed_project
from tests.seeding_views import seed_views


class Row:
    """The API for the first row of a made-up project."""

    def __init__(self, client, world):
        self.client, self.world = client, world
        self.root = f"/api/projects/{world.name}"
        self.overview = client.get(f"{self.root}/workbench").json()
        self.path = f"{self.root}/grids/{self.overview['rows'][0]['key']}"

    def get(self, path="", **query):
        response = self.client.get(self.path + path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def states(self, **query):
        level = self.get(**query)
        return dict(zip(level["images"], map(CellState, level["states"]), strict=True))

    def planted(self, image, labels):
        """The states that would be right. Made-up mismatches of one image are equally bad."""
        kinds = [kind for label, _, kind in self.world.objects[image] if label in labels]
        wrong = {CellState[kind.name] for kind in kinds if kind}
        return wrong or {CellState.MATCHED if kinds else CellState.UNRELATED}


@pytest.fixture
def row(home, client):
    return Row(client, seed_views(home))


def test_states_follow_the_label_or_the_node(row):
    whole = row.get()
    assert whole["sizes"] == [row.overview["rows"][0]["size"]] == [len(set(whole["cells"]))]
    assert not set(whole["images"]) & set(row.world.test_images)
    asked = [({}, list(row.world.labels.values()))]
    asked += [({"label": label}, [label]) for label in row.world.labels.values()]
    asked += [({"node": line["key"]}, line["label_ids"]) for line in row.overview["lines"]]
    for query, labels in asked:
        for image, state in row.states(**query).items():
            assert state in row.planted(image, labels), query
    assert row.states(node="gone") == row.states()


def test_a_decision_settles_a_cell_at_once_and_moves_nothing(row):
    before = row.get()
    image, label = next(pair for pair in row.world.mismatches if pair[0] in before["images"])
    assert row.states(label=label)[image] > CellState.SETTLED
    act = {"key": uuid.uuid4().hex, "image_id": image, "kind": "absent", "label_ids": [label]}
    assert row.client.post(f"{row.root}/decisions", json=act).status_code == 200
    after = row.get(label=label)
    index = after["images"].index(image)
    assert (after["states"][index], after["scores"][index]) == (CellState.SETTLED, 0)
    assert (after["key"], after["cells"]) == (before["key"], before["cells"])


def test_states_follow_merged_and_removed_labels(row, home):
    old, heir, gone = sorted({one[0] for i in row.get()["images"] for one in row.world.objects[i]})
    olds, heirs = row.states(label=old), row.states(label=heir)
    merge_labels(home, row.world.name, old, heir)
    merged = row.states(label=heir)
    alone = [image for image in merged if heirs[image] is CellState.UNRELATED]
    assert CellState.MATCHED in {olds[image] for image in alone}
    assert [merged[image] for image in alone] == [olds[image] for image in alone]
    remove_label(home, row.world.name, gone)
    assert row.states() == merged


def test_zooming_goes_level_by_level(row):
    whole, closer = row.get(), row.get(zoom="1.1.3.2_1.0.2.1")
    image_in = dict(zip(whole["cells"], whole["images"], strict=True))
    assert closer["sizes"] == [len(image_in), 6, 2]
    shown = [image for _, image in sorted(zip(closer["cells"], closer["images"], strict=True))]
    assert shown == [image_in[whole["columns"] + column] for column in (2, 3)]


def test_what_is_not_there_is_explained(row, home):
    seed_project(home, trained=False)
    for path, status, words in [
        (f"{row.path}?zoom=1.2.3", 422, "column.row.columns.rows"),
        (f"{row.path}?zoom={'_'.join(['0.0.9.9'] * 33)}", 422, "at most 32"),
        (f"{row.path}?zoom=90.90.1.1", 404, "Zoom out"),
        (f"{row.root}/grids/gone", 404, "row"),
        ("/api/projects/toys/grids/r0", 404, "first round"),
    ]:
        response = row.client.get(path)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), path


def test_cards_have_the_labels_boxes_and_never_a_test_image(row):
    image = row.get()["images"][0]
    label = row.world.objects[image][0][0]
    [card] = row.get("/cards", image=[*row.world.test_images, image], label=label)
    assert [found["label_id"] for found in card["detections"]] == [label]


def test_a_small_thumbnail_keeps_its_aspect_ratio(api):
    url = api.image("both")["thumbnail_url"]
    for address, size in ((f"{url}&small=true", (160, 120)), (url, (480, 360))):
        assert PIL.Image.open(io.BytesIO(api.client.get(address).content)).size == size
