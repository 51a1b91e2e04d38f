"""Unpacking the stored home of a release. `make_home.py` says how one is made."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

PLACE = "/PLACE"


def moved(name, content, old, new):
    """The file with its paths changed. A safetensors file starts with the length of its header."""
    if name.endswith((".sql", ".json")):
        return content.replace(old.encode(), new.encode())
    if not name.endswith(".safetensors"):
        return content
    end = 8 + int.from_bytes(content[:8], "little")
    header = content[8:end].replace(old.encode(), new.encode())
    header += b" " * (-len(header) % 8)
    return len(header).to_bytes(8, "little") + header + content[end:]


def unpack(archive, root):
    """Lays out `root`/home as the release left it. Returns what the release answered."""
    with zipfile.ZipFile(archive) as files:
        for name in files.namelist():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(moved(name, files.read(name), PLACE, root.as_posix()))
    with closing(sqlite3.connect(root / "home/capsight.db")) as database:
        database.executescript((root / "home.sql").read_text(encoding="utf-8"))
    [detector] = root.glob("home/rounds/*/detector.safetensors")
    for folder in set(root.glob("home/rounds/*")) - {detector.parent}:
        shutil.copy(detector, folder)
    return json.loads((root / "expected.json").read_text())
