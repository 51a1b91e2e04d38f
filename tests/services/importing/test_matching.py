import pytest

from capsight.formats.listing import Notes
from capsight.services.importing.matching import AMBIGUOUS, NOT_IMPORTED, Matcher


@pytest.fixture
def match(tmp_path):
    def run(images, names, file="boxes.json", given=(), linked=(), on_disk=()):
        """The path that each name matched, or why it matched none."""
        for name in (*images, *on_disk):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        matcher = Matcher({n: tmp_path / name for n, name in enumerate(images)}, given)
        notes = Notes()
        matched = matcher.match(tmp_path / file, names, linked, notes)
        why = {name: message for message, about in notes.about.items() for name in about}
        return [images[matched[name]] if name in matched else why[name] for name in names]

    return run


@pytest.mark.parametrize(
    "name",
    [
        "café.v2.JPG",
        "cafe\u0301.v2.jpg",
        "./sub/café.v2.JPG",
        "sub\\café.v2.JPG",
        "C:\\Users\\me\\Pictures\\café.v2.JPG",
        "../elsewhere/café.v2.JPG",
    ],
)
def test_spellings_of_one_name(match, name):
    assert match(["photos/sub/café.v2.JPG"], [name]) == ["photos/sub/café.v2.JPG"]


def test_folders_and_case_tell_names_apart(match):
    images = ["x/a/1.jpg", "x/b/1.jpg", "x/1.jpg", "x/1.JPG"]
    names = ["a/1.jpg", "b\\1.jpg", "1.jpg", "1.JPG"]
    assert match(images, names, file="x/boxes.json") == images


TWINS = ["train/1.jpg", "test/1.jpg"]


def test_a_name_that_fits_two_images_gets_neither(match):
    assert match(TWINS, ["1.jpg"]) == [AMBIGUOUS]


@pytest.mark.parametrize(
    "hint",
    [
        {"given": {1}},
        {"linked": {1}},
        {"file": "test/_annotations.coco.json", "given": {0, 1}},
        {"file": "annotations/instances_test.json", "given": {0, 1}},
    ],
    ids=str,
)
def test_what_settles_a_name(match, hint):
    assert match(TWINS, ["1.jpg"], **hint) == ["test/1.jpg"]


def test_a_file_belongs_to_its_own_data_set(match):
    images = ["one/images/1.jpg", "two/images/1.jpg"]
    assert match(images, ["1.jpg"], file="two/annotations/all.json") == ["two/images/1.jpg"]


def test_a_gap_is_not_filled_from_the_other_folder(match):
    found = match([*TWINS, "train/2.jpg"], ["1.jpg", "2.jpg"], given={1})
    assert found == ["test/1.jpg", NOT_IMPORTED]
    assert match([*TWINS, "train/2.jpg"], ["test/1.jpg", "test/2.jpg"]) == found


@pytest.mark.parametrize(
    ("name", "file"),
    [("test/1.jpg", "a.json"), ("1.jpg", "test/a.json"), ("1.jpg", "boxes-test.json")],
)
def test_a_namesake_does_not_stand_in_for_a_file_that_was_not_imported(match, name, file):
    assert match(["train/1.jpg"], [name], file=file, on_disk=["test/1.jpg"]) == [NOT_IMPORTED]


def test_two_names_never_share_an_image(match):
    assert match(["a/1.jpg"], ["a/1.jpg", "b/1.jpg"]) == ["a/1.jpg", NOT_IMPORTED]
    assert match(["a/1.jpg"], ["c/1.jpg", "b/1.jpg"]) == [AMBIGUOUS, AMBIGUOUS]


def test_thousands_of_frames_with_one_name_find_their_own_videos(tmp_path):
    names = [f"video{number}/img1/000001.jpg" for number in range(3000)]
    matcher = Matcher({n: tmp_path / "frames" / name for n, name in enumerate(names)}, ())
    matched = matcher.match(tmp_path / "boxes.json", names, (), Notes())
    assert matched == {name: n for n, name in enumerate(names)}
