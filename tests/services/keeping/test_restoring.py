"""What a restore refuses, and what it leaves when it is refused or stopped."""

import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsight.core.errors import CapsightError, ConflictError, InputError, StorageError
from capsight.db.copying import STAGE
from capsight.db.schema import revisions
from capsight.services.home import Home
from capsight.services.keeping.backing_up import back_up
from capsight.services.keeping.restoring import check_backup, restore
from tests.keeping import files_of, rows_of, write_format_1
from tests.people import join
from tests.seeding import seed_project

KILLED = """
import os, sys
from pathlib import Path
from capsight.services.keeping.restoring import restore

rename = Path.rename
Path.rename = lambda old, new: (rename(old, new), os._exit(9))
restore(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
"""


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("backed-up") / "home", "")
    seed_project(home)
    for name in ("uploads", "samples"):
        (home.path / name).mkdir()
        (home.path / name / "a.txt").write_text(name)
    made = back_up(home, home.path.parent)
    home.db.close()
    return Path(made.file)


@pytest.fixture(scope="module")
def database(backup):
    with zipfile.ZipFile(backup) as archive:
        return {"capsight.db": archive.read("home/capsight.db")}


def test_no_changed_or_missing_byte_goes_unnoticed(backup, tmp_path):
    whole, file, truth = backup.read_bytes(), tmp_path / "harmed.zip", check_backup(backup)

    @given(st.integers(0, len(whole) - 1), st.integers(1, 255))
    def check(back, change):
        at = len(whole) - 1 - back
        file.write_bytes(whole[:at])
        with pytest.raises(InputError, match="damaged, cut off"):
            check_backup(file)
        file.write_bytes(whole[:at] + bytes([whole[at] ^ change]) + whole[at + 1 :])
        try:
            summary = check_backup(file)
        except InputError:
            return
        with zipfile.ZipFile(file) as harmed, zipfile.ZipFile(backup) as good:  # A spare byte.
            assert summary == truth
            assert all(harmed.read(name) == good.read(name) for name in good.namelist())

    check()


def wrong_sum(path):
    return [{"path": path, "size": 1, "sha256": "0" * 64, "modified_ns": 0}]


@pytest.mark.parametrize(
    ("files", "changes", "reason"),
    [
        ({}, {"format": 2, "files": "of another shape"}, "A newer Capsight"),
        ({}, {"revision": "9999"}, "A newer Capsight"),
        ({}, {"kind": "other"}, "not a Capsight backup"),
        ({}, {"files": []}, "list of files"),
        ({}, {"files": wrong_sum("capsight.db")}, "does not match its checksum"),
        ({}, {"files": [{**wrong_sum("capsight.db")[0], "size": 10**18}]}, "MB free"),
        ({"capsight.db": b"no database" * 100}, {}, "not a Capsight database"),
        ({"../../../out": b""}, {}, "manifest is wrong at files.1.path"),
        ({"/out": b""}, {}, "manifest is wrong"),
        ({"uploads/..\\..\\out": b""}, {}, "manifest is wrong"),
        ({}, {"linked": {"..": "/"}}, "manifest is wrong"),
        ({"postgresql.id": b"1"}, {}, "which no backup does"),
    ],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(database, tmp_path, files, changes, reason):
    changes = {"revision": revisions()[-1]} | changes
    file = write_format_1(tmp_path / "bad.zip", database | files, **changes)
    with pytest.raises(CapsightError, match=reason):
        restore(file, tmp_path / "new")
    assert list(tmp_path.iterdir()) == [file]


def test_a_round_outside_the_home_is_refused(database, tmp_path):
    (tmp_path / "copy.db").write_bytes(database["capsight.db"])
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy, copy:
        copy.execute("UPDATE rounds SET folder = '../other'")
    files = {"capsight.db": (tmp_path / "copy.db").read_bytes()}
    with pytest.raises(InputError, match="outside the home"):
        restore(write_format_1(tmp_path / "bad.zip", files), tmp_path / "new")


def test_nothing_is_overwritten(backup, tmp_path, url_of):
    (folder := tmp_path / "documents").mkdir()
    (folder / "letter.txt").write_text("mine")
    with pytest.raises(ConflictError, match=r"it holds letter\.txt"):
        restore(backup, folder)
    assert [path.name for path in folder.iterdir()] == ["letter.txt"]

    url = url_of("postgresql")
    for name, own in (("sqlite", ""), ("postgresql", url)):
        used = Home(tmp_path / name, own)
        join(used, None, "owner", None)
        before = rows_of(used.db)
        with pytest.raises(ConflictError, match="There are accounts"):
            restore(backup, used.path, own)
        assert rows_of(used.db) == before
        used.db.close()
    with pytest.raises(ConflictError, match="There are accounts"):
        restore(backup, tmp_path / "new", url)
    for other in ("", url_of("postgresql")):  # That would cut the home off from its database.
        with pytest.raises(StorageError, match="The home"):
            restore(backup, tmp_path / "postgresql", other)
    Home(tmp_path / "postgresql", url).db.close()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_stopped_or_killed_restore_can_be_run_again(backup, tmp_path, url_of, kind):
    new, url = tmp_path / "new", url_of(kind)

    def interrupt(stage, done, total):
        if stage == STAGE and done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(backup, new, url, interrupt)
    assert set(files_of(new)) <= {"postgresql.id", "locks/keeping.lock"}

    killed = subprocess.run([sys.executable, "-c", KILLED, backup, new, url], timeout=300)
    assert killed.returncode == 9
    assert (new / "uploads").exists() != (new / "samples").exists()

    restore(backup, new, url)
    home = Home(new, url)
    assert len(rows_of(home.db)["images"]) == 7
    assert [(new / name / "a.txt").read_text() for name in ("uploads", "samples")] == [
        *("uploads", "samples")
    ]
    assert not (new / ".restoring").exists()
    home.db.close()
