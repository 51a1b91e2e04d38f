"""People's names, moves and pins."""

from capsight.core.errors import NotReadyError
from capsight.services.home import Home
from capsight.services.workbench.views import Rearrangement


def rearrange(home: Home, project_name: str, author: int, edit: Rearrangement) -> Rearrangement:
    raise NotReadyError("This round's views are being prepared.")
