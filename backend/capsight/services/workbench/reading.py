"""Reading the Overview."""

from collections.abc import Sequence
from dataclasses import dataclass

from capsight.core.errors import NotReadyError
from capsight.services.home import Home
from capsight.services.workbench.views import Importance, LinkImages, LinkSide, Workbench


@dataclass(frozen=True)
class Wish:
    focus: str | None = None
    label: int | None = None
    importance: Importance = Importance.MISMATCH
    lines: int = 24
    expanded: frozenset[str] = frozenset()
    collapsed: frozenset[str] = frozenset()


def workbench(home: Home, project_name: str, wish: Wish) -> Workbench:
    raise NotReadyError("This round's views are being prepared.")


def link_images(
    home: Home,
    project_name: str,
    nodes: Sequence[str],
    row: str,
    side: LinkSide | None,
    offset: int,
    limit: int,
) -> LinkImages:
    raise NotReadyError("This round's views are being prepared.")
