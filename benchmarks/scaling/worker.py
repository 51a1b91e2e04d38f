"""A worker's process: one update and the chores after it. It prints what each stage took."""

import json
import sys
import threading
import time
from collections import defaultdict
from traceback import walk_stack

from benchmarks.scaling.processes import megabytes
from benchmarks.setting import PROJECT
from capsight.core.progress import silent
from capsight.services.chores import CHORES
from capsight.services.home import Home
from capsight.services.search.indexing import Indexer
from capsight.services.training import train

STAGES = {
    "take_snapshot": "snapshot",
    "checked": "snapshot",
    "footing": "shares",
    "legacy": "inheriting",
    "read_captions": "extractor",
    "make_lesson": "lesson",
    "_continued": "lesson",
    "fill_features": "features",
    "propagate": "propagation",
    "_silver": "silver",
    "fit": "training",
    "detect": "detection",
    "find": "detection",
    "score_round": "scores",
    "examine_round": "scores",
    "result_rows": "result_rows",
    "survey": "survey",
    "publish": "publishing",
    "lay_out_rows": "grids",
    "look_again": "second_look",
}
"""By the name of a function. The outermost one on the stack names the stage."""
_SAMPLE_SECONDS = 0.02


class Stages(threading.Thread):
    """Looks at the main thread's stack now and then, so that the update runs just as it is."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.seconds: dict[str, float] = defaultdict(float)
        """Of the processor, over all threads."""
        self.peak_mb: dict[str, float] = defaultdict(float)
        self.done = threading.Event()

    def run(self) -> None:
        main, before = threading.main_thread().ident or 0, time.process_time()
        while not self.done.wait(_SAMPLE_SECONDS):
            names = [frame.f_code.co_name for frame, _ in walk_stack(sys._current_frames()[main])]
            stage = next((STAGES[name] for name in reversed(names) if name in STAGES), "other")
            now = time.process_time()
            self.seconds[stage] += now - before
            self.peak_mb[stage] = max(self.peak_mb[stage], megabytes("VmRSS"))
            before = now


def do_chores(home: Home) -> None:
    """All but indexing for search, which is a model's pass over every image."""
    for chore in CHORES:
        while not isinstance(chore, Indexer) and chore(home, silent):
            pass


def main() -> None:
    home, stages = Home(), Stages()
    stages.start()
    started = time.perf_counter()
    made = train(home, PROJECT)
    seconds = time.perf_counter() - started
    assert made.parent is not None, made.report["notes"]
    do_chores(home)
    stages.done.set()
    stages.join()
    figures = {"update_seconds": seconds, "worker_peak_mb": megabytes("VmHWM")}
    for stage, spent in stages.seconds.items():
        figures |= {f"{stage}_cpu_seconds": spent, f"{stage}_peak_mb": stages.peak_mb[stage]}
    print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
