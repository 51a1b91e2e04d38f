"""Clustering a round's labels and images."""

from capsight.db.tables import Round
from capsight.services.home import Home
from capsight.services.rounds.results import Rows
from capsight.services.rounds.snapshot import Snapshot
from capsight.services.rounds.vectors import RoundVectors


def analyse(
    home: Home, snapshot: Snapshot, round_: Round, rows: Rows, vectors: RoundVectors
) -> None:
    """Write the analysis into the round's folder."""
