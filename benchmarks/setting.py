"""What a benchmark is run on."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import capsight
from capsight.core.errors import InputError
from capsight.core.progress import Progress
from capsight.core.words import Split
from capsight.services.home import Home
from capsight.services.importing import import_paths

Figures = dict[str, float | int | str | None]

PROJECT = "coco"

_QUICK_IMAGES = {Split.TRAIN: 400, Split.TEST: 100}
_QUICK_SETTINGS = {"pixels": 224, "views": 2, "effort": 0.15, "crop_budget": 50}


@dataclass(frozen=True)
class Setting:
    data: Path
    cache: Path
    preset: str
    gold: int
    seed: int
    quick: bool
    progress: Progress
    seeds: int = 3
    postgresql: bool = False

    @property
    def training(self) -> dict[str, object]:
        return {"preset": self.preset, "seed": self.seed, **(_QUICK_SETTINGS if self.quick else {})}

    def open_home(self, *, empty: bool = False) -> Home:
        """Rounds that other code made are dropped. Features stay, unless it is to be `empty`."""
        place = hashlib.sha256(bytes(self.data.resolve())).hexdigest()[:8]
        path = self.cache / f"{place}-{self.gold}-{'quick' if self.quick else 'full'}"
        package = Path(capsight.__file__).parent
        parts = ("core", "db", "evaluation", "learning", "services/rounds", "services/asking")
        files = [file for part in parts for file in sorted((package / part).rglob("*.py"))]
        stamp = path / hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
        if empty:
            shutil.rmtree(path, ignore_errors=True)
        elif not stamp.exists():
            for file in path.glob("*"):
                if file.is_file():
                    file.unlink()
            for folder in ("rounds", "cache/checkpoints"):
                shutil.rmtree(path / folder, ignore_errors=True)
        home = Home(path)
        stamp.touch()
        return home

    def file(self, name: str) -> Path:
        if not (path := self.data / name).exists():
            raise InputError(f"{path} does not exist. docs/benchmarks.md says what --data holds.")
        return path

    def import_coco(self, home: Home) -> None:
        for split, boxes in ((Split.TRAIN, self.gold), (Split.TEST, "test")):
            images, captions = self.file(f"coco/{split}"), self.file(f"coco/captions-{split}.json")
            sources = [images]
            if self.quick:
                listed = json.loads(captions.read_bytes())["images"][: _QUICK_IMAGES[split]]
                sources = [images / image["file_name"] for image in listed]
            paths = [*sources, captions, self.file(f"coco/boxes-{boxes}.json")]
            report = import_paths(home, PROJECT, paths, split=split, progress=self.progress)
            if report.refused:
                raise InputError(report.refused[0])
