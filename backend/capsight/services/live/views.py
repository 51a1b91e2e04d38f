"""The data of the named events."""

from capsight.core.annotations import DecisionKind
from capsight.services.views import View


class DecisionNote(View):
    id: int
    image_id: int
    author_id: int
    kind: DecisionKind


class DecisionNews(View):
    """The event `decisions`."""

    last_id: int
    """The log's last decision, which is also the event's id."""
    items: list[DecisionNote]
    """Those since the event before, oldest first."""
    whole: bool
    """False if they are too many to list, or no start was given: any image may have changed."""


class Colleague(View):
    user_id: int
    name: str
    screen: str
    image_id: int | None
    """The open image, unless people are answering it blind."""


class PresenceNews(View):
    """The event `presence`."""

    people: list[Colleague]
    """By name, each once."""


class ChangeNews(View):
    """The event `changes`."""

    marks: dict[str, str]
    """By topic. A mark means nothing, but differs from the last whenever its topic has changed."""
