import hashlib
import os
import time
from datetime import timedelta

import pytest
from safetensors.numpy import save_file
from sqlalchemy import select

from capsight.core.errors import (
    CancelledError,
    ConflictError,
    InputError,
    NotFoundError,
    StorageError,
    disk_full,
)
from capsight.core.progress import silent
from capsight.core.words import Share
from capsight.db import tables
from capsight.learning.descriptors import feature_file
from capsight.services import jobs
from capsight.services.history.detail import round_detail
from capsight.services.history.diagnosis import confused_images, diagnose
from capsight.services.history.examination import needs_examining
from capsight.services.history.listing import list_history, use_round
from capsight.services.home import Home
from capsight.services.keeping import pruning, results
from capsight.services.keeping.contents import in_turn
from capsight.services.keeping.pruning import keep_few_rounds, prune
from capsight.services.training import alone
from capsight.services.words.stored import last_seen, save_words
from tests.keeping import files_of, rows_of
from tests.seeding_rounds import add_round, seed_tested

GONE = hashlib.sha256(b"an image that was removed, or only predicted on").hexdigest()


def trained(home, kites, key="now", **report):
    """A made-up round, with results and with the files that a real one has."""
    made = add_round(home, kites, **report)
    folder = home.path / made.folder
    (folder / "detector.safetensors").write_bytes(b"0" * 1000)
    save_file({}, folder / "vectors.safetensors", {"features_key": key})
    save_words(folder, None, 7)
    with home.db.write() as session:
        place = {"round_id": made.id, "label_id": 1, "x0": 0, "y0": 0, "x1": 9, "y1": 9}
        session.add_all(tables.Detection(**place, image_id=n, confidence=0.5) for n in range(1, 6))
    return made


def plant(path, days=2):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"0" * 100)
    os.utime(path, (time.time() - days * 24 * 3600,) * 2)
    return path


def pruned(home):
    return [one.number for one in list_history(home, "toys") if one.pruned]


@pytest.fixture
def toys(home):
    seed_tested(home)
    return [trained(home, kites) for kites in (2, 4, 6)]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_old_rounds_keep_their_scores_and_nothing_else(tmp_path, url_of, monkeypatch, kind):
    monkeypatch.setattr(results, "_BATCH", 2)
    home = Home(tmp_path / "home", url_of(kind))
    seed_tested(home)
    rounds = [trained(home, kites) for kites in (2, 16, 4, 6, 8, 10)]
    use_round(home, "toys", 3)

    def shown():
        return [
            (
                round_detail(home, "toys", number).model_dump(exclude={"pruned"}),
                diagnose(home, "toys", number, None),
                confused_images(home, "toys", number, None, (1, 1), slice(None)),
            )
            for number in (1, 5)
        ]

    before, rows, files = shown(), rows_of(home.db), files_of(home.path / "rounds")
    assert prune(home).rounds == []
    planned = prune(home, 2, dry_run=True)
    assert (rows_of(home.db), files_of(home.path / "rounds")) == (rows, files)

    assert prune(home, 2) == planned.model_copy(update={"dry_run": False})
    assert [(one.number, one.rows) for one in planned.rounds] == [(1, 6), (4, 6)]
    assert pruned(home) == [1, 4]  # 2 is the best, and 3 is current.
    last_seen.cache_clear()
    assert shown() == before
    assert before[0][2].total == 16
    folder = home.path / rounds[0].folder
    assert (sorted(files_of(folder)), last_seen(folder)) == (
        ["examination.safetensors", "extractor.safetensors"],
        7,
    )
    gone = {rounds[0].id, rounds[3].id}
    for name in ("detections", "round_images"):
        rows[name] = [
            row
            for row in rows[name]
            if row["round_id"] not in gone or row.get("share") == Share.TEST
        ]
    assert rows_of(home.db) | {"pruned_rounds": []} == rows
    with pytest.raises(ConflictError, match="Round 4 was pruned"):
        use_round(home, "toys", 4)
    assert prune(home, 2).rounds == []
    assert trained(home, 3).number == 7
    home.db.close()


def test_the_best_is_one_of_the_newest_test_set(home):
    seed_tested(home)
    trained(home, 16)
    seed_tested(home, stem="more")
    for kites in (9, 2, 3):
        trained(home, kites)
    prune(home, 1)
    assert pruned(home) == [1, 3]


def test_a_stopped_prune_goes_on_and_leaves_no_round_waiting_for_curves(home, toys):
    (home.path / toys[0].folder / "examination.safetensors").unlink()

    def stop(stage, done, total):
        raise CancelledError("A job is waiting.")

    with pytest.raises(CancelledError):
        prune(home, 1, progress=stop)
    assert pruned(home) == [1, 2]
    assert [one.number for one in prune(home).rounds] == [1, 2]
    assert {row["round_id"] for row in rows_of(home.db)["detections"]} == {toys[2].id}
    assert not needs_examining(home, toys[0].folder)
    with pytest.raises(NotFoundError, match="pruned before its curves"):
        diagnose(home, "toys", 1, None)


def test_only_what_nothing_needs_leaves_the_cache(home):
    seed_tested(home)
    trained(home, 1, key="earlier")
    current = trained(home, 2)
    with home.db.read() as session:
        digest = session.scalar(select(tables.Image.digest).limit(1))
    cache = home.cache
    needed = [
        feature_file(cache, "now", digest, 3),
        cache / "features/now/of-a-later-release",
        cache / "thumbnails-160" / digest[:2] / f"{digest}.jpg",
        cache / "grids/1/a.safetensors",
        cache / "crops/model/aa/used.npy",
        cache / "words/a.safetensors",
        home.path / "rounds/my notes/a.txt",
        home.path / "uploads" / f"{GONE}.jpg",
    ]
    spare = {
        "features": [feature_file(cache, "now", GONE, 0), feature_file(cache, "other", digest, 0)],
        "thumbnails": [cache / "thumbnails-160" / GONE[:2] / f"{GONE}.jpg"],
        "checkpoints": [cache / "checkpoints/now/a.safetensors"],
        "grids": [cache / "grids/9/a.safetensors", cache / "grids/1/.a.partial"],
        "attempts": [home.path / "rounds" / GONE[:32] / "detector.safetensors"],
    }
    earlier = plant(feature_file(cache, "earlier", digest, 0))
    for path in [*needed, *(path for paths in spare.values() for path in paths)]:
        plant(path)
    spare["crops"] = [plant(cache / "crops/model/aa/unused.npy", days=40)]
    running = [plant(feature_file(cache, "busy", GONE, view), days=view) for view in (0, 1)]

    before = {path for path in home.path.rglob("*") if path.is_file()}
    planned, report = prune(home, dry_run=True), prune(home)
    assert planned.leftovers == report.leftovers
    assert {kind: one.files for kind, one in report.leftovers.items()} == {
        kind: len(paths) for kind, paths in spare.items()
    }
    assert report.bytes == 800
    assert "too recently" in report.notes[0]
    assert not any(path.exists() for paths in spare.values() for path in paths)
    assert sum(not path.exists() for path in before) == 8
    assert not spare["attempts"][0].parent.exists()

    # A damaged round may have used any features.
    vectors = home.path / current.folder / "vectors.safetensors"
    vectors.rename(vectors.with_name("aside"))
    prune(home, 1)
    assert earlier.exists()
    vectors.with_name("aside").rename(vectors)
    prune(home, grace=timedelta(0))
    assert not any(path.exists() for path in (earlier, *running))
    assert all(path.exists() for path in needed)


@pytest.mark.parametrize("link", ["cache", "cache/features", "cache/features/other", "rounds"])
def test_nothing_is_deleted_through_a_link(home, toys, tmp_path, link):
    plant(feature_file(home.cache, "other", GONE, 0))
    plant(home.path / "rounds" / GONE[:32] / "detector.safetensors")
    shared = (home.path / link).rename(tmp_path / "shared")
    (home.path / link).symlink_to(shared)
    before = files_of(shared)
    prune(home, 1)
    assert files_of(shared) == before != {}


def test_work_in_progress_is_left_alone(home, toys, monkeypatch):
    spare = [plant(feature_file(home.cache, "new", GONE, view)) for view in range(4)]
    with alone(home, 1, "toys"):
        assert len(prune(home, 1).notes) == 2
    job = jobs.start_job(home, "toys")
    assert len(prune(home, 1).notes) == 2
    assert (pruned(home), all(path.exists() for path in spare)) == ([], True)
    jobs.cancel_job(home, "toys", job.id)

    def somebody_presses_update(stage, done, total):
        if not spare[1].exists():
            jobs.start_job(home, "toys")

    monkeypatch.setattr(pruning, "_LOOK_SECONDS", 0)
    assert "at work" in prune(home, progress=somebody_presses_update).notes[0]
    assert [path.exists() for path in spare] == [False, False, True, True]


def test_caches_make_room_on_a_disk_too_full_to_mark_a_round(home, toys, monkeypatch):
    def full(*_, **__):
        raise disk_full(home.path)

    monkeypatch.setattr(pruning, "give_up", full)
    plant(feature_file(home.cache, "other", GONE, 0))
    report = prune(home, 1)
    assert (report.bytes, report.notes) == (
        100,
        ["There was no room to prune the rounds. Prune again."],
    )
    with pytest.raises(StorageError, match="is full"):
        prune(home, 1)


def test_a_database_without_projects_condemns_no_folder(home):
    stranded = plant(home.path / "rounds" / GONE[:32] / "detector.safetensors")
    assert prune(home, 1).bytes == 0
    assert stranded.exists()


def test_the_chore_prunes_only_when_it_is_told_to_and_no_backup_runs(home, toys, monkeypatch):
    assert not keep_few_rounds(home, silent)
    monkeypatch.setenv("CAPSIGHT_KEEP_ROUNDS", "0")
    with pytest.raises(InputError, match="1 or more"):
        keep_few_rounds(home, silent)
    monkeypatch.setenv("CAPSIGHT_KEEP_ROUNDS", "2")
    with in_turn(home.path, silent):
        assert not keep_few_rounds(home, silent)
    assert pruned(home) == []
    assert [keep_few_rounds(home, silent) for _ in range(2)] == [True, False]
    assert pruned(home) == [1]
