import json
from contextlib import closing

import numpy as np
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from capsight.core.errors import ConflictError, InputError
from capsight.core.words import Split
from capsight.formats.images import read_image
from capsight.services.exporting import export_coco
from capsight.services.home import Home
from capsight.services.importing import import_paths
from tests.samples import (
    box_document,
    box_file,
    caption_file,
    decide,
    folder_of,
    picture,
    save,
    stored_boxes,
    stored_captions,
    stored_images,
    write_json,
)

CAT = ("cat", [1, 2, 10, 20])


def boxes_in(path):
    coco = COCO(path)
    return {
        image["file_name"]: [
            (coco.cats[a["category_id"]]["name"], a["bbox"]) for a in coco.imgToAnns[n]
        ]
        for n, image in coco.imgs.items()
    }


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("[!.]*") if p.is_file()}


@pytest.fixture
def photos(home, tmp_path):
    """Boxed, checked and empty, checked for cats only, and never boxed."""
    folder = folder_of(tmp_path / "photos", "a.jpg", "b.jpg", "c.jpg", "d.jpg")
    box_file(folder / "all.json", {"a.jpg": [CAT], "b.jpg": []})
    box_file(folder / "cats.json", {"c.jpg": [CAT]}, labels=("cat",))
    caption_file(folder / "captions.json", {"a.jpg": ["a cat"], "d.jpg": ["a wall"]})
    import_paths(home, "p", [folder], labels=["cat", "dog", "bird"])
    return folder


def test_only_complete_images_go_out_by_default(home, photos, tmp_path):
    report = export_coco(home, "p", out := tmp_path / "out")
    assert boxes_in(out / "boxes-train.json") == {"train/a.jpg": [CAT], "train/b.jpg": []}
    assert (report.left_out_partly_boxed, report.left_out_never_boxed) == (1, 1)
    assert (report.labels, report.unused_labels, report.captions) == (["cat", "dog"], ["bird"], 1)
    assert (out / "train" / "a.jpg").read_bytes() == (photos / "a.jpg").read_bytes()


def test_fewer_labels_make_more_images_complete(home, photos, tmp_path):
    assert export_coco(home, "p", tmp_path / "out", labels=["Cat"]).images == 3
    with pytest.raises(InputError, match="no image that is complete"):
        export_coco(home, "p", tmp_path / "out", labels=["bird"])
    with pytest.raises(InputError, match="labels are: cat, dog, bird"):
        export_coco(home, "p", tmp_path / "out", labels=["cow"])


def test_incomplete_images_are_marked_and_never_pass_for_empty(home, photos, tmp_path):
    report = export_coco(home, "p", out := tmp_path / "out", incomplete=True)
    listed = json.loads((out / "boxes-train.json").read_text())["images"]
    marks = {image["file_name"]: image.get("not_exhaustive_category_ids") for image in listed}
    assert marks == {"train/a.jpg": None, "train/b.jpg": None, "train/c.jpg": [2]}
    assert (report.images, report.captions) == (4, 2)


def test_decisions_are_applied(home, photos, tmp_path):
    box = (1, 2, 11, 22)
    decide(home, photos / "a.jpg", "relabel", before=("cat", box), after=("dog", box))
    decide(home, photos / "b.jpg", "present", labels=["dog"])
    decide(home, photos / "c.jpg", "complete", labels=["dog"])
    export_coco(home, "p", tmp_path / "out")
    expected = {"train/a.jpg": [("dog", CAT[1])], "train/c.jpg": [CAT]}
    assert boxes_in(tmp_path / "out" / "boxes-train.json") == expected


def test_a_rotated_image_goes_out_upright(home, tmp_path):
    source = save(tmp_path / "in" / "a.jpg", picture(0, (60, 80)), orientation=6)
    import_paths(home, "p", [source, box_file(tmp_path / "boxes.json", {"a.jpg": [CAT]})])
    export_coco(home, "p", tmp_path / "out")
    as_stored = np.asarray(PIL.Image.open(tmp_path / "out" / "train" / "a.jpg"), dtype=int)
    assert np.abs(as_stored - read_image(source)).mean() < 2


def test_the_folder_s_other_files_survive(home, photos, tmp_path):
    out = folder_of(tmp_path / "out", "train/a.jpg", "mine.png")
    theirs = contents(out)
    export_coco(home, "p", out)
    first = contents(out)
    export_coco(home, "p", out)
    assert theirs.items() <= first.items() == contents(out).items()
    assert list(boxes_in(out / "boxes-train.json")) == ["train/a-2.jpg", "train/b.jpg"]

    (out / "boxes-train.json").write_text("edited")
    with pytest.raises(ConflictError, match=r"boxes-train\.json is in the way"):
        export_coco(home, "p", out)
    assert (out / "boxes-train.json").read_text() == "edited"


def test_exporting_again_leaves_no_stale_box_file(home, photos, tmp_path):
    export_coco(home, "p", out := tmp_path / "out")
    import_paths(home, "p", [photos], split=Split.TEST)
    export_coco(home, "p", out)
    assert sorted(p.name for p in out.glob("*.json")) == ["boxes-test.json", "captions-test.json"]


def test_a_changed_or_missing_image_stops_the_export(home, photos, tmp_path):
    save(photos / "a.jpg", picture("edited"))
    with pytest.raises(InputError, match=r"a\.jpg changed"):
        export_coco(home, "p", tmp_path / "out")
    (photos / "a.jpg").unlink()
    with pytest.raises(InputError, match="capsight relink"):
        export_coco(home, "p", tmp_path / "out")


LABELS = ("cat", "Cat", "naïve, 猫")
bboxes = st.lists(st.floats(1.5, 45), min_size=4, max_size=4).map(lambda b: [*b[:3], b[3] / 3])
scenes = st.dictionaries(
    st.sampled_from(["x/1.jpg", "y/1.jpg", "y/1-2.jpg", "z/1.JPG", "é 1.png"]),
    st.tuples(
        st.lists(st.tuples(st.sampled_from(LABELS), bboxes), max_size=3),
        st.lists(st.text(max_size=8), max_size=2),
    ),
    min_size=1,
)


@settings(max_examples=20)
@given(scenes=scenes)
def test_import_export_import_is_exact(tmp_path_factory, scenes):
    root = tmp_path_factory.mktemp("trip")
    document = box_document({name: boxes for name, (boxes, _) in scenes.items()}, LABELS)
    for annotation in document["annotations"][::2]:
        annotation["iscrowd"] = 1
    write_json(folder_of(root / "in", *scenes) / "boxes.json", document)
    caption_file(
        root / "in" / "captions.json", {name: texts for name, (_, texts) in scenes.items()}
    )

    def by_content(project):
        boxes, captions = stored_boxes(home, project), stored_captions(home, project)
        images = stored_images(home, project).items()
        return {image.digest: (boxes[path], captions.get(path)) for path, image in images}

    with closing((home := Home(root / "home")).db):
        import_paths(home, "first", [root / "in"])
        export_coco(home, "first", root / "out")
        import_paths(home, "second", [root / "out"])
        assert by_content("second") == by_content("first")
        assert len(by_content("first")) == len(scenes)
    crowds = [a["iscrowd"] for a in COCO(root / "out" / "boxes-train.json").anns.values()]
    assert sorted(crowds) == sorted(a.get("iscrowd", 0) for a in document["annotations"])


def test_an_export_inside_an_imported_folder_does_not_double_it(home, photos):
    export_coco(home, "p", photos / "out")
    report = import_paths(home, "p", [photos])
    assert report.images_added == 0
    assert [note.about for note in report.notes] == [[str(photos / "out")]]
