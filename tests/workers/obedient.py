"""Models for the process of short calls, which start at once."""

import os
import time
from pathlib import Path

from capsight.core.errors import InputError, ModelError


class Obedient:
    """Does what a call's text says. It answers with its process and its count of calls."""

    def __init__(self, progress):
        self.progress, self.calls = progress, 0

    def ask(self, call):
        self.calls += 1
        print("Libraries print things.", flush=True)
        match call.text.split(maxsplit=1):
            case ["die"]:
                os._exit(3)
            case ["refuse"]:
                raise ModelError("No such model.")
            case ["misread"]:
                raise InputError("No such file.")
            case ["stumble"]:
                raise KeyError("bug")
            case ["await", path]:
                self.progress("Downloading it (MB)", 12, 156)
                while not Path(path).exists():
                    time.sleep(0.01)
        return [os.getpid(), self.calls]
