import hashlib
import io

import numpy as np
import PIL.Image
import pytest

from capsight.core.errors import InputError
from capsight.formats import images
from capsight.formats.images import find_images, inspect_image, read_image, upright_copy
from tests.samples import folder_of, picture, save

UPRIGHT = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: np.rot90,
}


@pytest.mark.parametrize("suffix", ["png", "tif", "jpg", "webp"])
@pytest.mark.parametrize("orientation", UPRIGHT)
def test_every_view_of_a_rotated_file_is_upright(tmp_path, orientation, suffix):
    path = save(tmp_path / f"a.{suffix}", picture(0), orientation)
    expected = UPRIGHT[orientation](np.asarray(picture(0), dtype=int))
    facts, copy = inspect_image(path), PIL.Image.open(io.BytesIO(upright_copy(path)))
    assert (facts.height, facts.width, facts.orientation) == (*expected.shape[:2], orientation)
    assert copy.getexif().get(0x0112, 1) == 1
    for image in (read_image(path), copy):
        assert np.abs(np.asarray(image) - expected).mean() < 6


@pytest.mark.parametrize(
    ("mode", "value", "suffix", "seen"),
    [
        ("1", 1, "png", (255, 255, 255)),
        ("L", 90, "png", (90, 90, 90)),
        ("LA", (0, 0), "png", (255, 255, 255)),
        ("P", (200, 10, 30), "gif", (200, 10, 30)),
        ("RGBA", (0, 0, 255, 51), "png", (204, 204, 255)),
        ("CMYK", (0, 255, 255, 0), "jpg", (255, 0, 0)),
        ("I;16", 257 * 100, "png", (100, 100, 100)),
        ("I;16", 257 * 100, "pgm", (100, 100, 100)),
        ("F", 0.2, "tif", (51, 51, 51)),
    ],
)
def test_pixel_formats_look_as_in_a_viewer(tmp_path, mode, value, suffix, seen):
    PIL.Image.new(mode, (8, 8), value).save(path := tmp_path / f"a.{suffix}")
    assert read_image(path).getpixel((3, 3)) == pytest.approx(seen, abs=2)


def test_a_transparent_palette_entry_is_white(tmp_path):
    PIL.Image.new("P", (8, 8), (9, 9, 9)).save(tmp_path / "a.png", transparency=0)
    assert read_image(tmp_path / "a.png").getpixel((0, 0)) == (255, 255, 255)


def test_a_broken_colour_profile_is_ignored(tmp_path):
    picture(0).save(tmp_path / "a.png", icc_profile=b"not a profile")
    assert read_image(tmp_path / "a.png").tobytes() == picture(0).tobytes()


def test_a_camera_s_mpo_gives_its_first_picture(tmp_path):
    path = tmp_path / "a.JPG"
    picture(0).save(path, "MPO", save_all=True, append_images=[picture(1)])
    assert np.abs(np.asarray(read_image(path), dtype=int) - picture(0)).mean() < 6
    assert inspect_image(path).digest == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_draft_keeps_both_sides_long_enough(tmp_path):
    path = save(tmp_path / "a.jpg", picture(0, (1600, 800)), orientation=6)
    assert read_image(path, at_least=150).size == (200, 400)
    assert (inspect_image(path).width, inspect_image(path).height) == (800, 1600)


@pytest.mark.parametrize("read", [read_image, inspect_image])
def test_bad_files_are_named_with_a_remedy(tmp_path, read, monkeypatch):
    whole = save(tmp_path / "whole.jpg", picture(0, (800, 800)))
    (tmp_path / "half.jpg").write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (tmp_path / "page.jpg").write_text("<html>Not found</html>")
    causes = {"half.jpg": "cut off", "page.jpg": "not an image", "gone.jpg": "missing"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            read(tmp_path / name)
    monkeypatch.setattr(images, "MAX_PIXELS", 1000)
    monkeypatch.setattr(PIL.Image, "MAX_IMAGE_PIXELS", None)  # So that it is restored.
    with pytest.raises(InputError, match="more than 1,000 pixels"):
        read(whole)


def test_finding_skips_clutter_and_survives_a_circle_of_links(tmp_path):
    wanted = ["B.JPG", "a.v2.png", "deep/er/é.jpeg"]
    folder = folder_of(tmp_path / ".cache", *wanted, "._B.JPG", ".git/x.png", "x/__MACOSX/y.jpg")
    (folder / "notes.txt").touch()
    (folder / "deep" / "up").symlink_to(folder)
    assert find_images(folder) == [folder / name for name in wanted]
    assert find_images(folder / "notes.txt") == [folder / "notes.txt"]
    with pytest.raises(InputError, match="does not exist"):
        find_images(folder / "nowhere")
