"""The body of a short call, the same under any runner."""

import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from torch import Tensor

from capsight.core.errors import ModelError
from capsight.core.progress import Progress, silent
from capsight.formats.images import read_image
from capsight.learning.sam import Sam
from capsight.learning.siglip import Siglip
from capsight.learning.tight_boxes import tight_box
from capsight.services.short_calls.calls import Call, EmbedText

KEPT_IMAGES, KEPT_TEXTS = 8, 256
RETRY_SECONDS = 20.0

M = TypeVar("M", Sam, Siglip)


class LoadedModels:
    """`Models` in this very process. Each is loaded when first asked, and stays."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._loaded: dict[Hashable, Any] = {}
        self._failed: dict[Hashable, tuple[float, str]] = {}
        self._embedding = lru_cache(KEPT_IMAGES)(self._embed_image)
        self._vector = lru_cache(KEPT_TEXTS)(self._embed_text)

    def ask(self, call: Call) -> list[float]:
        if isinstance(call, EmbedText):
            return self._vector(call.model, call.text)
        embedding = self._embedding(call.model, call.path, call.digest)
        if not call.prompt:
            return []
        masks = self._model(Sam, call.model).masks(embedding, call.prompt)
        return list(tight_box(*masks, call.prompt) or ())

    def hint(self, call: Call, asker: Hashable) -> None:
        self.ask(call)

    def _embed_text(self, name: str, text: str) -> list[float]:
        vector: list[float] = self._model(Siglip, name).texts([text])[0].tolist()
        return vector

    def _embed_image(self, name: str, path: Path, digest: str) -> list[Tensor]:
        sam = self._model(Sam, name)
        return sam.embed(read_image(path, at_least=sam.pixels))

    def _model(self, kind: Callable[[str, Progress], M], name: str) -> M:
        key = (kind, name)
        if key not in self._loaded:
            # A download can fail after its caller has stopped waiting. The next one hears why.
            until, reason = self._failed.get(key, (0.0, ""))
            if time.monotonic() < until:
                raise ModelError(reason)
            self._progress(f"Loading {name}", 0, 0)
            try:
                self._loaded[key] = kind(name, self._progress)
            except ModelError as error:
                self._failed[key] = (time.monotonic() + RETRY_SECONDS, str(error))
                raise
        model: M = self._loaded[key]
        return model
