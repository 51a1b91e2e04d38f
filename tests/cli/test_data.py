import json

import pytest
import typer
from typer.testing import CliRunner

from capsight.cli import data
from capsight.core.errors import InputError
from tests.samples import box_file, caption_file, folder_of


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder_of(tmp_path / "photos", "a.jpg", "b.jpg", "c.jpg")
    boxes = {"a.jpg": [("[red]cat", [70, 2, 20, 20])], "b.jpg": []}
    box_file(tmp_path / "boxes.json", boxes, labels=("[red]cat", "dog"))
    caption_file(tmp_path / "captions.json", {"a.jpg": ["a cat", "a pet"]})
    app = typer.Typer()
    for command in (data.import_, data.info, data.export, data.relink, data.remove):
        app.command(command.__name__.rstrip("_"))(command)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False).stdout


def test_json_is_one_object_with_the_right_counts(run):
    assert json.loads(run("import p photos boxes.json captions.json --json"))["images_added"] == 3
    run("import p photos/b.jpg --split test --labels 'bird, fish' --labels cow")
    found = json.loads(run("info p --json"))
    keys = ("images", "captions", "gold_images", "boxes", "rounds")
    assert [found[key] for key in keys] == [3, 2, 2, 1, 0]
    assert found["labels"] == ["[red]cat", "dog", "bird", "fish", "cow"]
    assert found["splits"]["test"]["gold_images"] == 1
    assert json.loads(run("export p --format coco --out out --json"))["files"] == [
        "boxes-train.json",
        "captions-train.json",
        "boxes-test.json",
    ]


def test_each_command_says_what_it_did(run, tmp_path):
    imported = run("import p photos boxes.json")
    assert "boxes.json: 2 images, 1 box\n  Clipped boxes" in imported
    assert "Left out 1 image (0 partly boxed, 1 never boxed)" in run("export p --out out")
    (tmp_path / "photos").rename(tmp_path / "moved")
    shown = run("info p")
    assert "[red]cat (1)" in shown
    assert "capsight relink" in shown
    assert "Relinked 3 images" in run("relink p photos moved")
    assert "Removed 0 images and 1 file" in run("remove p boxes.json")
    assert "Training needs gold images" in run("info p")


def test_a_refused_file_fails_the_command_after_the_rest_is_in(run, tmp_path):
    (tmp_path / "captions.csv").write_text("a.jpg,a cat")
    with pytest.raises(InputError, match=r"captions\.csv is not a kind of file Capsight reads"):
        run("import p photos captions.csv")
    assert json.loads(run("info p --json"))["images"] == 3
