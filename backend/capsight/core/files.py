"""Writing files so that an interruption never leaves half of one."""

import os
import uuid
from pathlib import Path

from capsight.core.errors import writing_to


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    """Write beside `path` and rename. Missing parent folders are made.

    A `durable` file is on the disk when this returns, so it survives a power cut too.
    """
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            partial.write_bytes(content)
            if durable:
                with partial.open("r+b") as file:
                    os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
