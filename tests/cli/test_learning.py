import json
import subprocess
import sys

import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from capsight.cli.main import main
from capsight.core.words import Split


@pytest.fixture
def capsight(trained_home, capsys, monkeypatch):
    def run(*arguments):
        words = ["capsight", *map(str, arguments), "--home", str(trained_home.path)]
        monkeypatch.setattr(sys, "argv", words)
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_train_and_evaluate(capsight):
    code, out, err = capsight("train", "shapes", "--alpha2", 0, "--set", "effort=0.02", "--json")
    trained = json.loads(out)
    assert (code, trained["round"], trained["settings"]["alpha2"]) == (0, 2, 0)
    assert "Updating the detector" in err
    scores = json.loads(capsight("evaluate", "shapes", "--json")[1])
    assert scores["map50"] == trained["map50"]
    assert scores["extractor"]["per_label"]["ball"]["recall"] > 50
    assert f"mAP50 {scores['map50']:.1f}" in capsight("evaluate", "shapes")[1]


def test_pycocotools_scores_the_predictions_as_evaluate_does(capsight, world, tmp_path):
    images, boxes, _ = world[0][Split.TEST]
    assert capsight("predict", "shapes", images, "--out", tmp_path / "out.json")[0] == 0
    scores = json.loads(capsight("evaluate", "shapes", "--json")[1])
    truth, found = COCO(boxes), COCO(tmp_path / "out.json")
    assert [i["file_name"] for i in found.imgs.values()] == sorted(p.name for p in images.iterdir())
    for box in truth.dataset["annotations"]:  # The predictions number everything from 1.
        box.update(id=box["id"] + 1, iscrowd=0, area=box["bbox"][2] * box["bbox"][3])
    for box in found.dataset["annotations"]:
        box.update(image_id=box["image_id"] - 1, category_id=box["category_id"] - 1)
    truth.createIndex()
    found.createIndex()
    evaluation = COCOeval(truth, found, "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert 100 * evaluation.stats[:2] == pytest.approx([scores["map"], scores["map50"]], abs=0.3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "shaeps"], "The projects are: shapes"),
        (["train", "shapes", "--alpha1", "-1"], 'alpha1 cannot be "-1.0"'),
        (["train", "shapes", "--alpha1", "nan"], 'alpha1 cannot be "nan"'),
        (["train", "shapes", "--set", "colour=red"], 'no setting "colour"'),
        (["train", "shapes", "--set", "fresh"], "NAME=VALUE"),
        (["train", "shapes", "--preset", "best"], "should be 'fast'"),
        (["predict", "shapes", "/no/such", "--out", "/no/out.json"], "/no/such does not exist"),
    ],
)
def test_a_mistake_gets_one_message(capsight, arguments, message):
    code, out, err = capsight(*arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_help_and_stored_scores_load_no_torch(trained_home):
    for arguments in (["--help"], ["evaluate", "shapes", "--home", trained_home.path]):
        command = [sys.executable, "-X", "importtime", "-m", "capsight", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert " torch\n" not in done.stderr
