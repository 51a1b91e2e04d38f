"""Work that nobody waits for, which a worker does while it has no job."""

from collections.abc import Callable

from capsight.core.progress import Progress
from capsight.services.grid.layouts import lay_out_rows
from capsight.services.history.reexamining import examine_unexamined
from capsight.services.home import Home
from capsight.services.keeping.pruning import keep_few_rounds
from capsight.services.rounds.surveying import survey_unsurveyed
from capsight.services.search.indexing import Indexer
from capsight.services.second_look.chore import look_again

Chore = Callable[[Home, Progress], bool]
"""Does some work, and returns whether it found any.

Its progress callback raises `CancelledError` when a job is waiting, so a chore reports often, and
stores what it has done as it goes.
"""

CHORES: tuple[Chore, ...] = (
    survey_unsurveyed,
    lay_out_rows,
    examine_unexamined,
    look_again,
    keep_few_rounds,
    Indexer(),
)
"""The most urgent first."""
