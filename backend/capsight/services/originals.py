"""An image's own file."""

from pathlib import Path

from sqlalchemy.orm import Session

from capsight.core.errors import ConflictError, NotFoundError
from capsight.db.tables import Folder, Image
from capsight.services.image_files import has_changed


def original_file(session: Session, image: Image) -> Path:
    """Refuses a file that is gone, or whose other pixels would get boxes in the wrong frame."""
    path = Path(session.get_one(Folder, image.folder_id).path, image.path)
    try:
        if has_changed(image, path):
            raise ConflictError(
                f"{path} has changed since it was imported. Import its folder again."
            )
    except OSError as error:
        raise NotFoundError(
            f"Cannot open {path}: {error.strerror}. If its folder has moved, run `capsight relink`."
        ) from error
    return path
