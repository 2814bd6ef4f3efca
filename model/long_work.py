"""How long work says how far it has got."""

from collections.abc import Callable

Report = Callable[[float], None]  # is told the fraction done, and may raise to cancel the work


def unwatched(fraction: float) -> None:
    """The report of work that nobody follows."""


def stage(report: Report, start: float, end: float) -> Report:
    """Progress through one stage, reported as progress through the whole."""
    return lambda done: report(start + (end - start) * done)
