"""What a check reports."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """Capsight works, but somebody should know."""
    FAILURE = "failure"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    detail: str
    remedy: str | None = None


def ok(detail: str) -> Finding:
    return Finding(Verdict.OK, detail)


def warning(detail: str, remedy: str) -> Finding:
    return Finding(Verdict.WARNING, detail, remedy)


def failure(detail: str, remedy: str) -> Finding:
    return Finding(Verdict.FAILURE, detail, remedy)


def refusal(error: Exception) -> Finding:
    """From a `CapsightError`, whose first sentence is the cause and whose others are the remedy."""
    cause, stop, remedy = str(error).partition(". ")
    return Finding(Verdict.FAILURE, cause + stop.strip(), remedy or "Correct that, and try again.")
