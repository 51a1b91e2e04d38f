"""A sample of photographs: a slice of COCO val2017 (Lin et al., 2014)."""

import hashlib
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx

from capsight.core.errors import InputError, writing_to
from capsight.core.files import write_atomically
from capsight.core.progress import Progress, silent, tracked
from capsight.demo.download import MEGABYTE, download
from capsight.demo.sample import Sample, write_annotations
from capsight.formats.coco import ListedImage, read_coco
from capsight.formats.images import read_image

COCO_URL = "https://s3.amazonaws.com/images.cocodataset.org"
"""The bucket behind images.cocodataset.org, whose own name has no valid certificate."""
ARCHIVE = "annotations_trainval2017.zip"
BOXES, CAPTIONS = "instances_val2017.json", "captions_val2017.json"

ARCHIVE_LIMIT = 400 * MEGABYTE
"""The real archive has 253 MB."""
MEMBER_LIMIT = 100 * MEGABYTE
IMAGE_LIMIT = 10 * MEGABYTE
_CONNECTIONS = 8


def fetch_sample(
    folder: Path,
    *,
    base_url: str = COCO_URL,
    gold: int = 250,
    unboxed: int = 750,
    test: int = 200,
    progress: Progress = silent,
) -> Sample:
    """Download a fixed slice under `folder`. A repeat fetches only what is missing."""
    base_url = base_url.rstrip("/")
    sample = Sample.under(folder / f"coco-{gold}-{unboxed}-{test}")
    with httpx.Client(timeout=20, follow_redirects=True) as client:
        _fetch_annotations(client, base_url, folder, progress)
        images, labels = _read_annotations(folder)
        wanted = test + gold + unboxed
        if len(images) < wanted:
            raise InputError(
                f"COCO val2017 has {len(images):,} captioned images, not {wanted:,}. Ask for fewer."
            )
        targets = [
            (sample.test if number < test else sample.train)[0] / image.file_name
            for number, image in enumerate(images[:wanted])
        ]
        _fetch_images(client, base_url, targets, progress)
    train = images[test:wanted]
    write_annotations(sample, labels, train[:gold], train[gold:], images[:test])
    return sample


def _fetch_annotations(
    client: httpx.Client, base_url: str, folder: Path, progress: Progress
) -> None:
    """Keep the two files that are needed, and not the large archive."""

    def unpack(archive: Path) -> None:
        for name in (BOXES, CAPTIONS):
            write_atomically(folder / name, _member(archive, f"annotations/{name}"))

    # Not under its own name, which a user's copy in `folder` may have.
    address, target = f"{base_url}/annotations/{ARCHIVE}", folder / f"{ARCHIVE}.tmp"
    with writing_to(folder):
        target.unlink(missing_ok=True)
        if (folder / BOXES).exists() and (folder / CAPTIONS).exists():
            return
        download(client, address, target, limit=ARCHIVE_LIMIT, check=unpack, progress=progress)
        target.unlink()


def _member(archive: Path, name: str) -> bytes:
    try:
        with zipfile.ZipFile(archive) as opened, opened.open(name) as member:
            content = member.read(MEMBER_LIMIT + 1)
    except Exception as error:  # zipfile raises errors of many types on damaged files.
        raise InputError(f"Cannot unpack {name}: {error}") from error
    if len(content) > MEMBER_LIMIT:
        raise InputError(f"{name} is over {MEMBER_LIMIT:,} bytes.")
    return content


def _read_annotations(folder: Path) -> tuple[list[ListedImage], list[str]]:
    """The captioned images, shuffled in the same way everywhere, and the labels."""
    remedy = f"Delete {folder / BOXES} and run the command again, to download it afresh."
    try:
        boxes, captions = read_coco(folder / BOXES), read_coco(folder / CAPTIONS)
    except InputError as error:
        raise InputError(f"COCO's annotations in {folder} are damaged. {remedy}") from error
    told = {image.file_name: image.captions for image in captions.images}
    images = []
    for image in boxes.images:
        # The name becomes part of a path and of an address.
        if not re.fullmatch(r"[0-9]{12}\.jpg", image.file_name):
            raise InputError(f"{image.file_name[:80]!r} is not the name of a COCO image. {remedy}")
        if told.get(image.file_name):
            images.append(replace(image, captions=told[image.file_name]))
    images.sort(key=lambda image: hashlib.sha256(image.file_name.encode()).digest())
    return images, list(boxes.labels)


def _fetch_images(
    client: httpx.Client, base_url: str, targets: list[Path], progress: Progress
) -> None:
    def fetch(target: Path) -> None:
        address = f"{base_url}/val2017/{target.name}"
        download(client, address, target, limit=IMAGE_LIMIT, check=read_image)

    pool = ThreadPoolExecutor(_CONNECTIONS)
    try:
        jobs = [pool.submit(fetch, target) for target in targets]
        for job in tracked(jobs, "Downloading photographs", progress):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)
