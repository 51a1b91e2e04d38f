"""Rounds from scratch, which benchmarks share and keep between runs."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import select, update

from benchmarks.setting import PROJECT, Setting
from capsight.core.progress import silent
from capsight.db.tables import Project, Round
from capsight.learning.descriptors import feature_file
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.rounds.preparing import prepare
from capsight.services.rounds.snapshot import take_snapshot
from capsight.services.training import train


def first_round(setting: Setting) -> Home:
    """The home, with the default training as its current round. Make no decisions in it."""
    home = setting.open_home()
    setting.import_coco(home)
    made = trained(home, setting, {})
    with home.db.write() as session:
        session.execute(update(Project).values(current_round=made.number, settings={}))
    return home


@contextmanager
def copy_of(first: Home, *, own_cache: bool = False) -> Iterator[Home]:
    """A home to change. It shares the cache, or has one with only what the first round left."""
    with tempfile.TemporaryDirectory(dir=first.path.parent) as folder:
        path = Path(folder, "home")
        shutil.copytree(first.path, path, ignore=shutil.ignore_patterns("cache"))
        home = Home(path)
        if own_cache:
            _link_needed(first, home)
        else:
            home.cache.symlink_to(first.cache)
        with closing(home.db):
            yield home


def _link_needed(first: Home, home: Home) -> None:
    """Other runs have left views and checkpoints in the shared cache, which would save time."""
    shutil.copytree(first.cache / "words", home.cache / "words")
    snapshot = take_snapshot(first, PROJECT)
    assert snapshot.current is not None
    settings = Settings.checked(snapshot.current.settings)
    prepared = prepare(first, snapshot, settings, silent)
    views = {example.picture.digest: example.views for example in prepared.lesson.examples}
    for digest in {item.image.digest for item in prepared.used}:
        for view in range(views.get(digest, 1)):
            source, target = (
                feature_file(one.cache, prepared.features.key, digest, view)
                for one in (first, home)
            )
            target.parent.mkdir(parents=True, exist_ok=True)
            target.hardlink_to(source)


def trained(home: Home, setting: Setting, changes: Mapping[str, object]) -> Round:
    """The round from scratch with these settings, which an earlier run may have made."""
    settings = Settings.checked({**setting.training, **changes}).model_dump(mode="json")
    with home.db.read() as session:
        for made in session.scalars(select(Round).filter_by(parent=None).where(Round.finished())):
            if made.settings == settings:
                return made
    return train(home, PROJECT, settings, from_scratch=True, progress=setting.progress)
