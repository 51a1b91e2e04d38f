"""What people have said about words: that one is muted for a label, or that it means the label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from capsight.core.boxes import Ints
from capsight.learning.extractor.corpus import Corpus, run_starts
from capsight.learning.extractor.terms import with_plurals


@dataclass(frozen=True)
class Rule:
    phrase: str
    """Words in lower case, parted by single spaces."""
    means: bool
    """Whether it gives the label. If not, it is muted."""

    @property
    def forms(self) -> list[str]:
        """A muted word has no plural, since "orange" may mislead where "oranges" does not."""
        exact = not self.means and " " not in self.phrase
        return [self.phrase] if exact else sorted(with_plurals(self.phrase))

    def places(self, corpus: Corpus) -> Ints:
        return np.concatenate([corpus.find(form).ravel() for form in self.forms])

    def captions(self, corpus: Corpus) -> Ints:
        """Those that hold the phrase, in order."""
        captions = corpus.caption_of[np.sort(self.places(corpus))]
        return captions[run_starts(captions)]


def rulings(corpus: Corpus, rules: Sequence[Rule]) -> tuple[Ints, Ints]:
    """The places that one label's rules cover, in order, and the rule that decides each.

    The longer phrase decides, so "hot dog" can be muted while "dog" is added; then the later rule.
    """
    strongest = sorted(range(len(rules)), key=lambda n: (-rules[n].phrase.count(" "), -n))
    covered = [rules[n].places(corpus) for n in strongest]
    places, first = np.unique(np.concatenate([np.empty(0, np.int64), *covered]), return_index=True)
    return places, np.repeat(np.array(strongest, np.int64), [*map(len, covered)])[first]
