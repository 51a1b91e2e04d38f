import errno
from pathlib import Path

import pytest

from capsight.core.errors import StorageError
from capsight.core.files import write_atomically


def test_it_makes_folders_and_replaces(tmp_path):
    path = tmp_path / "a" / "b" / "file"
    write_atomically(path, b"one")
    write_atomically(path, b"two")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"two"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space"), StorageError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_stops_halfway_leaves_the_old_file(tmp_path, monkeypatch, failure, raised):
    write_atomically(tmp_path / "file", b"old")

    def stop_halfway(path, content):
        with path.open("wb") as file:
            file.write(content[:1])
        raise failure

    monkeypatch.setattr(Path, "write_bytes", stop_halfway)
    with pytest.raises(raised):
        write_atomically(tmp_path / "file", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(StorageError, match="Cannot write to"):
        write_atomically(tmp_path / "taken" / "file", b"")
