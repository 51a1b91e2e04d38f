"""Rounds from scratch, which benchmarks share and keep between runs."""

from collections.abc import Mapping

from sqlalchemy import select, update

from benchmarks.setting import PROJECT, Setting
from capsight.db.tables import Project, Round
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.training import train


def first_round(setting: Setting) -> Home:
    """The home, with the default training as its current round. Make no decisions in it."""
    home = setting.open_home()
    setting.import_coco(home)
    made = trained(home, setting, {})
    with home.db.write() as session:
        session.execute(update(Project).values(current_round=made.number, settings={}))
    return home


def trained(home: Home, setting: Setting, changes: Mapping[str, object]) -> Round:
    """The round from scratch with these settings, which an earlier run may have made."""
    settings = Settings.checked({**setting.training, **changes}).model_dump(mode="json")
    with home.db.read() as session:
        for made in session.scalars(select(Round).filter_by(parent=None)):
            if made.settings == settings:
                return made
    return train(home, PROJECT, settings, from_scratch=True, progress=setting.progress)
