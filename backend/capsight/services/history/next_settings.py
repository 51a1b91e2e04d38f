"""The training settings that the app may change."""

from collections.abc import Mapping

from capsight.db.tables import Project
from capsight.learning.settings import Settings
from capsight.services.history.views import NextSetting, NextSettings
from capsight.services.home import Home
from capsight.services.projects import find_project


def next_settings(home: Home, project_name: str) -> NextSettings:
    with home.db.read() as session:
        return _view(find_project(session, project_name))


def change_settings(
    home: Home, project_name: str, changes: Mapping[str, float | None]
) -> NextSettings:
    """None puts a setting back to its default. A wrong value changes nothing."""
    with home.db.write() as session:
        project = find_project(session, project_name)
        merged = {**project.settings, **changes}
        project.settings = {name: value for name, value in merged.items() if value is not None}
        return _view(project)


def _view(project: Project) -> NextSettings:
    now = Settings.checked(project.settings)
    defaults = Settings.checked({"preset": now.preset})
    return NextSettings(
        **{
            name: NextSetting(value=getattr(now, name), default=getattr(defaults, name))
            for name in NextSettings.model_fields
        }
    )
