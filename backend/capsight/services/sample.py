"""The sample projects of `capsight demo`."""

from dataclasses import dataclass

from sqlalchemy import select

from capsight.core.errors import ConflictError, InputError
from capsight.core.progress import Progress, silent
from capsight.core.words import Split
from capsight.db.tables import Folder, Project
from capsight.demo.coco import COCO_URL, fetch_sample
from capsight.demo.scenes import draw_sample
from capsight.services.home import Environment, Home
from capsight.services.importing import import_paths
from capsight.services.projects import find_project

DRAWN_SETTINGS = {"pixels": 224, "views": 2, "effort": 0.6, "crop_budget": 60}
"""The drawn objects are large and plain, so a lighter run serves, and keeps the wait short."""


@dataclass(frozen=True)
class SampleProject:
    project: str
    trained: bool


def prepare_sample(home: Home, *, coco: bool = False, progress: Progress = silent) -> SampleProject:
    """Make and import the sample, unless its project has a round already."""
    name, folder = "demo-coco" if coco else "demo", home.path / "samples"
    with home.db.read() as session:
        project = session.scalar(select(Project).filter_by(name=name))
        if project and project.current_round:
            return SampleProject(name, trained=True)
        sources = session.scalars(select(Folder.path).filter_by(project_id=project and project.id))
        if not all(source.startswith(str(folder)) for source in sources):
            raise ConflictError(
                f'Your own project is called "{name}", and the sample would mix with it. '
                "Run the demo in another home, with --home."
            )
    if coco:
        sample = fetch_sample(
            folder, base_url=Environment().coco_url or COCO_URL, progress=progress
        )
    else:
        sample = draw_sample(folder, progress=progress)
    for paths, split in ((sample.train, Split.TRAIN), (sample.test, Split.TEST)):
        report = import_paths(home, name, paths, split=split, progress=progress)
        if report.refused:
            raise InputError(f"{report.refused[0]} Delete {folder} and run the demo again.")
    if not coco:
        with home.db.write() as session:
            project = find_project(session, name)
            project.settings = {**DRAWN_SETTINGS, **project.settings}
    return SampleProject(name, trained=False)
