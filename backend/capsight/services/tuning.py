"""The job behind "Tune for me"."""

from dataclasses import asdict, replace

from capsight.core.errors import InputError
from capsight.core.progress import Progress, silent
from capsight.db.tables import Project, Tuning
from capsight.learning.settings import Settings
from capsight.learning.tuning import VALUES, tune
from capsight.services.claims import conclude
from capsight.services.home import Home
from capsight.services.jobs import alone
from capsight.services.rounds.preparing import prepare
from capsight.services.rounds.snapshot import take_snapshot


def tune_settings(
    home: Home, project_name: str, *, job_id: int | None = None, progress: Progress = silent
) -> None:
    """Store the curves, and give the project the chosen values for its next update."""
    snapshot = take_snapshot(home, project_name)
    if snapshot.current is None:
        raise InputError(f'"{project_name}" has no round yet to tune. Press Update first.')
    settings = Settings.checked(snapshot.project.settings)
    with alone(home, snapshot.project.id, project_name):
        mirroring = settings.model_copy(update={"alpha2": max(VALUES["alpha2"])})
        prepared = prepare(home, snapshot, mirroring, progress)
        if prepared.inheritance is None:
            raise InputError(
                f"The next round starts from scratch, because {prepared.footing.restart}. "
                "Press Update first, and tune then."
            )
        lesson = replace(prepared.lesson, settings=settings)
        curves = list(tune(lesson, prepared.inheritance, prepared.features, home.cache, progress))
    result = {"round": snapshot.current.number, "images": len(lesson.validation)}
    with home.db.write() as session:
        conclude(session)
        project = session.get_one(Project, snapshot.project.id)
        chosen = {curve.setting: curve.chosen for curve in curves if curve.chosen != curve.before}
        project.settings = {**project.settings, **chosen}
        session.add(
            Tuning(project_id=project.id, result={**result, "curves": [*map(asdict, curves)]})
        )
