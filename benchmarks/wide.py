"""Everything that the table of targets leaves out, at three sizes, ranked by how far it is from feeling quick."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks.bench import Bench, Figures
from benchmarks.data import Data
from benchmarks.probes.timing import median_of
from benchmarks.report import markdown, number

SIZES = (200, 20_000, 200_000)  # none of them is in the table of targets
FRAME, JOB, STALL = 1000 / 60, 500, 100  # milliseconds allowed


@dataclass(frozen=True)
class Timing:
    what: str
    rows: int
    allowed: float
    taken: float
    stall: float = math.nan  # the longest that the window went without answering

    @property
    def gap(self) -> float:
        return math.inf if math.isnan(self.taken) else max(self.taken / self.allowed, self.stall / STALL)


def _timings(found: Figures, allowed: float, data: Data | None = None) -> Iterator[Timing]:
    shape, rows = (f" ({data.kind} × {data.features})", data.rows) if data else ("", SIZES[0])
    for what, figures in found.items():
        is_job = len(figures) > 1  # only a job's stall is timed
        yield Timing(what + shape, rows, JOB if is_job else allowed, *figures)


def panels(bench: Bench) -> Iterator[Timing]:
    for kind, features in (("linear", 1), ("logistic", 2), ("linear", 13)):
        for data in bench.data(kind, *SIZES, features=features):
            yield from _timings(bench.window("tour.panels", bench.words(data)), FRAME, data)
    if bench.only in "formula":
        found = bench.window("tour.panels", ["--formula", "w1^2 + 3*sin(w2) + w2^2/4"])
        yield from _timings({f"{what} (formula)": figures for what, figures in found.items()}, FRAME)


def optimisers(bench: Bench) -> Iterator[Timing]:
    for data in (*bench.data("linear", *SIZES), *bench.data("logistic", *SIZES)):
        yield from _timings(bench.window("tour.optimisers", bench.words(data)), FRAME, data)


def lessons(bench: Bench) -> Iterator[Timing]:
    yield from _timings(bench.window("tour.lessons", []), JOB)


def files(bench: Bench) -> Iterator[Timing]:
    for data in bench.data("linear", *SIZES, features=4):
        yield from _timings(bench.window("files.every_kind", [], path=bench.file(data)), JOB, data)


def fit(bench: Bench) -> Iterator[Timing]:
    for kind, features in (("linear", 1), ("linear", 13), ("logistic", 2), ("logistic", 13)):
        for data in bench.data(kind, *SIZES, features=features):
            bench.file(data)  # written now, and not out of the time allowed for repeats
            yield from _timings({"descent-lab fit": [median_of(partial(bench.fit, data), 3, 1.5)]}, JOB, data)


def table(timings: list[Timing], top: int) -> str:
    by_name: dict[str, list[Timing]] = defaultdict(list)
    for timing in sorted(timings, key=lambda timing: -timing.gap):
        by_name[timing.what].append(timing)
    head = ["Milliseconds", *(f"{rows:,} rows" for rows in SIZES), "Growth", "Stall", "Gap"]
    over = sum(same[0].gap > 1 for same in by_name.values())
    return (
        f"{markdown(head, map(_cells, list(by_name.values())[:top]))}\n\n"
        f"- {over} of {len(by_name)} have a gap above 1: the worst figure over what is allowed, which is "
        f"{FRAME:.1f} ms for a gesture, {JOB} ms for a job and {STALL} ms for a stall.\n"
        "- Growth is for ten times the rows. Lessons and formulas have one size, in the first column.\n"
    )


def _cells(worst_first: list[Timing]) -> list[str]:
    taken = [next((each.taken for each in worst_first if each.rows == rows), math.nan) for rows in SIZES]
    worst, stall = worst_first[0], max(each.stall for each in worst_first)
    return [worst.what, *map(number, taken), number(taken[2] / taken[1], "×"), number(stall), number(worst.gap, "×")]


GROUPS: dict[str, Callable[[Bench], Iterator[Timing]]] = {
    group.__name__: group for group in (panels, optimisers, lessons, files, fit)
}
