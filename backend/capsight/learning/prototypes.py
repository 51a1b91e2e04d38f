"""What sets each label's objects off from their surroundings, as one direction among the tokens.

    prototype(label) ∝ Σ_boxes weight × (mean token in the box − mean token around it)

It needs no gradient steps, so a person's box counts in full from the update that first sees it.
"""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from capsight.core.detections import Detections
from capsight.learning.examples import Example, Tokens
from capsight.learning.pooling import pool
from capsight.learning.views import PLAIN

_PERSONS_SAY = 10
"""How many sure silver boxes a person's box is worth."""
_ENOUGH = 100
"""Images of one label. More would change little, and a large project would be read whole."""


@torch.no_grad()
def prototypes(examples: Sequence[Example], tokens: Tokens, like: Tensor) -> Tensor:
    """Unit vectors of the shape of `like`, (labels, channels). A label without boxes gets zeros."""
    sums, seen = torch.zeros_like(like), Counter[int]()
    for example in sorted(examples, key=lambda one: (not one.recent, not len(one.known))):
        people = example.known.rescored(_PERSONS_SAY * example.known.scores)
        taught = Detections.join([people, example.silver])
        held = set(taught.labels.tolist())
        if all(seen[label] >= _ENOUGH for label in held):
            continue
        seen.update(held)
        unit = functional.normalize(tokens([(example.picture, PLAIN)]), dim=-1)
        boxes, labels, weights = (
            torch.tensor(column, device=unit.device)
            for column in (taught.boxes[None], taught.labels, taught.scores[:, None])
        )
        sums.index_add_(0, labels, weights * (pool(unit, boxes, 0.25) - pool(unit, boxes, 0.8))[0])
    return functional.normalize(sums, dim=-1)
