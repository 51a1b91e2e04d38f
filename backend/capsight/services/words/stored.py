"""The extractor's file in a round's folder. It needs no torch."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.sparse import csc_array

from capsight.core.boxes import Ints
from capsight.core.errors import StorageError
from capsight.core.files import write_atomically
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.evidence import Combination, Sightings
from capsight.learning.extractor.extractor import Extractor, Gold
from capsight.learning.extractor.table import WordTable
from capsight.learning.extractor.terms import Names

EXTRACTOR = "extractor.safetensors"

Arrays = dict[str, NDArray[Any]]
_CORPUS = ("stream", "caption_starts", "image_starts")
_SPARSE = ("data", "indices", "indptr")


@dataclass(frozen=True, eq=False)
class RoundWords:
    image_ids: Ints
    """Ascending: the image behind each row of the corpus. None is held out for testing."""
    label_ids: list[int]
    extractor: Extractor
    key: str = ""
    """Names all that the extractor was fitted to."""
    combination: Combination = field(default_factory=Combination)
    ceilings: Sightings = field(default_factory=lambda: Sightings.join([]))
    """Each detection that ever gave a label, with the confidence that it had then."""


def save_words(folder: Path, words: RoundWords | None, last_decision_id: int) -> None:
    """A round that read no captions records only the last decision on words that it saw."""
    facts: dict[str, Any] = {"last_decision_id": last_decision_id}
    arrays: Arrays = {}
    if words:
        extractor, corpus = words.extractor, words.extractor.corpus
        tables = {f"fold{n}": table for n, table in enumerate(extractor.folds)}
        tables |= {"table": extractor.table} | (
            {"noisy": extractor.noisy} if extractor.noisy else {}
        )
        facts |= {
            "key": words.key,
            "label_ids": words.label_ids,
            "names": corpus.names.spelled,
            "terms": corpus.terms,
            "learned": extractor.learned,
            "agreements": {name: table.agreement for name, table in tables.items()},
            "combination": words.combination.weights,
        }
        arrays = {"image_ids": words.image_ids} | {name: getattr(corpus, name) for name in _CORPUS}
        arrays |= {f"gold.{name}": array for name, array in vars(extractor.gold).items()}
        arrays |= {f"ceilings.{name}": array for name, array in vars(words.ceilings).items()}
        for name, table in tables.items():
            arrays |= {f"{name}.{part}": getattr(table.lifts, part) for part in _SPARSE}
    plain = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    content = save(plain, {"capsight": orjson.dumps(facts).decode()})
    write_atomically(folder / EXTRACTOR, content, durable=True)


def load_words(folder: Path) -> RoundWords | None:
    """None if the round read no captions, or stored only its table."""
    arrays, facts = _read(folder)
    if "stream" not in arrays:
        return None

    def group(prefix: str) -> Arrays:
        return {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}

    shape = (len(facts["terms"]), len(facts["names"]))
    tables = {
        name: WordTable(csc_array(tuple(arrays[f"{name}.{p}"] for p in _SPARSE), shape), agreement)
        for name, agreement in facts["agreements"].items()
    }
    extractor = Extractor(
        Corpus(Names(facts["names"]), facts["terms"], *(arrays[name] for name in _CORPUS)),
        Gold(**group("gold.")),
        tables["table"],
        facts["learned"],
        [table for name, table in tables.items() if name.startswith("fold")],
        tables.get("noisy"),
    )
    return RoundWords(
        arrays["image_ids"],
        facts["label_ids"],
        extractor,
        facts["key"],
        Combination(tuple(facts["combination"])),
        Sightings(**group("ceilings.")),
    )


def load_bare_table(folder: Path) -> tuple[Names, list[str], WordTable] | None:
    """The names, terms and table of a round that stored nothing else, as version 0.1 did."""
    arrays, facts = _read(folder)
    if "logits" not in arrays:
        return None
    return Names(facts["names"]), facts["terms"], WordTable.of(arrays["logits"], facts["agreement"])


@lru_cache(maxsize=256)
def last_seen(folder: Path) -> int:
    """The last decision on words that the round in `folder` saw, or 0."""
    with suppress(StorageError), _opened(folder) as file:
        return int(orjson.loads(file.metadata()["capsight"]).get("last_decision_id", 0))
    return 0


def _read(folder: Path) -> tuple[Arrays, dict[str, Any]]:
    if not (folder / EXTRACTOR).exists():
        return {}, {}
    with _opened(folder) as file:
        names = file.keys()
        return {n: file.get_tensor(n) for n in names}, orjson.loads(file.metadata()["capsight"])


@contextmanager
def _opened(folder: Path) -> Iterator[Any]:
    try:
        with safe_open(folder / EXTRACTOR, framework="np") as file:
            yield file
    except (OSError, SafetensorError) as error:
        raise StorageError(
            f"{folder / EXTRACTOR} is damaged. The next update writes a new one."
        ) from error
