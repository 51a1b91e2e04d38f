import json
import shutil
from collections import Counter

import PIL.Image
import pytest
from sqlalchemy import select

from capsight.core.boxes import iou
from capsight.core.errors import CancelledError, ConflictError, InputError, ModelError, StorageError
from capsight.core.words import MismatchKind, Share, Split
from capsight.db.tables import Detection, Image, Label, Mismatch, Round, RoundImage
from capsight.services.evaluating import evaluate
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.overview import list_rounds
from capsight.services.prediction import predict, predict_to_file
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.training import train
from tests import shapes
from tests.samples import box_file, decide

BRIEF = {"effort": 0.02}


def rounds(home):
    with home.db.read() as session:
        return list(session.scalars(select(Round).order_by(Round.number)))


def weights(home, made):
    return (home.path / made.folder / "detector.safetensors").read_bytes()


def test_a_round_learns_and_records_what_it_did(trained_home):
    (made,) = rounds(trained_home)
    assert made.map50 > 85
    assert made.report["scored_crops"] == made.report["crop_budget"] == 20
    assert made.report["silver_boxes"] > 20
    assert {"box", "class", "coarse", "robust"} <= made.report["student"]["losses"].keys()
    assert (made.settings["seed"], made.last_decision_id, made.parent) == (0, 0, None)
    scores = evaluate(trained_home, "shapes")
    assert (scores.map50, scores.test_images, scores.test_boxes) == (made.map50, 12, 24)
    assert scores.extractor.f1 >= scores.extractor.f1_name_matching


def test_mismatches_are_the_planted_ones(trained_home, world):
    with trained_home.db.read() as session:
        query = select(Image.path, Label.name, Mismatch.kind).select_from(Mismatch)
        found = set(session.execute(query.join(Image).join(Label, Label.id == Mismatch.label_id)))
        weighted = select(Image.path).join(Detection).where(Detection.weight.is_not(None))
        silver = set(session.scalars(weighted))
    planted = set()
    for number in range(30, 54):
        name = f"train-{number}.png"
        there, text = dict(world[1][name]), shapes.caption(number, world[1][name])
        for label in shapes.COLOURS:
            if (label in there) != (label in text):
                kind = MismatchKind.NOT_CAPTIONED if label in there else MismatchKind.NOT_DETECTED
                planted.add((name, label, kind))
    assert len(found ^ planted) <= 2 < len(planted)
    assert silver <= {f"train-{number}.png" for number in range(30, 54)}  # no gold, no test


def test_an_interrupted_run_resumes_to_the_very_same_model(tmp_path, tiny, world, monkeypatch):
    monkeypatch.setattr("capsight.learning.fitting.CHECKPOINT_SECONDS", 0)
    homes = [Home(tmp_path / name) for name in ("whole", "broken")]
    for home in homes:
        shapes.import_world(home, world[0])
    settings = {**tiny, "effort": 0.03}
    whole = train(homes[0], "shapes", settings)

    stops = {"Computing features": 100, "Training the teacher": 6, "Training with silver boxes": 3}
    for place, count in stops.items():

        def stop(stage, done, total, place=place, count=count):
            if stage == place and done >= count:
                raise CancelledError

        with pytest.raises(CancelledError):
            train(homes[1], "shapes", settings, progress=stop)
    assert rounds(homes[1]) == []
    first = {}
    resumed = train(homes[1], "shapes", settings, progress=lambda s, d, t: first.setdefault(s, d))
    assert "Computing features" not in first
    assert first["Training with silver boxes"] == 3
    assert weights(homes[1], resumed) == weights(homes[0], whole)
    other = train(homes[0], "shapes", {"seed": 1}, from_scratch=True)
    assert weights(homes[0], other) != weights(homes[0], whole)


def test_an_update_learns_a_new_label_from_decisions(home, tiny, world, tmp_path):
    paths, truth = world
    gold = {f"train-{n:02}.png": truth[f"train-{n:02}.png"] for n in range(30)}
    two = {name: [box for box in boxes if box[0] != "leaf"] for name, boxes in gold.items()}
    boxes = box_file(tmp_path / "two.json", two, labels=["ball", "crate"], size=shapes.SIZE)
    import_paths(home, "p", [paths[Split.TRAIN][0], boxes])
    first = train(home, "p", {**tiny, "silver": False})
    import_paths(home, "p", [paths[Split.TRAIN][0]], labels=["leaf"])
    leafy = [name for name in truth if name >= "train-30" and "leaf" in dict(truth[name])]
    for name in leafy:
        x, y, width, height = dict(truth[name])["leaf"]
        box = ("leaf", (x, y, x + width, y + height))
        last = decide(home, paths[Split.TRAIN][0] / name, "add", after=box)

    second = train(home, "p", {"effort": 1})
    assert (second.parent, second.last_decision_id) == (1, last)
    assert second.scores["test_images"] == first.scores["test_images"] > 0
    hits = Counter()
    for image in predict(home, "p", [paths[Split.TEST][0]], min_confidence=0.3).images:
        for label, (x, y, width, height) in truth[image.file_name]:
            found = [box.box for box in image.boxes if box.label == label]
            hits[label, iou([x, y, x + width, y + height], found).max(initial=0) > 0.5] += 1
    assert all(hits[label, True] > 2 * hits[label, False] for label in shapes.COLOURS), hits


def test_without_captions_it_trains_on_silver_boxes_alone(home, tiny, world):
    shapes.import_world(home, {split: paths[:2] for split, paths in world[0].items()})
    made = train(home, "shapes", {**tiny, "text_model": "no/such-model", "start": "fresh"})
    assert made.map50 > 85
    assert made.report["silver_boxes"] > 20
    assert made.scores["extractor"] is None
    with home.db.read() as session:
        assert session.scalar(select(Mismatch)) is None


def test_settings_are_kept_but_seed_and_captions_are_not(trained_home):
    train(trained_home, "shapes", {**BRIEF, "alpha1": "0.3", "seed": 5, "captions": False})
    settings = train(trained_home, "shapes").settings
    assert (settings["alpha1"], settings["seed"], settings["captions"]) == (0.3, 0, True)


def test_a_trained_image_that_becomes_a_test_image_is_not_scored(trained_home, world):
    with trained_home.db.read() as session:
        trained = select(Image.path).join(RoundImage).where(RoundImage.share == Share.TRAIN)
        name = session.scalars(trained.order_by(Image.path)).first()
    import_paths(trained_home, "shapes", [world[0][Split.TRAIN][0] / name], split=Split.TEST)
    scores = evaluate(trained_home, "shapes")
    assert (scores.left_out, scores.test_images) == (1, 12)
    assert scores.map50 == pytest.approx(rounds(trained_home)[0].map50, abs=0.01)
    made = train(trained_home, "shapes", BRIEF)
    assert (made.parent, made.scores["test_images"]) == (None, 13)
    train(trained_home, "shapes")
    changes = [one.change for one in list_rounds(trained_home, "shapes")]
    assert [change is None for change in changes] == [True, True, False]  # Only like with like.


@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda whole: bytes(len(whole))])
def test_damaging_or_deleting_the_cache_loses_nothing(trained_home, world, damage):
    before = predict(trained_home, "shapes", [world[0][Split.TEST][0]])
    for file in trained_home.cache.rglob("*.*"):
        file.write_bytes(damage(file.read_bytes()))
    assert predict(trained_home, "shapes", [world[0][Split.TEST][0]]) == before
    assert train(trained_home, "shapes", BRIEF).parent == 1
    shutil.rmtree(trained_home.cache)
    assert train(trained_home, "shapes").parent == 2


def test_predictions_skip_a_bad_image_and_overwrite_only_predictions(trained_home, tmp_path):
    shapes.draw(tmp_path / "in" / "a" / "same.png", 1)
    shapes.draw(tmp_path / "in" / "b" / "same.png", 2)
    (tmp_path / "in" / "bad.jpg").write_text("no picture")
    out = tmp_path / "out.json"
    for _ in range(2):
        made = predict_to_file(trained_home, "shapes", [tmp_path / "in"], out)
    listed = json.loads(out.read_text())
    assert [image["file_name"] for image in listed["images"]] == ["a/same.png", "b/same.png"]
    assert "bad.jpg" in made.skipped[0]
    out.write_text('{"mine": 1}')
    with pytest.raises(InputError, match="Choose another name"):
        predict_to_file(trained_home, "shapes", [tmp_path / "in"], out)
    assert out.read_text() == '{"mine": 1}'


def test_one_training_at_a_time(trained_home):
    def again(stage, done, total):
        train(trained_home, "shapes")

    with pytest.raises(ConflictError, match="being trained already"):
        train(trained_home, "shapes", progress=again)


def test_no_gold_images(home, tiny, world):
    import_paths(home, "shapes", world[0][Split.TRAIN][:1])
    with pytest.raises(InputError, match=r"no gold images.*Import a COCO box file"):
        train(home, "shapes", tiny)
    with pytest.raises(InputError, match="no round yet"):
        evaluate(home, "shapes")


def test_changed_and_missing_images(home, tiny, tmp_path):
    paths, _ = shapes.write_world(tmp_path / "own", gold=4, unboxed=0, test=1)
    shapes.import_world(home, paths, "p")
    changed, resaved, deleted, last = sorted(paths[Split.TRAIN][0].iterdir())
    decide(home, deleted, "absent", labels=["ball"])
    shapes.draw(changed, "another")
    PIL.Image.open(resaved).save(resaved, compress_level=1)
    with pytest.raises(InputError, match=r"train-00\.png has changed"):
        train(home, "p", tiny)

    import_paths(home, "p", paths[Split.TRAIN])
    deleted.unlink()
    missing, stale = train(home, "p", {**tiny, **BRIEF}).report["notes"]
    assert missing.endswith(f"missing: 1, such as {deleted}.")
    assert stale.endswith(f"changed: 1, such as {changed}.")
    assert [i.path for i in take_snapshot(home, "p").items if not i.said.boxes] == [changed]
    resaved.unlink()
    last.unlink()
    with pytest.raises(InputError, match=r"3 of the project's images are missing.*relink"):
        train(home, "p")


def test_a_project_that_starts_small_gets_a_score_as_it_grows(home, tiny, world, tmp_path):
    (images, boxes, _), truth = world[0][Split.TRAIN], world[1]
    one = {"train-00.png": truth["train-00.png"]}
    few = box_file(tmp_path / "one.json", one, labels=list(shapes.COLOURS), size=shapes.SIZE)
    import_paths(home, "p", [images, few])
    assert train(home, "p", {**tiny, **BRIEF}).map50 is None
    import_paths(home, "p", [boxes])
    made = train(home, "p")
    assert (made.parent, made.map50 is None) == (None, False)
    assert "enough gold images" in made.report["notes"][0]
    assert train(home, "p").parent == 2


def test_a_model_that_cannot_be_had(home, tiny, world, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    shapes.import_world(home, world[0])
    with pytest.raises(ModelError, match=r'Cannot download the model "no/such".*connection'):
        train(home, "shapes", {**tiny, "backbone": "no/such"})
    with pytest.raises(ModelError, match=r"Cannot load the model.*weights\.$"):
        train(home, "shapes", {**tiny, "backbone": tiny["text_model"], "captions": False})


def test_too_little_disk(home, tiny, world, monkeypatch):
    shapes.import_world(home, world[0])
    usage = shutil.disk_usage(home.path)._replace(free=10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(StorageError, match=r"need \d MB.*Free some space"):
        train(home, "shapes", {**tiny, "captions": False})


def test_processors_with_bfloat16(home, tiny, world, monkeypatch):
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": True})
    shapes.import_world(home, world[0])
    made = train(home, "shapes", {**tiny, "effort": 0.1, "silver_threshold": 0.05})
    assert (made.map50 > 30, made.report["scored_crops"]) == (True, 20)
