import os

import pytest

from capsight.services import jobs
from capsight_workers.training import run_job
from tests.samples import box_file, caption_file, every_row, folder_of, stored_images


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder_of(tmp_path / "data-private", "secret.jpg")
    folder_of(tmp_path / "data" / "photos", "a.jpg", "b.jpg")
    folder_of(tmp_path / "more", "c.jpg")
    roots = [str(tmp_path / "data"), str(tmp_path / "more"), ""]
    monkeypatch.setenv("CAPSIGHT_IMPORT_ROOTS", os.pathsep.join(roots))
    return tmp_path / "data"


def start(client, *paths, project="new", **fields):
    body = {"project": project, "paths": list(map(str, paths)), **fields}
    return client.post("/api/admin/imports", json=body)


def finish(home, client, started):
    run_job(home, jobs.claim(home, "test"))
    return client.get(f"/api/admin/jobs/{started.json()['job']['id']}").json()


def test_there_are_no_roots_by_default(client, tmp_path, monkeypatch):
    monkeypatch.delenv("CAPSIGHT_IMPORT_ROOTS", raising=False)
    answer = start(client, tmp_path)
    assert (answer.status_code, "CAPSIGHT_IMPORT_ROOTS" in answer.text) == (403, True)


def test_nothing_outside_the_roots_can_be_named(home, client, root):
    private = root.parent / "data-private"
    (root / "door").symlink_to(private)
    before = every_row(home)
    for path in (private, private / "absent", f"{root}/../data-private", root / "door", "~", "\0"):
        assert start(client, root / "photos", path).status_code == 403, path
    assert start(client, root / "absent").status_code == 422
    assert start(client, root, project="../x").status_code == 422
    assert every_row(home) == before


def test_links_and_listed_names_lead_nowhere_else(home, client, root):
    private = root.parent / "data-private"
    (root / "door").symlink_to(private)
    (root / "photos" / "linked.jpg").symlink_to(private / "secret.jpg")
    (root / "linked.json").symlink_to(caption_file(private / "c.json", {"a.jpg": ["Private."]}))
    (root / "other-root").symlink_to(root.parent / "more")
    names = ["photos/a.jpg", "../data-private/secret.jpg", str(private / "secret.jpg")]
    box_file(root / "boxes.json", {name: [("cat", [1, 1, 20, 20])] for name in names})

    done = finish(home, client, start(client, root, split="test"))
    assert (done["job"]["state"], done["report"]["images_added"]) == ("done", 3)
    assert [(file["boxes"], file["captions"]) for file in done["report"]["files"]] == [(1, 0)]
    assert str(done["report"]["notes"]).count("leads out") == 3
    images = stored_images(home, "new")
    assert {path.name for path in images} == {"a.jpg", "b.jpg", "c.jpg"}
    assert {image.split for image in images.values()} == {"test"}


def test_the_job_checks_again_and_tells_members_no_path(home, client, root, visit):
    (root / "door").symlink_to(root / "photos")
    started = start(client, root / "door", project="p")
    (root / "door").unlink()
    (root / "door").symlink_to(root.parent / "data-private")
    failed = finish(home, client, started)
    assert f"{root}/door leads out" in failed["error"]
    assert stored_images(home) == {}
    seen = visit("owner-1").get("/api/projects/p").json()["job"]
    assert (seen["state"], seen["error"][:16]) == ("failed", "…/door leads out")
