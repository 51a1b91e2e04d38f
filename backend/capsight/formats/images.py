"""Finding image files, and decoding them as a viewer shows them."""

import hashlib
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from capsight.core import duplicates
from capsight.core.errors import InputError

MAX_PIXELS = 250_000_000
"""Above the largest phone cameras (200 million)."""
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF", "JPEG2000", "PPM")
"""The decoders that may see a user's file. JPEG's also reads MPO."""
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif", ".tif", ".tiff", ".bmp"}
    | {".gif", ".jp2", ".ppm", ".pgm"}
)


@dataclass(frozen=True)
class ImageFacts:
    """What is stored about an image file. Width and height are the upright image's."""

    width: int
    height: int
    orientation: int
    digest: str
    fingerprint: bytes
    file_size: int
    modified_ns: int


def read_image(path: Path, at_least: int | None = None) -> Image.Image:
    """The upright image in RGB.

    With `at_least`, a JPEG may come back smaller, which is faster, but with no side below that.
    """
    with _opened(path) as image:
        return _decoded(image, at_least)


def inspect_image(path: Path) -> ImageFacts:
    """Decodes the whole file, since nothing else shows that one was cut off."""
    with _opened(path) as image:
        status = path.stat()  # First, so that a change during the reading shows next time.
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        orientation = int(orientation) if orientation in range(1, 9) else 1
        width, height = image.size
        if orientation >= 5 and image.format != "TIFF":  # Pillow turns a TIFF's size itself.
            width, height = height, width
        side = duplicates.SIDE
        small = _decoded(image, 4 * side).resize((side, side), Image.Resampling.BILINEAR)
        digest = file_digest(path)
    fingerprint = duplicates.fingerprint(np.asarray(small))
    return ImageFacts(
        width, height, orientation, digest, fingerprint, status.st_size, status.st_mtime_ns
    )


def upright_copy(path: Path) -> bytes:
    """The image saved again in its own format, for programs that ignore EXIF rotation."""
    with _opened(path) as image:
        kind = "JPEG" if image.format == "MPO" else image.format
        options = {"quality": 95, "subsampling": 0} if kind == "JPEG" else {"lossless": True}
        content = io.BytesIO()
        _decoded(image, None).save(content, kind, **options)
    return content.getvalue()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_image(path: Path) -> bool:
    """By its suffix, in any letter case."""
    return path.suffix.lower() in SUFFIXES


def find_images(path: Path) -> list[Path]:
    """The image files at any depth under a folder, sorted. A file gives itself."""
    return [file for file in find_files(path) if file == path or is_image(file)]


def find_files(
    path: Path,
    unreadable: Callable[[InputError], None] | None = None,
    allowed: Callable[[Path], bool] = lambda path: True,
) -> list[Path]:
    """Every file under a folder but hidden ones and `__MACOSX`, sorted. A file gives itself.

    A folder that cannot be listed is handed to `unreadable`, or else raises. What is not `allowed`
    is neither entered nor given.
    """

    def refuse(error: OSError) -> None:
        problem = InputError(
            f"Cannot open {error.filename}: {error.strerror}. Check the path and its permissions."
        )
        if unreadable is None or error.filename == str(path):
            raise problem from error
        unreadable(problem)

    if os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises without permission)
        return [path]
    if not os.path.lexists(path):
        raise InputError(f"{path} does not exist. Check the path.")
    found: list[Path] = []
    visited: set[Path] = set()
    for folder, folders, files in os.walk(path, onerror=refuse, followlinks=True):
        if (real := Path(folder).resolve()) in visited:  # Links can lead in a circle.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        folders[:] = [name for name in folders if allowed(Path(folder, name))]
        found += filter(allowed, (Path(folder, name) for name in files if name[0] != "."))
    return sorted(file for file in found if not file.is_fifo())


@contextmanager
def reading_image(path: Path) -> Iterator[None]:
    """Turn a failure to read or decode `path` into an `InputError`."""
    try:
        yield
    except Image.DecompressionBombError as error:
        raise InputError(
            f"{path} has more than {MAX_PIXELS:,} pixels. Scale it down, or cut it into tiles."
        ) from error
    except FileNotFoundError as error:
        raise InputError(
            f"{path} is missing. Put it back; if its folder moved, run `capsight relink`."
        ) from error
    except PermissionError as error:
        raise InputError(f"Cannot open {path}. Check its permissions.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{path} is not an image that Capsight reads. Save it as JPEG or PNG."
        ) from error
    except Exception as error:  # Decoders raise errors of many types on damaged files.
        raise InputError(
            f"{path} is damaged or cut off: {error}. Replace it with a good copy."
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    with reading_image(path), Image.open(path, formats=FORMATS) as image:
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        yield image


def _decoded(image: Image.Image, at_least: int | None) -> Image.Image:
    if at_least:
        image.draft(None, (at_least, at_least))
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = max(1.0 if image.mode == "F" else 65535.0, float(values.max()))
        image = Image.fromarray((values.clip(0) * (255 / white)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if profile and image.mode in ("RGB", "CMYK"):
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a broken profile too.
            source, screen = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, source, screen, outputMode="RGB") or image
    image = image if image.mode == "RGB" else image.convert("RGB")
    image.info.clear()  # Otherwise a saved copy would carry the original's profile or location.
    return image
