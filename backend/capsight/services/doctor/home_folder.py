"""The home as a folder: whether it can be written to, its free space, and who else can read it."""

import os
import shlex
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from rich.filesize import decimal

from capsight.services.doctor.findings import Finding, failure, ok, warning

FULL_BYTES, LOW_BYTES = 200 * 10**6, 5 * 10**9


def check_home(home: Path) -> Iterator[Finding]:
    nearest = next(place for place in (home, *home.parents) if os.path.exists(place))  # noqa: PTH110
    if not nearest.is_dir():
        yield failure(f"{nearest} is not a folder.", "Point --home or CAPSIGHT_HOME at a folder.")
        return
    if locked := _first_locked(nearest, [*home.glob("*"), *home.glob("cache/*")]):
        yield failure(
            f"This user cannot write to {locked}.",
            "Run Capsight as its owner, give it to this user with chown -R, or mount it writable.",
        )
    elif nearest != home:
        yield warning(
            f"{home} does not exist yet.",
            "The first command makes it. If you have a home already, point --home or "
            "CAPSIGHT_HOME at it, and check that it is mounted.",
        )
    else:
        yield ok(f"{home} can be written to.")
    if nearest == home and os.name == "posix" and home.stat().st_mode & stat.S_IRWXO:
        yield warning(
            "Every user of this machine can look into it.",
            f"Run: chmod o-rwx {shlex.quote(str(home))}",
        )
    yield _space(shutil.disk_usage(nearest).free)


def _first_locked(folder: Path, inside: list[Path]) -> Path | None:
    """One command run as another user is enough to leave such a file behind."""
    places = (place for place in [folder, *inside] if place.name != "lost+found")
    return next((place for place in places if not os.access(place, os.R_OK | os.W_OK)), None)


def _space(free: int) -> Finding:
    detail = f"{decimal(free)} of its disk are free."
    if free >= LOW_BYTES:
        return ok(detail)
    report = failure if free < FULL_BYTES else warning
    return report(detail, "Free some space. `capsight prune` removes old rounds and unused caches.")
