import os
import subprocess
import sys
from functools import partial

import httpx
import pytest

from capsight.core.errors import ConflictError
from capsight.core.words import Split
from capsight.demo import coco, scenes
from capsight.services.importing import import_paths
from capsight.services.info import project_info
from capsight.services.projects import find_project
from capsight.services.sample import prepare_sample
from tests.demo.test_coco import host  # noqa: F401 (a fixture)


def test_demo_trains_once_and_serves(home, tiny, monkeypatch):
    small = partial(scenes.draw_sample, gold=8, unboxed=5, test=5)
    monkeypatch.setattr("capsight.services.sample.draw_sample", small)
    assert not prepare_sample(home).trained
    with home.db.write() as session:
        find_project(session, "demo").settings = {**tiny, "effort": 0.02}
    script = (
        "import functools, capsight.services.sample as s, capsight.cli.main as m;"
        "s.draw_sample = functools.partial(s.draw_sample, gold=8, unboxed=5, test=5); m.main()"
    )
    command = [sys.executable, "-c", script, "demo", "--no-browser", "--port", "0"]
    environment = {**os.environ, "CAPSIGHT_HOME": str(home.path)}
    for _ in range(2):
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
            try:
                link = next(line.strip() for line in demo.stdout if line.startswith("http"))
                with httpx.Client(trust_env=False, timeout=30) as client:
                    landing = client.get(link).next_request.url
                    summary = client.get(landing.join("/api/projects/demo")).json()
            finally:
                demo.terminate()
        assert (landing.params["project"], summary["round"]["number"]) == ("demo", 1)


def test_the_coco_sample_comes_from_the_named_mirror(home, host, monkeypatch):  # noqa: F811
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("CAPSIGHT_COCO_URL", f"http://127.0.0.1:{host.server_port}")
    small = partial(coco.fetch_sample, gold=4, unboxed=3, test=2)
    monkeypatch.setattr("capsight.services.sample.fetch_sample", small)
    info = project_info(home, prepare_sample(home, coco=True).project)
    assert (info.images, info.captions, info.gold_images) == (9, 9, 6)


def test_the_sample_never_mixes_with_a_users_project(home, world):
    import_paths(home, "demo", world[0][Split.TEST])
    with pytest.raises(ConflictError, match="--home"):
        prepare_sample(home)
