import random
import uuid
from collections import Counter

import pytest
from sqlalchemy import select, update

from capsight.db import tables
from capsight.services.workbench.analysis import ANALYSIS
from capsight.services.workbench.clusters import image_clusters
from tests.seeding_views import (
    add_images,
    add_labels,
    add_round,
    move_to_test,
    remove_images,
    seed_views,
)


class Bench:
    def __init__(self, home, client, **options):
        self.home, self.client, self.world = home, client, seed_views(home, **options)
        self.root = f"/api/projects/{self.world.name}"

    def get(self, path="", **query):
        response = self.client.get(f"{self.root}/workbench{path}", params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def send(self, **edit):
        return self.client.post(f"{self.root}/workbench/edits", json=edit)

    def edit(self, **edit):
        response = self.send(**edit)
        assert response.status_code == 200, response.text
        return response.json()["undo"]

    def lines(self):
        return {line["name"]: line for line in self.get(lines=2000)["lines"]}

    def group(self, name):
        names = {id_: label for label, id_ in self.world.labels.items()}
        return {names[id_] for id_ in self.lines()[name]["label_ids"]}

    def members(self):
        with self.home.db.read() as session:
            project = session.get(tables.Project, self.world.id)
            clusters = image_clusters(self.home, session, project, self.world.round)
        return {cluster.key: cluster.image_ids.tolist() for cluster in clusters}

    def row(self, key):
        return next(row for row in self.get()["rows"] if row["key"] == key)

    def slots(self, key):
        return [(one["image"]["id"], one["pinned"]) for one in self.row(key)["representatives"]]

    def change(self, statement):
        with self.home.db.write() as session:
            session.execute(statement)


@pytest.fixture
def make(home, client):
    return lambda **options: Bench(home, client, **options)


@pytest.fixture
def bench(make):
    return make()


def test_the_overview_shows_the_planted_topics(bench):
    world, shown, members = bench.world, bench.get(), bench.members()
    assert [bench.group(name) for name in ("animal", "fruit", "furniture")] == [
        {"dog", "cat", "horse"},
        {"apple", "banana", "orange"},
        {"chair", "sofa", "bed"},
    ]
    topics = [{world.topic_of[image] for image in ids} for ids in members.values()]
    assert sorted(map(list, topics)) == [[0], [1], [2], [3]]
    for row, [topic] in zip(shown["rows"], topics, strict=True):
        assert row["name"].startswith(["meadow", "street", "kitchen", "bedroom"][topic])
        mismatched = {image for image, _ in world.mismatches} & set(members[row["key"]])
        assert (row["size"], row["mismatch_rate"]) == (30, len(mismatched) / 30)
        ids = {one["image"]["id"] for one in row["representatives"]}
        assert len(ids & set(members[row["key"]])) == 10
    keys = [row["key"] for row in shown["rows"]]
    ends = [keys.index(link["row"]) for link in shown["links"]]
    assert ends == sorted(ends)
    animal = bench.lines()["animal"]
    assert (animal["precision"], animal["ap50"]) == ((95 + 39) / 2, (95 + 67) / 2)
    assert bench.lines()["cat"]["recall"] is None


@pytest.mark.parametrize("room", [4, 9, 99])
def test_links_count_the_images_behind_them(bench, room):
    shown, members = bench.get(lines=room), bench.members()
    lines = {line["key"]: line for line in shown["lines"]}
    assert len(lines) <= room
    assert {link["line"] for link in shown["links"]} == {
        key for key, line in lines.items() if line["kind"] != "expanded"
    }
    for link in shown["links"]:
        line, sides = lines[link["line"]], {"matched": set(), "not_detected": set()}
        sides["not_captioned"] = set()
        for image in members[link["row"]]:
            for label, _, kind in bench.world.objects[image]:
                if label in line["label_ids"]:
                    sides[kind or "matched"].add(image)
        behind = bench.get("/images", node=line["nodes"], row=link["row"], limit=200)
        assert {side: {card["id"] for card in behind[side]} for side in sides} == sides
        assert behind["counts"].items() <= link.items()
        wrong = sides["not_detected"] | sides["not_captioned"]
        assert link["matches"] == len(sides["matched"])
        assert link["rate"] == len(wrong) / len(wrong | sides["matched"])


def test_a_side_is_paged_worst_first(bench):
    asked = {"node": "root", "row": bench.get()["rows"][0]["key"], "side": "not_detected"}
    whole = bench.get("/images", **asked)
    worst = [
        sum(one["severity"] for one in card["mismatches"] if one["kind"] == "not_detected")
        for card in whole["not_detected"]
    ]
    assert worst == sorted(worst, reverse=True)
    assert whole["matched"] == []
    page = bench.get("/images", **asked, offset=2, limit=3)
    assert page["not_detected"] == whole["not_detected"][2:5] != []


def test_the_selected_label_is_shown_with_only_its_boxes(bench):
    cat, animal = bench.world.labels["cat"], bench.lines()["animal"]["key"]
    shown = bench.get(lines=1, label=cat, collapsed=[animal], focus="gone", expanded=["gone"])
    assert cat in [line["label_id"] for line in shown["lines"]]
    cards = [one["image"] for row in shown["rows"] for one in row["representatives"]]
    assert {found["label_id"] for card in cards for found in card["detections"]} == {cat}


def test_importance_decides_what_opens(bench):
    def opened(importance):
        lines = bench.get(lines=6, importance=importance)["lines"]
        return next(line for line in lines if line["kind"] == "label")

    counts = Counter(label for _, label in bench.world.mismatches)
    assert opened("mismatch")["mismatches"] == max(counts.values())
    scored = [line for line in bench.lines().values() if line["label_id"] and line["recall"]]
    worst = max(scored, key=lambda line: 1 / line["precision"] + 1 / line["recall"])
    assert opened("correctness")["name"] == worst["name"]


def test_decisions_removals_and_labels_show_without_a_round(bench):
    world = bench.world

    def open_mismatches():
        return sum(line["mismatches"] for line in bench.lines().values() if line["label_id"])

    assert open_mismatches() == len(world.mismatches)
    image, label = next(pair for pair, kind in world.mismatches.items() if kind == "not_detected")
    decision = {"key": uuid.uuid4().hex, "image_id": image, "kind": "absent", "label_ids": [label]}
    assert bench.client.post(f"{bench.root}/decisions", json=decision).status_code == 200
    assert open_mismatches() == len(world.mismatches) - 1

    gone, thinned, *_ = (key for key, ids in bench.members().items() if image not in ids)
    removed, hidden = bench.members()[gone], [id_ for id_, _ in bench.slots(thinned)]
    remove_images(bench.home, world, removed)
    move_to_test(bench.home, world, hidden)
    left = [pair for pair in world.mismatches if pair[0] not in removed + hidden]
    assert open_mismatches() == len(left) - 1
    assert sorted(row["size"] for row in bench.get()["rows"]) == [20, 30, 30]
    assert len({id_ for id_, _ in bench.slots(thinned)} - set(hidden)) == 10

    precision = bench.lines()["dog"]["precision"]
    bench.change(update(tables.Label).filter_by(name="dog").values(name="hound"))
    add_labels(bench.home, world, ["zebra"])
    assert bench.lines()["hound"]["precision"] == precision
    assert bench.lines()["zebra"].items() >= {"untrained": True, "depth": 0}.items()


def test_edits_outlast_rounds_that_cluster_otherwise(bench):
    world, lines = bench.world, bench.lines()
    bench.edit(kind="rename_node", key=lines["animal"]["key"], name=" <b>Pets</b>\n")
    bench.edit(kind="move", key=lines["chair"]["key"], parent=lines["animal"]["key"])
    bench.edit(kind="move", key=lines["fruit"]["key"], parent=lines["furniture"]["key"])
    (named, before), (other, ids), *_ = bench.members().items()
    bench.edit(kind="rename_row", key=named, name="Mine")
    bench.edit(kind="pin", key=other, slot=3, image_id=ids[-1])

    add_labels(bench.home, world, ["sheep", "bicycle", "peach", "table"])
    add_images(bench.home, world, 40)
    add_round(bench.home, world)
    assert bench.group("<b>Pets</b>") == {"dog", "cat", "horse", "chair", "sheep"}
    assert bench.row(named)["size"] == 40

    # Every label and image now has other neighbours.
    world.topics, world.topic_of = 3, {image: image // 2 % 3 for image in world.topic_of}
    for _ in range(2):
        add_images(bench.home, world, 30)
        add_round(bench.home, world)
        new = {"sheep", "bicycle", "peach", "table"}
        assert bench.group("<b>Pets</b>") - new == {"dog", "cat", "horse", "chair"}
        parents = {line["key"]: line["parent"] for line in bench.lines().values()}
        assert parents[lines["fruit"]["key"]] == lines["furniture"]["key"]
        assert bench.row(named).items() >= {"name": "Mine", "renamed": True}.items()
        assert set(before) <= set(bench.members()[named])
        assert bench.slots(other)[3] == (ids[-1], True)
    with bench.home.db.read() as session:
        for table in (tables.TreeNode, tables.RowName, tables.Pin):
            assert all(row.author_id and row.changed_at for row in session.scalars(select(table)))


def test_edits_are_found_again_without_a_warm_start(bench):
    key, ids = next(iter(bench.members().items()))
    bench.edit(kind="rename_row", key=key, name="Mine")
    bench.edit(kind="rename_node", key=bench.lines()["animal"]["key"], name="Pets")
    (bench.home.path / bench.world.round.folder / ANALYSIS).write_bytes(b"damaged")
    assert bench.client.get(f"{bench.root}/workbench").status_code == 503
    add_images(bench.home, bench.world, 8)
    add_round(bench.home, bench.world)
    [row] = [row for row in bench.get()["rows"] if row["name"] == "Mine"]
    assert row["key"] != key
    assert set(ids) < set(bench.members()[row["key"]])
    assert bench.group("Pets") == {"dog", "cat", "horse"}
    bench.edit(kind="rename_row", key=row["key"], name=" \u202e")
    assert not bench.row(row["key"])["renamed"]


def test_any_edits_are_undone_by_their_reverses_and_redone(make):
    bench, chance = make(labels=30, topics=3, images=45), random.Random(0)

    def random_edit():
        lines = bench.get(lines=99)["lines"]
        groups = [line["key"] for line in lines if line["label_id"] is None]
        row, ids = next(iter(bench.members().items()))
        name, image = chance.choice(["A", "B", None]), chance.choice([*ids[:3], None])
        node, parent = chance.choice(lines)["key"], chance.choice([*groups, "root"])
        return chance.choice(
            [
                {"kind": "rename_node", "key": chance.choice(groups), "name": name},
                {"kind": "rename_row", "key": row, "name": name},
                *[{"kind": "move", "key": node, "parent": parent}] * 2,
                *[{"kind": "pin", "key": row, "slot": chance.randrange(3), "image_id": image}] * 2,
            ]
        )

    for topics in (4, 3):
        states, reverses = [bench.get(lines=99)], []
        for _ in range(10):
            if (response := bench.send(**random_edit())).status_code == 200:
                reverses.append(response.json()["undo"])
                states.append(bench.get(lines=99))
        assert states[0] != states[-1]
        redos = []
        for reverse, state in zip(reverses[::-1], states[-2::-1], strict=True):
            redos.append(bench.edit(**reverse))
            assert bench.get(lines=99) == state
        for redo in redos[::-1]:
            bench.edit(**redo)
        assert bench.get(lines=99) == states[-1]
        bench.world.topics = topics
        add_round(bench.home, bench.world)


def test_a_pin_replaces_one_image_and_an_emptied_group_can_be_refilled(bench):
    key, ids = next(iter(bench.members().items()))
    before, lines = bench.slots(key), bench.lines()
    chosen = next(image for image in ids if (image, False) not in before)
    bench.edit(kind="pin", key=key, slot=2, image_id=chosen)
    assert bench.slots(key) == [*before[:2], (chosen, True), *before[3:]]

    moves = [{"key": lines[name]["key"], "parent": "root"} for name in ("dog", "cat", "horse")]
    reverses = [bench.edit(kind="move", **move) for move in moves]
    assert len(bench.lines()) == len(lines) - 1
    for reverse in reverses:
        bench.edit(**reverse)
    assert list(bench.lines().items()) == list(lines.items())


def test_bad_edits_are_refused_and_change_nothing(bench):
    before, lines, (row, other, *_) = bench.get(), bench.lines(), bench.members()
    animal, dog, cat = (lines[name]["key"] for name in ("animal", "dog", "cat"))
    for status, edit in [
        (422, {"kind": "move", "key": animal, "parent": animal}),
        (422, {"kind": "move", "key": "root", "parent": animal}),
        (422, {"kind": "move", "key": dog, "parent": cat}),
        (404, {"kind": "move", "key": "lost", "parent": animal}),
        (422, {"kind": "rename_node", "key": dog, "name": "hound"}),
        (422, {"kind": "rename_row", "key": row, "name": "x" * 201}),
        (422, {"kind": "rename_row", "key": row, "name": "a\0b"}),
        (404, {"kind": "rename_row", "key": "r0", "name": "x"}),
        (422, {"kind": "pin", "key": row, "slot": 10, "image_id": None}),
        (422, {"kind": "pin", "key": row, "slot": 0, "image_id": bench.members()[other][0]}),
        (422, {"kind": "pin", "key": row, "slot": 0, "image_id": bench.world.test_images[0]}),
    ]:
        assert bench.send(**edit).status_code == status, edit
    assert bench.get() == before


def test_before_the_first_round_it_is_empty(make):
    bench = make(images=3, trained=False)
    assert bench.get().items() >= {"round": None, "lines": [], "rows": [], "links": []}.items()
    assert "first round" in bench.send(kind="move", key="l1", parent="root").json()["detail"]


def test_without_captions_the_detections_group_and_name(make):
    bench = make(captions=False)
    shown = bench.get()
    assert not shown["captioned"]
    assert {"dog", "cat", "horse"} in [set(row["name"].split(", ")) for row in shown["rows"]]
    assert {(link["matches"] > 0, link["rate"]) for link in shown["links"]} == {(True, 0)}
    assert {line["precision"] for line in shown["lines"]} == {None}


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"labels": 1, "images": 15}, 1),
        ({"images": 1}, 1),
        ({"images": 1, "labels": 1, "captions": False}, 1),
        ({"identical": True, "images": 300}, 1),
        ({"labels": 1000, "topics": 8, "images": 160}, 8),
    ],
)
def test_odd_projects_are_drawn_round_after_round(make, options, rows):
    bench = make(**options)
    first = bench.get()
    assert len(first["rows"]) == rows
    assert sum(row["size"] for row in first["rows"]) == options["images"]
    assert len(first["lines"]) <= 24
    ends = [line for line in first["lines"] if line["kind"] != "expanded"]
    labels = sorted(label for line in ends for label in line["label_ids"])
    assert labels == sorted(bench.world.labels.values())
    add_round(bench.home, bench.world)
    again = bench.get()
    assert [(row["key"], row["name"]) for row in again["rows"]] == [
        (row["key"], row["name"]) for row in first["rows"]
    ]
    assert again["lines"] == first["lines"]
