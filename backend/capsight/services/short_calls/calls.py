"""What the web process may ask of a model, and whom it asks. Importing this loads no torch."""

from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field

from capsight.core.errors import ModelError


class _Call(BaseModel, frozen=True):
    model: str
    """Its name or its folder."""


class EmbedText(_Call, frozen=True):
    """Answered with SigLIP's unit vector."""

    kind: Literal["embed_text"] = "embed_text"
    text: str


class Snap(_Call, frozen=True):
    """Answered with a box in fractions of the image's sides, or with nothing."""

    kind: Literal["snap"] = "snap"
    path: Path
    digest: str
    prompt: tuple[float, ...] = ()
    """A point or a box, in fractions. Without one, the image is only prepared."""


Call = Annotated[EmbedText | Snap, Field(discriminator="kind")]


class Models(Protocol):
    """Calls and answers are plain JSON, so any queue can carry them."""

    def ask(self, call: Call) -> list[float]:
        """Raises `NotReadyError` if the answer takes long, and `ModelError` if there is none."""

    def hint(self, call: Call, asker: Hashable) -> None:
        """Have a call made ahead of need, unless the asker's next hint comes before it starts."""


class NoModels:
    """For an app that was given no models."""

    def ask(self, call: Call) -> list[float]:
        raise ModelError("This server runs no models. Start it with `capsight serve`.")

    def hint(self, call: Call, asker: Hashable) -> None:
        pass
