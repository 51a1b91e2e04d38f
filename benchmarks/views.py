"""The workbench: its two algorithms beside their baselines, its reads, and its drawing."""

from benchmarks import coclustering, grid, reads, screens
from benchmarks.rounds import copy_of, first_round
from benchmarks.setting import Figures, Setting
from capsight.services.chores import CHORES
from capsight.services.search.indexing import Indexer


def run(setting: Setting) -> Figures:
    """The views are timed once a worker would have done its chores, but for the search index."""
    first = first_round(setting)
    figures = {**grid.figures(first, setting), **coclustering.figures(first, setting)}
    with copy_of(first, own_cache=True) as home:
        for chore in CHORES:
            while not isinstance(chore, Indexer) and chore(home, setting.progress):
                pass
        return {**figures, **screens.figures(home, setting), **reads.figures(home, setting)}
