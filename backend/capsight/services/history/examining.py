"""Examining a round's detections on the test images."""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import save

from capsight.core.detections import Detections
from capsight.core.files import write_atomically
from capsight.db.tables import Round
from capsight.services.home import Home
from capsight.services.rounds.snapshot import Item, Snapshot


def examine_round(
    home: Home, snapshot: Snapshot, round_: Round, test: Sequence[Item], found: Sequence[Detections]
) -> None:
    """Store what the Rounds screen shows. `test` and `found` are those given to `score_round`."""
    ids = np.array([item.image.id for item in test], dtype=np.int64)
    arrays = {**vars(Detections.join(found)), "image_ids": ids.repeat([*map(len, found)])}
    write_atomically(home.path / round_.folder / "test.safetensors", save(arrays), durable=True)
