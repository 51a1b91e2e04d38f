"""`capsight doctor`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.text import Text

from capsight.cli.console import HomeOption, JsonFlag, out, print_json

if TYPE_CHECKING:
    from capsight.services.doctor.findings import Finding

STYLES = {"ok": "green", "warning": "yellow", "failure": "bold red", "skipped": "dim"}


def doctor(as_json: JsonFlag = False, home: HomeOption = None) -> None:
    """Check the installation, and say how to mend what is wrong. It changes nothing."""
    report = []
    for check, finding in _findings(home):
        report.append({"check": check, **asdict(finding)})
        if not as_json:
            verdict = (f"{finding.verdict:<9}", STYLES[finding.verdict])
            out.print(Text.assemble(verdict, f"{check:<10}{finding.detail}"))
            if finding.remedy:
                out.print(f"{'':<19}{finding.remedy}")
    healthy = all(line["verdict"] != "failure" for line in report)
    if as_json:
        print_json({"ok": healthy, "findings": report})
    raise typer.Exit(0 if healthy else 1)


def _findings(home: Path | None) -> Iterator[tuple[str, "Finding"]]:
    from capsight.api.app import STATIC, has_front_end
    from capsight.services.doctor.examining import examine
    from capsight.services.doctor.findings import failure, ok

    yield from examine(home)
    if has_front_end(STATIC):
        yield "app", ok("The browser app is built.")
    else:
        remedy = "Install Capsight again with HATCH_BUILD_NO_HOOKS unset."
        yield "app", failure("The browser app is missing, so only the API works.", remedy)
