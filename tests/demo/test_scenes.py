import json
import re
from collections import Counter

import pytest
from PIL import Image
from pycocotools.coco import COCO

from capsight.core.errors import StorageError
from capsight.demo import cast
from capsight.demo.scenes import draw_sample

SMALL = {"gold": 3, "unboxed": 4, "test": 2}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The default sample. Pixels do not bear on boxes or captions, so plain ones save time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("capsight.demo.scenes.paint", lambda *_: Image.new("RGB", (640, 480)))
        return draw_sample(tmp_path_factory.mktemp("scenes"))


def scenes(captions_file, boxes_file):
    """For each image in `boxes_file`: its captions as one text, and its labels."""
    captions, boxes = COCO(captions_file), COCO(boxes_file)
    text = {
        image["file_name"]: " ".join(row["caption"] for row in captions.imgToAnns[key]).lower()
        for key, image in captions.imgs.items()
    }
    return [
        (
            text[image["file_name"]],
            {boxes.cats[row["category_id"]]["name"] for row in boxes.imgToAnns[key]},
        )
        for key, image in boxes.imgs.items()
    ]


def mentions(text, label):
    figures = [figure for theme in cast.THEMES for figure in theme.cast if figure.label == label]
    nouns = {name.split()[-1] for figure in figures for name in figure.names}
    forms = [f"{noun}(e?s)?|{noun[:-1]}ies" for noun in nouns]
    return bool(re.search(rf"\b({'|'.join(forms)})\b", text))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_only_gold_and_test_images_have_boxes_in_the_sample(sample):
    def names(path):
        return {image["file_name"] for image in json.loads(path.read_bytes())["images"]}

    train, test = (
        {path.name for path in split[0].iterdir()} for split in (sample.train, sample.test)
    )
    gold, unboxed = names(sample.train[2]), names(sample.truth)
    assert (len(gold), len(unboxed), len(test)) == (80, 170, 70)
    assert gold | unboxed == train == names(sample.train[1])
    assert test == names(sample.test[1]) == names(sample.test[2])
    assert not any(sample.truth.is_relative_to(path) for path in sample.train + sample.test)


def test_the_misleading_word_is_planted_outside_gold(sample):
    unboxed = scenes(sample.train[1], sample.truth)
    misled = [labels for text, labels in unboxed if cast.MISLEADING_WORD in text]
    assert cast.MISLED_LABEL in cast.MISLEADING_WORD.split()
    assert 10 <= len(misled) <= 20
    assert not any(cast.MISLED_LABEL in labels for labels in misled)
    assert not any(cast.MISLEADING_WORD in text for text, _ in scenes(*sample.train[1:]))


def test_no_other_word_misleads(sample):
    for text, labels in scenes(sample.train[1], sample.truth):
        honest = text.replace(cast.MISLEADING_WORD, "")
        assert {label for label in cast.LABELS if mentions(honest, label)} <= labels


def test_captions_usually_omit_only_the_omitted_labels(sample):
    everything = scenes(sample.train[1], sample.truth) + scenes(*sample.train[1:])
    for label in cast.LABELS:
        told = [mentions(text, label) for text, labels in everything if label in labels]
        share = sum(told) / len(told)
        assert 0 < share < 0.3 if label in cast.OMITTED_LABELS else share > 0.75, label


def test_every_label_is_in_gold_and_test_and_the_rare_ones_are_rarest(sample):
    gold, test = (
        Counter(label for _, labels in scenes(*split[1:]) for label in labels)
        for split in (sample.train, sample.test)
    )
    assert gold.keys() == test.keys() == set(cast.LABELS)
    assert {label for label, _ in gold.most_common()[-2:]} == set(cast.RARE_LABELS)
    assert min(gold.values()) >= 2


def test_an_interrupted_drawing_resumes_to_the_same_bytes(tmp_path):
    def stop(stage, done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        draw_sample(tmp_path / "resumed", **SMALL, progress=stop)
    assert len(contents(tmp_path / "resumed")) == 4
    draw_sample(tmp_path / "resumed", **SMALL)
    draw_sample(tmp_path / "straight", **SMALL)
    assert contents(tmp_path / "resumed") == contents(tmp_path / "straight")


def test_a_repeat_rewrites_only_a_damaged_file(tmp_path):
    damaged = min(draw_sample(tmp_path, **SMALL).train[0].iterdir())
    before = contents(tmp_path)
    damaged.write_bytes(b"")
    times = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.*") if path != damaged}
    draw_sample(tmp_path, **SMALL)
    assert contents(tmp_path) == before
    assert times == {path: path.stat().st_mtime_ns for path in times}


def test_another_seed_draws_other_scenes_and_leaves_the_first(tmp_path):
    first, second = (draw_sample(tmp_path, **SMALL, seed=seed) for seed in (0, 1))
    pictures = [*contents(first.train[0]).values(), *contents(second.train[0]).values()]
    assert len(set(pictures)) == 14


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(StorageError, match="taken"):
        draw_sample(tmp_path / "taken", **SMALL)
