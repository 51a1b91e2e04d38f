"""Running every check, in the order of the report."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sqlalchemy import select

from capsight.core.errors import CapsightError
from capsight.db.tables import Project
from capsight.services.doctor import files, machine
from capsight.services.doctor.findings import Finding, Verdict, failure, refusal
from capsight.services.doctor.home_folder import check_home
from capsight.services.doctor.store import check_database
from capsight.services.doctor.workforce import check_broker, check_workers
from capsight.services.home import Environment, Home

Check = Callable[[], Iterable[Finding]]


def examine(path: Path | None = None) -> Iterator[tuple[str, Finding]]:
    """Each finding with its check's name, as soon as it is known."""
    environment = Environment()
    place = (path or environment.home).expanduser().resolve()
    home: Home | None = None

    def database() -> Iterator[Finding]:
        nonlocal home
        home = yield from check_database(place, environment.database_url)

    def on_the_home(check: Callable[[Home], Iterable[Finding]]) -> Check:
        return lambda: check(home) if home else [Finding(Verdict.SKIPPED, "It needs the database.")]

    brokered = bool(environment.broker_url)
    checks: dict[str, Check] = {
        "home": lambda: check_home(place),
        "database": database,
        "broker": lambda: check_broker(environment.broker_url),
        "workers": on_the_home(lambda opened: check_workers(opened, brokered=brokered)),
        "images": on_the_home(files.check_images),
        "rounds": on_the_home(files.check_rounds),
        "models": lambda: machine.check_models(_project_settings(home) if home else []),
        "device": machine.check_device,
    }
    try:
        for name, check in checks.items():
            yield from ((name, finding) for finding in _findings(check))
    finally:
        if home:
            home.db.close()


def _findings(check: Check) -> Iterator[Finding]:
    try:
        yield from check()
    except CapsightError as error:
        yield refusal(error)
    except OSError as error:
        yield failure(f"{error}.", "Check that path's permissions, and that it is mounted.")
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        yield failure(f"The check broke off ({cause}).", "Mend any other failure, and try again.")


def _project_settings(home: Home) -> list[dict[str, object]]:
    with home.db.read() as session:
        return list(session.scalars(select(Project.settings)))
