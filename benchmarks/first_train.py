"""Time and memory of the first `capsight train` in an empty home, beside one SSD300 epoch."""

import json
import resource
import subprocess
import sys
import time

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.errors import CapsightError
from capsight.learning.pretrained import model_folder
from capsight.learning.settings import Settings
from capsight.services.info import project_info


def run(setting: Setting) -> Figures:
    """The home is emptied first, and is left for `accuracy`, which then reuses its features."""
    from benchmarks.ssd import epoch_seconds

    settings = Settings.checked(setting.training)
    for model in (*settings.models, settings.text_model):
        model_folder(model, setting.progress)
    home = setting.open_home(empty=True)
    setting.import_coco(home)

    command = [sys.executable, "-m", "capsight", "train", PROJECT, "--json"]
    command += [f"--set={name}={value}" for name, value in setting.training.items()]
    started = time.perf_counter()
    done = subprocess.run([*command, "--home", str(home.path)], stdout=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - started
    if done.returncode:
        raise CapsightError("Training failed, with the message above.")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    report = json.loads(done.stdout)

    images = sum(report["images"].values()) - report["images"]["test"]
    baseline = epoch_seconds(images, len(project_info(home, PROJECT).labels))
    cached = sum(file.stat().st_size for file in home.cache.rglob("*.npy"))
    return {
        "train_seconds": seconds,
        "preparation_seconds": report["preparation_seconds"],
        "ssd300_epoch_seconds": baseline,
        "train_speedup": baseline / seconds,
        "peak_gb": peak * (1 if sys.platform == "darwin" else 1024) / 1e9,
        "cache_gb": cached / 1e9,
        "map50": report["map50"],
        "train_images": images,
        "device": report["device"],
    }
