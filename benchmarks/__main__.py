"""The benchmarks' command line. Each prints one flat object of figures."""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.setting import Setting
from capsight.cli.console import progress_bars
from capsight.core.errors import CapsightError

NAMES = (
    "accuracy",
    "extractor",
    "first-train",
    "views",
    "evidence",
    "review",
    "update",
    "second-look",
    "start",
    "team",
    "faults",
    "scale",
    "scale-api",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("--data", type=Path, required=True, help="holds coco/ and coco-text/")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--quick", action="store_true", help="a small run, not for reporting")
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--gold", type=int, default=250, help="use boxes-GOLD.json")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=3, help="how many `review` averages")
    parser.add_argument("--postgresql", action="store_true", help="run `scale` on its own server")
    parser.add_argument(
        "--cache",
        type=Path,
        default=user_cache_path("capsight-benchmarks", appauthor=False),
        help="where features and finished stages are kept (default: %(default)s)",
    )
    asked = parser.parse_args()
    try:
        with progress_bars() as progress:
            options = (asked.preset, asked.gold, asked.seed, asked.quick, progress, asked.seeds)
            setting = Setting(asked.data, asked.cache, *options, postgresql=asked.postgresql)
            figures = import_module(f"benchmarks.{asked.name.replace('-', '_')}").run(setting)
    except CapsightError as error:
        sys.exit(f"Error: {error}")
    figures = {k: round(v, 2) if isinstance(v, float) else v for k, v in figures.items()}
    print(json.dumps(figures) if asked.json else "\n".join(f"{k}: {v}" for k, v in figures.items()))


if __name__ == "__main__":
    main()
