"""Who did what to an image, and when."""

from datetime import datetime
from pathlib import PurePath

from sqlalchemy import func, select

from capsight.db.tables import AnnotationFile, Caption
from capsight.services.home import Home
from capsight.services.image_log import load_log
from capsight.services.review import decision_view
from capsight.services.views import DecisionView, View


class ImportEntry(View):
    file: str
    """The file's name, without its folder."""
    captions: int
    boxes: int | None
    """Null unless it is a box file that lists the image."""
    created_at: datetime


class LogEntry(DecisionView):
    undoes: int | None
    """For an undo, the decision that it took back."""
    undone_by: int | None
    """The undo that took it back."""


class ImageHistory(View):
    imports: list[ImportEntry]
    """The files whose captions and boxes it has, oldest first."""
    decisions: list[LogEntry]
    """Oldest first, with undos and what they undid."""


def image_history(home: Home, project_name: str, image_id: int) -> ImageHistory:
    with home.db.read() as session:
        log = load_log(session, project_name, image_id)
        counted = select(Caption.file_id, func.count()).filter_by(image_id=image_id)
        captions = dict(session.execute(counted.group_by(Caption.file_id)).all())
        boxes = {listing.file.id: len(listing.boxes) for listing in log.listings}
        files = select(AnnotationFile).where(AnnotationFile.id.in_([*captions, *boxes]))
        undos = {one.undoes_id: one.id for one, _ in log.entries}
        return ImageHistory(
            imports=[
                ImportEntry(
                    file=PurePath(file.path).name,
                    captions=captions.get(file.id, 0),
                    boxes=boxes.get(file.id),
                    created_at=file.imported_at,
                )
                for file in session.scalars(files.order_by(AnnotationFile.id))
            ],
            decisions=[
                LogEntry(
                    **dict(decision_view(one, author, log.succession)),
                    undoes=one.undoes_id,
                    undone_by=undos.get(one.id),
                )
                for one, author in log.entries
            ],
        )
