"""An image's own file."""

from pathlib import Path

from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, InputError, NotFoundError
from capsight.db.tables import Folder, Image
from capsight.formats.images import reading_image
from capsight.services.image_files import has_changed


def original_file(session: Session, image: Image) -> Path:
    """Refuses a file that is gone, or whose other pixels would get boxes in the wrong frame."""
    path = Path(session.get_one(Folder, image.folder_id).path, image.path)
    try:
        with reading_image(path):
            changed = has_changed(image, path)
    except InputError as error:
        raise NotFoundError(str(error)) from error
    if changed:
        raise ConflictError(f"{path} has changed since it was imported. Import its folder again.")
    return path
