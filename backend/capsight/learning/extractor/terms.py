"""Cutting captions into terms, and matching terms with label names."""

import re
import unicodedata
from collections.abc import Sequence

_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


class Names:
    """The label names, in the singular and the plural."""

    def __init__(self, names: Sequence[str]) -> None:
        self.spelled = [" ".join(words(name)) for name in names]
        self._labels: dict[str, set[int]] = {}
        for label, name in enumerate(self.spelled):
            for form in _forms(name):
                self._labels.setdefault(form, set()).add(label)
        self._longest = max((name.count(" ") + 1 for name in self.spelled), default=1)
        self._openers = {form.split()[0] for form in self._labels if " " in form}

    def matching(self, term: str) -> set[int]:
        """The labels whose name `term` is."""
        return self._labels.get(term, set())

    def terms(self, caption: str) -> list[str]:
        """A caption's words. A name of several words is one term: a hot dog is no dog."""
        found: list[str] = []
        rest, start = words(caption), 0
        if self._openers.isdisjoint(rest):
            return rest
        while start < len(rest):
            spans = (rest[start : start + n] for n in range(self._longest, 1, -1))
            span = next((s for s in spans if " ".join(s) in self._labels), [rest[start]])
            found.append(" ".join(span))
            start += len(span)
        return found


def with_plurals(name: str) -> set[str]:
    """A name, and what its English plural may be."""
    forms = {name, name + "s"}
    if name.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(name + "es")
    forms.add(re.sub(r"(?<=[^aeiou])y$", "ies", name))
    forms.add(re.sub(r"fe?$", "ves", name))
    return forms


def _forms(name: str) -> set[str]:
    return with_plurals(name) | {re.sub(r"(?<=\w{2}[^su])s$", "", name)}
