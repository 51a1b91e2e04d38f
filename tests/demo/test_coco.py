"""Every download here is from a mock of COCO's host on loopback."""

import errno
import io
import json
import random
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image
from pycocotools.coco import COCO

from capsight.core.errors import InputError, StorageError
from capsight.demo.coco import fetch_sample
from capsight.demo.download import DownloadError

ARCHIVE = "/annotations/annotations_trainval2017.zip"
NAMES = [f"{number:012}.jpg" for number in range(100, 112)]


def archive(names=NAMES):
    images = [
        {"id": key, "file_name": name, "width": 64, "height": 48} for key, name in enumerate(names)
    ]
    keys = range(len(names))
    boxes = [
        {"id": key, "image_id": key, "category_id": 18, "bbox": [key, 2.5, 20, 30], "iscrowd": 0}
        for key in keys
    ]
    captions = [{"id": key, "image_id": key, "caption": f"Dog {key}."} for key in keys]
    categories = [{"id": 1, "name": "person"}, {"id": 18, "name": "dog"}]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as opened:
        for kind, document in (
            ("instances", {"images": images, "annotations": boxes, "categories": categories}),
            ("captions", {"images": images, "annotations": captions}),
        ):
            entry = zipfile.ZipInfo(f"annotations/{kind}_val2017.json")
            opened.writestr(entry, json.dumps(document), zipfile.ZIP_DEFLATED)
        opened.writestr(zipfile.ZipInfo("../outside.json"), random.Random(0).randbytes(50_000))
    return content.getvalue()


def photograph(shade):
    content = io.BytesIO()
    Image.new("RGB", (64, 48), (shade, 0, 0)).save(content, "JPEG")
    return content.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        asked = self.headers.get("Range")
        host.requests.append((self.path, asked))
        start = int(asked[6:-1]) if asked and host.ranges else 0
        content = host.files.get(self.path)
        if host.failures:
            return self.send_error(host.failures.pop())
        if content is None or start >= len(content):
            return self.send_error(404 if content is None else 416)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        if host.declares_length:
            self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        return self.wfile.write(content[start : host.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def _direct_and_quick(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("capsight.demo.download.PAUSES", (0, 0))


@pytest.fixture
def host():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(32)
        server.files = {f"/val2017/{name}": photograph(20 * n) for n, name in enumerate(NAMES)}
        server.files[ARCHIVE] = archive()
        server.requests, server.failures = [], []
        server.cut_at, server.ranges, server.declares_length = None, True, True
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def fetch(host, tmp_path):
    def run(**options):
        defaults = {"gold": 3, "unboxed": 5, "test": 2}
        address = f"http://127.0.0.1:{host.server_port}/"
        return fetch_sample(tmp_path / "sample", **{"base_url": address, **defaults, **options})

    return run


def test_the_slice_keeps_each_image_with_its_own_caption_and_box(host, fetch, tmp_path):
    sample = fetch()
    seen = []
    for (folder, captions_file, boxes_file), counts in (
        (sample.train, (8, 3)),
        (sample.test, (2, 2)),
    ):
        captions, boxes = COCO(captions_file), COCO(boxes_file)
        assert (len(captions.anns), len(boxes.anns)) == counts
        assert len(list(folder.iterdir())) == counts[0]
        for row in captions.anns.values():
            name = captions.imgs[row["image_id"]]["file_name"]
            assert row["caption"] == f"Dog {NAMES.index(name)}."
            assert (folder / name).read_bytes() == host.files[f"/val2017/{name}"]
            seen.append(name)
        for row in boxes.anns.values():
            assert row["bbox"] == [
                NAMES.index(boxes.imgs[row["image_id"]]["file_name"]),
                2.5,
                20,
                30,
            ]
            assert boxes.cats[row["category_id"]]["name"] == "dog"
    assert len(set(seen)) == 10
    assert len(COCO(sample.truth).anns) == 5
    assert not [*tmp_path.rglob("outside.json"), *tmp_path.rglob("*.zip*")]


def test_a_repeat_fetches_only_what_is_missing(host, fetch):
    lost = min(fetch().train[0].iterdir())
    lost.unlink()
    host.requests.clear()
    fetch()
    assert host.requests == [(f"/val2017/{lost.name}", None)]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_off_download_resumes(host, fetch, ranges):
    host.cut_at, host.ranges = 20_000, ranges
    with pytest.raises(DownloadError, match=r"cut off.*again"):
        fetch()
    host.cut_at = None
    host.requests.clear()
    assert len(list(fetch().train[0].iterdir())) == 8
    assert [asked for path, asked in host.requests if path == ARCHIVE] == ["bytes=20000-"]


def test_an_interruption_among_the_images_fetches_none_twice(host, fetch):
    def stop(stage, done, total):
        if "photographs" in stage and done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch(progress=stop)
    fetch()
    assert len(host.requests) == len(set(host.requests)) == 11


def test_a_busy_server_is_asked_again(host, fetch):
    host.failures = [503, 429]
    assert len(list(fetch().test[0].iterdir())) == 2


def test_a_missing_file_is_named(host, fetch):
    del host.files[ARCHIVE]
    with pytest.raises(DownloadError, match=r"trainval2017\.zip answered 404"):
        fetch()


def test_offline_points_to_the_drawn_demo(fetch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match=r"Cannot reach.*without `--coco`"):
            fetch(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("path", [ARCHIVE, f"/val2017/{NAMES[0]}"])
def test_a_sign_in_page_is_never_kept(host, fetch, path, tmp_path):
    good, host.files[path] = host.files[path], b"<html>Sign in to this network</html>"
    with pytest.raises(DownloadError, match="sign-in page"):
        fetch(unboxed=7)
    assert not any(b"<html>" in file.read_bytes() for file in tmp_path.rglob("*.*"))
    host.files[path] = good
    assert len(list(fetch(unboxed=7).train[0].iterdir())) == 10


@pytest.mark.parametrize("declares_length", [True, False])
@pytest.mark.parametrize("limit", ["ARCHIVE_LIMIT", "MEMBER_LIMIT", "IMAGE_LIMIT"])
def test_files_past_a_limit_are_refused(host, fetch, monkeypatch, tmp_path, limit, declares_length):
    host.declares_length = declares_length
    monkeypatch.setattr(f"capsight.demo.coco.{limit}", 200)
    with pytest.raises(DownloadError, match="expected file"):
        fetch()
    assert not [*tmp_path.rglob("*.jpg*"), *tmp_path.rglob("*.zip*")]


@pytest.mark.parametrize("name", ["../../../out.jpg", "..\\out.jpg", "/out.jpg", "1.jpg?x"])
def test_a_name_that_is_not_cocos_is_never_fetched_or_written(host, fetch, tmp_path, name):
    host.files[ARCHIVE] = archive([*NAMES, name])
    with pytest.raises(InputError, match="not the name of a COCO image"):
        fetch()
    assert host.requests == [(ARCHIVE, None)]
    assert not list(tmp_path.rglob("*.jpg"))


def test_a_full_disk_is_named_and_the_archive_is_not_fetched_again(host, fetch, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        with pytest.raises(StorageError, match="is full"):
            fetch()
    fetch()
    asked = [asked for path, asked in host.requests if path == ARCHIVE]
    assert asked == [None, f"bytes={len(host.files[ARCHIVE])}-"]


def test_asking_for_more_than_there_is(fetch):
    with pytest.raises(InputError, match="12 captioned images, not 25"):
        fetch(gold=18)
