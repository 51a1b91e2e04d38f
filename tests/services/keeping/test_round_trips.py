import shlex
import shutil
import sqlite3
import stat
import threading
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from filelock import FileLock, Timeout
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, update

from capsight.core.annotations import Act, DecisionKind
from capsight.core.errors import ConflictError, InputError, StorageError
from capsight.core.words import JobState
from capsight.db import copying, tables
from capsight.db.copying import copy_database
from capsight.services import jobs, workforce
from capsight.services.decisions import Submission, decide
from capsight.services.home import Home
from capsight.services.importing import import_paths, relink_folder
from capsight.services.keeping import backing_up, snapshot
from capsight.services.keeping.backing_up import back_up
from capsight.services.keeping.restoring import check_backup, restore
from capsight.services.pictures import picture
from tests.keeping import files_of, rows_of
from tests.people import join
from tests.seeding import Scene, _draw, seed_project, seed_round

AWKWARD = [
    "",
    "\\N",
    "\\.",
    "tab\tline\nreturn\r",
    "'); DROP TABLE images; --",
    "%s :x ?",
    "床 🐈 ß",
]
KINDS = ["sqlite", "postgresql"]


def decision(toys, key, **fields):
    own = {"project_id": toys.id, "image_id": toys.images["both"], "author_id": 1}
    return tables.Decision(**own, key=key, **{"kind": DecisionKind.COMPLETE} | fields)


def plant(home, path, content=b"kept"):
    (home.path / path).parent.mkdir(parents=True, exist_ok=True)
    (home.path / path).write_bytes(content)


def lived_in(home):
    """A home with awkward values, uploads, a round's files and much that is not worth keeping."""
    toys = seed_project(home)
    join(home, "toys", "annotator-1", "annotator")
    (uploads := home.path / "uploads" / "größe 1").mkdir(parents=True)
    _draw(Scene("sent", {}, []), uploads / "sent.jpg")
    import_paths(home, "sent", [uploads])
    with home.db.write() as session:
        session.execute(update(tables.Round).values(folder="rounds/made", report={"x": AWKWARD}))
        session.execute(update(tables.Image).filter_by(id=1).values(file_size=2**40))
        session.add_all(tables.Caption(image_id=1, file_id=1, text=text) for text in AWKWARD)
        moment = datetime(2026, 3, 29, 1, 30, 0, 123456, UTC)
        session.add(decision(toys, "a", after_box=[0.1 + 0.2, 1e-9, 3, 4], created_at=moment))
        session.flush()
        session.add(decision(toys, "b", kind=DecisionKind.UNDO, undoes_id=1))
        session.add(tables.Label(project_id=toys.id, name="dropped"))
        session.flush()
        session.execute(delete(tables.Label).filter_by(name="dropped"))
    for path in ("rounds/made/detector.safetensors", "samples/notes.txt"):
        plant(home, path)
    for path in ("cache/features/a.npy", "rounds/half/x", "uploads/.1.partial", "a.lock"):
        plant(home, path, b"passing")
    return toys


@pytest.mark.parametrize("target", KINDS)
@pytest.mark.parametrize("source", KINDS)
def test_every_row_and_file_comes_back(tmp_path, url_of, monkeypatch, source, target):
    monkeypatch.setattr(copying, "BATCH", 4)
    monkeypatch.setattr(snapshot, "_BATCH", 3)
    home = Home(tmp_path / "old", url_of(source))
    toys = lived_in(home)
    rows = rows_of(home.db)
    with home.db.write() as session:  # A round whose rows are being written.
        half = tables.Round(**rows["rounds"][0] | {"id": 2, "number": 0, "folder": "rounds/half"})
        session.add(half)
        session.flush()
        session.add(tables.RoundImage(**rows["round_images"][0] | {"round_id": 2}))
    (home.path / "elsewhere").symlink_to(toys.folder)
    made = back_up(home, tmp_path / "backup.zip")
    assert [dict(one) for one in made.image_folders] == [
        {"project": "toys", "path": str(toys.folder), "images": 7}
    ]
    assert (made.left_out, made.rounds_without_files) == (["elsewhere"], [])
    assert stat.S_IMODE(Path(made.file).stat().st_mode) == 0o600
    assert check_backup(Path(made.file)).projects == ["sent", "toys"]
    kept = ("rounds/made/detector.safetensors", "samples/notes.txt", "uploads/größe 1/sent.jpg")
    files = {path: files_of(home.path)[path] for path in kept}
    home.db.close()
    shutil.rmtree(home.path)

    url = url_of(target)
    assert restore(Path(made.file), tmp_path / "new", url).missing_folders == []
    new = Home(tmp_path / "new", url)
    rows["folders"][1]["path"] = str(new.path / "uploads" / "größe 1")
    assert rows_of(new.db) == rows
    there = files_of(new.path)
    assert {path: there[path] for path in there if "/" in path and ".lock" not in path} == files
    assert picture(new, "sent", rows["images"][-1]["id"]).startswith(b"\xff\xd8")
    with new.db.write() as session:
        added = [tables.Label(project_id=toys.id, name="new"), decision(toys, "c")]
        session.add_all([*added, tables.Caption(image_id=1, file_id=1, text="new")])
    assert [one.id for one in added] == [5, 3]  # The dropped label had the id 4.
    new.db.close()


def test_any_text_moves_into_postgresql(tmp_path, url_of):
    source, target = Home(tmp_path / "a", ""), Home(tmp_path / "b", url_of("postgresql"))

    @settings(max_examples=5, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.text() | st.just("a\0b"), min_size=3), st.floats())
    def check(texts, number):
        for home in (source, target):
            with home.db.write() as session:
                session.execute(delete(tables.Project))
        with source.db.write() as session:
            for n, text in enumerate(texts):
                session.add(tables.Project(name=f"{n}{text}", settings={"n": [number, text]}))
        copy_database(source.db, target.db)
        plain = [text.replace("\0", "\ufffd") for text in texts]
        finite = number if abs(number) < float("inf") else None
        assert [(row["name"], row["settings"]) for row in rows_of(target.db)["projects"]] == [
            (f"{n}{text}", {"n": [finite, text]}) for n, text in enumerate(plain)
        ]

    check()
    with pytest.raises(ConflictError, match="has projects already"):
        copy_database(source.db, target.db)
    source.db.close()
    target.db.close()


def test_it_is_of_one_moment_whatever_happens_while_results_are_copied(home, tmp_path):
    toys = lived_in(home)
    with home.db.write() as session:
        session.execute(update(tables.Image).values(pixels_changed=True))

    def meanwhile(stage, done, total):
        """Each call comes between two reads. A held lock would make these writes fail."""
        if stage == copying.STAGE and done == 1:
            seed_round(home, toys)
        if stage == copying.STAGE and done == 2:
            late = Submission(
                "late", toys.images["agreed"], Act(DecisionKind.PRESENT, labels=frozenset({1}))
            )
            decide(home, "toys", 1, late)
            with pytest.raises(Timeout):
                FileLock(home.path / "import.lock").acquire(blocking=False)

    made = back_up(home, tmp_path, meanwhile)
    assert made.rounds_without_files == ["made-up"]
    with zipfile.ZipFile(made.file) as archive:
        archive.extractall(tmp_path / "unzipped")
    unzipped = Home(tmp_path / "unzipped" / "home")
    assert rows_of(unzipped.db) == rows_of(home.db)
    assert len(rows_of(unzipped.db)["rounds"]) == 2
    assert [row["pixels_changed"] for row in rows_of(unzipped.db)["images"]][:2] == [True, False]
    unzipped.db.close()


@pytest.mark.parametrize("kind", KINDS)
def test_no_transaction_is_caught_in_half(tmp_path, url_of, kind):
    home = Home(tmp_path / "old", url_of(kind))
    toys, stop, saved = lived_in(home), threading.Event(), []

    def work():
        while not stop.wait(0.01):
            with home.db.write() as session:
                session.add(decision(toys, f"pair {len(saved)}"))
                session.add(tables.Caption(image_id=1, file_id=1, text="pair"))
            saved.append(1)

    worker = threading.Thread(target=work)
    worker.start()
    try:
        while not saved and worker.is_alive():
            stop.wait(0.01)
        before = len(saved)
        made = back_up(home, tmp_path)
    finally:
        stop.set()
        worker.join()
        home.db.close()
    with zipfile.ZipFile(made.file) as archive:
        file = archive.extract("home/capsight.db", tmp_path)
    with closing(sqlite3.connect(file)) as copy:
        [(decisions,)] = copy.execute("SELECT count(*) FROM decisions WHERE key LIKE 'pair%'")
        [(captions,)] = copy.execute("SELECT count(*) FROM captions WHERE text = 'pair'")
        assert copy.execute("PRAGMA foreign_key_check").fetchall() == []
    assert decisions == captions >= before > 0


def test_a_running_job_is_queued_again_and_a_moved_folder_is_named(home, tmp_path):
    toys = seed_project(home)
    with home.db.write() as session:
        session.get(tables.Project, toys.id).settings = {"backbone": str(tmp_path / "gone")}
    job = jobs.start_job(home, "toys")
    jobs.claim(home, "worker")
    workforce.mark_home(home)
    workforce.report(home, "worker", [workforce.Place("gpu")])
    made = back_up(home, tmp_path)
    moved = toys.folder.rename(tmp_path / "moved")
    toys.folder.mkdir()  # A mount point without its disk.

    report = restore(Path(made.file), tmp_path / "new")
    new = Home(tmp_path / "new")
    assert jobs.get_job(new, "toys", job.id).state is JobState.QUEUED
    assert jobs.claim(new, "another").attempt == 1
    assert (workforce.workers(new), workforce.home_fault(new)) == ([], None)
    assert [one.path for one in report.missing_models] == [str(tmp_path / "gone")]
    [missing] = report.missing_folders
    _, verb, project, old, _ = shlex.split(missing.relink)
    assert (verb, relink_folder(new, project, Path(old), moved).images) == ("relink", 7)
    new.db.close()


def test_uploads_behind_a_link_come_into_the_new_home(home, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    (home.path / "uploads").symlink_to(disk)
    lived_in(home)
    made = back_up(home, tmp_path)
    shutil.rmtree(disk)
    assert restore(Path(made.file), tmp_path / "new").missing_folders == []
    assert (tmp_path / "new/uploads/größe 1/sent.jpg").is_file()


def test_a_backup_is_whole_or_absent_and_replaces_nothing(home, tmp_path, monkeypatch):
    (folder := tmp_path / "backups").mkdir()
    with pytest.raises(InputError, match="no project"):
        back_up(home, folder)
    lived_in(home)
    (folder / "old.zip").write_bytes(b"earlier")
    for target, reason in (
        (folder / "old.zip", "exists already"),
        (home.path / "uploads", "inside the home"),
        (folder / "unmounted" / "a.zip", "no folder"),
    ):
        with pytest.raises(InputError, match=reason):
            back_up(home, target)

    def pruned_from_another_machine(stage, done, total):
        if stage.startswith("Writing"):
            with home.db.write() as session:
                session.merge(tables.PrunedRound(round_id=1))

    with pytest.raises(ConflictError, match="pruned during"):
        back_up(home, folder, pruned_from_another_machine)

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backing_up, "add_file", full)
    with pytest.raises(StorageError, match="is full"):
        back_up(home, folder)
    assert [(path.name, path.read_bytes()) for path in folder.iterdir()] == [
        ("old.zip", b"earlier")
    ]
