"""Drawing training batches, with rare labels drawn more often."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from capsight.learning.examples import Example
from capsight.learning.views import MIRROR, PLAIN

Drawn = list[tuple[Example, int]]


@dataclass(frozen=True)
class Mix:
    """How many images of each kind make a batch."""

    reviewed: int
    unboxed: int
    mirrored: int
    """Captioned images that come with their mirror, for the robustness term."""
    newly_reviewed: int = 0
    newly_unboxed: int = 0
    """Besides the others, these two are drawn among the changed images alone."""
    recently_reviewed: int = 0


class Pool:
    """Examples, each drawn in proportion to (1 / frequency of its rarest label)^0.5."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        labels = [{*e.known.labels.tolist(), *e.silver.labels.tolist(), *e.given} for e in examples]
        counts = Counter(label for held in labels for label in held)
        # No image is drawn less than one whose label is in a tenth of the images.
        common = max(len(examples) / 10, 1)
        rarest = np.array([min([common, *(counts[label] for label in held)]) for held in labels])
        self._edges = np.cumsum(rarest**-0.5)

    def draw(self, count: int, random: np.random.Generator) -> list[Example]:
        if not self._examples:
            return []
        places = self._edges.searchsorted(random.uniform(0, self._edges[-1], count))
        return [self._examples[place] for place in places]


class Sampler:
    def __init__(self, examples: Sequence[Example], mix: Mix) -> None:
        captioned = [e for e in examples if e.given and e.views > MIRROR]
        reviewed = [e for e in examples if e.reviewed]
        # Blank images, with nothing from the teacher, captions or decisions, are dropped.
        unboxed = [e for e in examples if not e.reviewed and (e.silver or e.given or e.denied)]
        self._mirrored, self._pairs = Pool(captioned), mix.mirrored
        self._others = [
            (Pool(reviewed), mix.reviewed),
            (Pool(unboxed), mix.unboxed),
            (Pool([e for e in reviewed if e.changed]), mix.newly_reviewed),
            (Pool([e for e in unboxed if e.changed]), mix.newly_unboxed),
            (Pool([e for e in reviewed if e.recent]), mix.recently_reviewed),
        ]

    def draw(self, random: np.random.Generator) -> tuple[Drawn, Drawn]:
        """A batch, and the mirror images of its first examples."""
        paired = self._mirrored.draw(self._pairs, random)
        others = [example for pool, count in self._others for example in pool.draw(count, random)]
        batch = [(example, PLAIN) for example in paired]
        batch += [(example, int(random.integers(example.views))) for example in others]
        return batch, [(example, MIRROR) for example in paired]
