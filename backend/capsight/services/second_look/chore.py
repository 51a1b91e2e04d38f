"""Preparing Second look in the background. Importing this loads torch."""

from sqlalchemy import select

from capsight.core.errors import NotReadyError
from capsight.core.progress import Progress
from capsight.db.tables import Project
from capsight.learning.examples import Picture
from capsight.learning.features import FeatureCache
from capsight.learning.views import PLAIN
from capsight.services.home import Home
from capsight.services.image_files import has_changed
from capsight.services.projects import images_of
from capsight.services.rounds.models import load_detector
from capsight.services.second_look.cases import load_cases
from capsight.services.second_look.dossier import Moment, moment_of, prepare, spoken_of


def look_again(home: Home, progress: Progress) -> bool:
    """A chore: judge a project that has a new round or import. Returns whether there was one."""
    with home.db.read() as session:
        moments = [moment_of(home, session, each) for each in session.scalars(select(Project))]
    for moment in (one for one in moments if one and not one.file.exists()):
        try:
            viewpoint = moment.viewpoint(home)
        except NotReadyError:
            continue
        cases = load_cases(home, moment.project, moment.round_, spoken_of(home, moment.project))
        known = (case.image for case in cases if case.claims and viewpoint.knows(case.image))
        if lost := {image.id for image in known if not viewpoint.features(image).exists()}:
            _restore_features(home, moment, lost, progress)
        prepare(home, moment, cases, progress)
        return True
    return False


def _restore_features(home: Home, moment: Moment, ids: set[int], progress: Progress) -> None:
    """After the cache was deleted. A missing or changed file leaves its boxes unjudged."""
    with home.db.read() as session:
        files = [(i, path) for i, path in images_of(session, moment.project) if i.id in ids]
    there = [
        Picture(path, i.digest) for i, path in files if path.exists() and not has_changed(i, path)
    ]
    if there:
        detector = load_detector(home, moment.round_, moment.round_.label_ids)
        features = FeatureCache(home.cache, detector.projection, detector.device)
        features.fill([(picture, PLAIN) for picture in there], progress)
