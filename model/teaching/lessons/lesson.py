"""A lesson, once it has been read."""

import re
import shlex
from argparse import Namespace
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from model import edits
from model.arguments import Parser, add_experiment_arguments
from model.comparing import COMPARISONS
from model.experiment import Experiment
from model.i18n import _
from model.limits import InputError
from model.options import open_source, with_options
from model.scene import Scene
from model.teaching.lessons.facts import Condition
from model.timeline import Timeline

# In a page's text: $formula$, `code`, **bold** and {fact}. “$3 and $4” is not a formula.
MARKUP = re.compile(
    r"\$(?!\s)(?P<formula>[^$\n]+)(?<!\s)\$(?!\d)|`(?P<code>[^`]+)`|\*\*(?P<bold>.+?)\*\*|\{(?P<fact>[^{}]+)\}",
    re.DOTALL,
)


@dataclass(frozen=True)
class Arrangement:
    """How a page is set up, or how its goal is solved."""

    options: str = ""  # the words of the command line
    add: tuple[dict[str, float], ...] = ()  # rows
    compare: str | None = None
    by_rows_seen: bool = False
    iteration: int | str = 0  # or "end"
    direction: float | None = None  # φ, in degrees
    view: dict[str, Any] = field(default_factory=dict)

    @property
    def only_moves_the_cursor(self) -> bool:
        return self == Arrangement(iteration=self.iteration)

    def experiment(self, folder: Path, base: Experiment | None = None) -> Experiment:
        """A solution builds on its page's experiment, which is `base`."""
        options = self._parsed()
        names_a_source = any(name is not None for name in (options.source, options.example, options.formula))
        if base and not names_a_source:
            experiment = with_options(base, options)
        else:
            experiment = open_source(options, folder).saved.experiment
        for cells in self.add:
            if not experiment.has_data:
                raise InputError(_("a landscape has no rows to add to"))
            row = {_numeric_column(experiment, name): value for name, value in cells.items()}
            experiment = edits.add_rows(experiment, row)
        if self.compare:
            track = Timeline.checked(experiment).tracks[experiment.run.colour]
            experiment = COMPARISONS[self.compare].runs_like(experiment, track)
        return replace(experiment, by_rows_seen=True) if self.by_rows_seen else experiment

    def _parsed(self) -> Namespace:
        try:
            return _parser().parse_args(shlex.split(self.options))
        except ValueError:
            raise InputError(_("a quotation mark in the options is not closed")) from None


def _numeric_column(experiment: Experiment, name: str) -> str:
    if experiment.table.column(name).is_text:
        raise InputError(_("“{name}” holds text, and only numbers can be added").format(name=name))
    return name


@cache
def _parser() -> Parser:
    parser = Parser(add_help=False, allow_abbrev=False)
    add_experiment_arguments(parser)
    return parser


@dataclass(frozen=True)
class Goal:
    """Something to do, checked from the real state of the experiment."""

    ask: str
    check: tuple[Condition, ...]
    solution: Arrangement
    hint: str = ""
    done: str = ""

    def is_met(self, scene: Scene) -> bool:
        return all(condition.holds(scene) for condition in self.check)


@dataclass(frozen=True)
class Question:
    ask: str
    choices: tuple[str, ...]
    answer: int  # from 1
    hint: str = ""
    done: str = ""


@dataclass(frozen=True)
class Line:
    """Of a derivation."""

    formula: str
    reason: str


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    setup: Arrangement
    show: tuple[str, ...]  # panels
    settings: tuple[str, ...]  # sections
    lines: tuple[Line, ...] = ()
    task: Goal | Question | None = None


@dataclass(frozen=True)
class Lesson:
    key: str  # under which progress is remembered: its number, or its file
    title: str
    pages: tuple[Page, ...]
    folder: Path  # where its data files are
