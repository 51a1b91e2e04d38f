"""Reading a round's safetensors files without loading them."""

import json
import mmap
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

UNREADABLE = (OSError, SafetensorError)
"""What reading a missing or damaged file raises."""

_KINDS = {"F": "f", "I": "i", "U": "u"}


def mapped(path: Path) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """Read-only arrays of numbers, whose memory all processes share, and the file's metadata."""
    with safe_open(path, framework="np") as checked, path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        start = 8 + int.from_bytes(content[:8], "little")
        header, arrays = json.loads(content[8:start]), {}
        for name in checked.keys():  # noqa: SIM118 (it is no mapping)
            kind, (first, last) = header[name]["dtype"], header[name]["data_offsets"]
            flat = memoryview(content)[start + first : start + last]
            number = f"<{_KINDS[kind[0]]}{int(kind[1:]) // 8}"
            arrays[name] = np.frombuffer(flat, number).reshape(header[name]["shape"])
        return arrays, checked.metadata()


def is_whole(path: Path) -> bool:
    """Whether the file is there, with a sound header and the length that this gives."""
    try:
        with safe_open(path, framework="np"):
            return True
    except UNREADABLE:
        return False


def version_of(path: Path) -> Hashable:
    """Changes when the file is written again."""
    status = path.stat()
    return (path, status.st_ino, status.st_mtime_ns, status.st_size)
