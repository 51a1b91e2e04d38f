"""`scale` without the updates, which take most of its time."""

from benchmarks import scale
from benchmarks.setting import Figures, Setting


def run(setting: Setting) -> Figures:
    return scale.run(setting, update=False)
