import json
import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from capsight.core.errors import InputError
from capsight.formats.coco import (
    ListedBox,
    ListedImage,
    encode_boxes,
    encode_captions,
    encode_detections,
    read_coco,
    reader,
)
from capsight.formats.listing import UnknownFormatError
from tests.samples import box_document, write_json

CAT = ListedBox("cat", (1, 2, 11, 22))


def one_cat():
    return box_document({"a.jpg": [("cat", [1, 2, 10, 20])], "b.jpg": []})


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("coco") / "file.json"
    return lambda document: read_coco(write_json(path, document))


def test_an_unused_category_is_a_label_and_an_unboxed_image_is_listed(read):
    listing = read(one_cat())
    assert listing.labels == ["cat", "dog"]
    assert [(i.file_name, i.boxes) for i in listing.images] == [("a.jpg", [CAT]), ("b.jpg", [])]


@pytest.mark.parametrize(("declared", "used"), [(0, "0"), ("7", 7.0), ("img-é", "img-é")])
def test_ids_are_opaque(read, declared, used):
    document = one_cat()
    document["images"][0]["id"] = document["categories"][0]["id"] = declared
    document["annotations"][0] |= {"image_id": used, "category_id": used}
    assert read(document).images[0].boxes == [CAT]


@pytest.mark.parametrize("parent", ["pets", "cat"])
def test_roboflow_s_parent_is_no_label(read, parent):
    document = one_cat()
    for category in document["categories"]:
        category["supercategory"] = parent
    document["categories"].insert(0, {"id": 9, "name": parent, "supercategory": "none"})
    assert read(document).labels == ["cat", "dog"]


def test_an_unused_category_that_heads_its_own_group_is_a_label(read):
    document = one_cat()
    document["categories"].append({"id": 9, "name": "person", "supercategory": "person"})
    assert read(document).labels == ["cat", "dog", "person"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"iscrowd": True}, ListedBox("cat", CAT.box, crowd=True)),
        ({"iscrowd": "0", "score": 1.0, "segmentation": "broken"}, CAT),
        ({"bbox": ["1", "2", "10.0", "2e1"], "score": None}, CAT),
        ({"bbox": [], "segmentation": [[1, 2, 11, 2, 5, 22]]}, CAT),
    ],
)
def test_other_writers_habits(read, fields, expected):
    document = one_cat()
    document["annotations"][0] |= fields
    assert read(document).images[0].boxes == [expected]


@pytest.mark.parametrize("bbox", [[math.nan, 0, 5, 5], [0, 0, math.inf, 5], [1, 2, 3], None])
def test_a_broken_box_is_counted_and_leaves_its_label_unfinished(read, bbox):
    listing = read(box_document({"a.jpg": [("cat", [1, 2, 10, 20]), ("dog", bbox)]}))
    assert (listing.images[0].boxes, listing.images[0].unfinished) == ([CAT], {"dog"})
    assert list(listing.notes.about.values()) == [["a.jpg"]]


def test_a_caption_file_looks_for_no_label_even_with_categories(read):
    document = one_cat() | {"annotations": [{"image_id": 0, "caption": " =1+1, <b>é</b>\n"}]}
    listing = read(document)
    assert (listing.labels, listing.images[0].captions) == ([], ["=1+1, <b>é</b>"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a.json").write_text(json.dumps(one_cat(), indent=1), encoding, newline="\r\n")
    assert read_coco(tmp_path / "a.json").images[0].boxes == [CAT]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"images": [\n{"id": 1,}', "not valid JSON.*line 2"),
        (b"", "not valid JSON"),
        ('{"caption": "café"}'.encode("cp1252"), "not in UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"images": 3, "annotations": []}', "must be a list"),
        (b'{"images": [{"id": 1}], "annotations": []}', "entry 1 of `images` has no `file_name`"),
        (b'[{"image_id": 1, "bbox": [0, 0, 1, 1], "score": 0.9}]', "scored detections"),
        (encode_detections([ListedImage("a.jpg", 9, 9)], ["cat"]), "scored detections"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json.*{cause}"):
        read_coco(tmp_path / "bad.json")


def test_files_that_would_give_wrong_gold_are_refused(read):
    scored, shared = one_cat(), one_cat()
    scored["annotations"][0]["score"] = 80
    shared["images"][1]["id"] = 0
    for cause, document in {
        "scored detections": scored,
        "share the id 0": shared,
        "fraction": box_document({"a.jpg": [("cat", [0.1, 0.2, 0.5, 0.5])]}),
        "two corners": box_document({"a.jpg": [("cat", [x, 30, 78, 58]) for x in (30, 40, 50)]}),
    }.items():
        with pytest.raises(InputError, match=cause):
            read(document)


def test_a_list_of_images_or_panoptic_masks_is_no_box_file(read):
    listing = {key: rows for key, rows in one_cat().items() if key != "annotations"}
    for document in (listing, listing | {"annotations": [{"image_id": 0, "segments_info": []}]}):
        with pytest.raises(UnknownFormatError):
            read(document)


def test_a_huge_file_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="Split it"):
        read(one_cat())


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
)
places = [
    *(("images", key) for key in ("id", "file_name", "width", "not_exhaustive_category_ids")),
    *(("categories", key) for key in ("id", "name", "supercategory")),
    *(("annotations", key) for key in ("image_id", "bbox", "caption", "score", "segmentation")),
]


@settings(max_examples=200)
@given(changes=st.lists(st.tuples(st.sampled_from(places), values), max_size=3))
def test_any_value_anywhere_gives_sound_boxes_or_a_message(read, changes):
    document = one_cat()
    for (table, key), value in changes:
        document[table][0][key] = value
    with suppress(InputError):
        listing = read(document)
        for box in (box for image in listing.images for box in image.boxes):
            assert box.label in listing.labels
            assert all(map(math.isfinite, box.box))


def test_pycocotools_reads_what_is_written(tmp_path):
    found = ListedBox("猫", tuple(np.float32([1, 2, 11, 22])), score=np.float32(0.5))
    images = [ListedImage("a.jpg", 80, 60), ListedImage("é.jpg", 80, 60, [found], ["a cat"])]
    (tmp_path / "boxes.json").write_bytes(encode_detections(images, ["dog", "猫"]))
    (tmp_path / "captions.json").write_bytes(encode_captions(images))
    boxes, captions = COCO(tmp_path / "boxes.json"), COCO(tmp_path / "captions.json")
    (box,) = boxes.loadAnns(boxes.getAnnIds(imgIds=2, catIds=boxes.getCatIds(["猫"])))
    assert (box["id"], box["bbox"], box["area"], box["score"]) == (1, [1, 2, 10, 20], 200, 0.5)
    assert boxes.imgs[2]["file_name"] == "é.jpg"
    assert captions.imgToAnns[2][0]["caption"] == "a cat"


def test_unfinished_labels_survive_a_file(read):
    image = ListedImage("a.jpg", 80, 60, [CAT], [], frozenset(["dog"]))
    assert read(json.loads(encode_boxes([image], ["cat", "dog"]))).images == [image]


def test_what_cannot_be_seen_makes_no_new_label_or_caption(read):
    document = one_cat()
    document["categories"][0]["name"] = "\x1b[32mtabby\xa0cat\x1b[0m\0"
    document["annotations"].append({"image_id": 0, "caption": "un\xa0cafe\u0301 \ud83d"})
    listing = read(document)
    assert (listing.labels[0], listing.images[0].captions) == ("tabby cat", ["un café ?"])
