"""The command line. Qt is imported only if a window or a picture is asked for."""

import argparse
import io
import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from model.i18n import _, set_language
from model.limits import InputError
from model.maths.optimisers import OPTIMISERS
from model.options import experiment_from
from model.report import readable, summary
from model.timeline import Timeline
from model.track import Moment


def run(words: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old console may have no α
    try:
        command = words[0] if words and words[0] in _COMMANDS else ""
        options = _parser(command).parse_args(words[1:] if command else words)
        set_language(options.lang or "en")
        return _COMMANDS[command](options)
    except InputError as error:
        return _fail(str(error), 2)
    except MemoryError:
        return _fail(_("There is not enough memory for this."), 2)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        return _fail(_("Unexpected error: {error}").format(error=repr(error)), 1)


def _fail(message: str, status: int) -> int:
    print("descent-lab:", " ".join(message.splitlines()), file=sys.stderr)
    return status


def _open_window(options: argparse.Namespace) -> int:
    from gui.launch import launch

    return launch(experiment_from(options))


def _fit(options: argparse.Namespace) -> int:
    experiment = experiment_from(options)
    experiment = replace(experiment, runs=(experiment.run,), selected=0)
    timeline = Timeline.of(experiment)
    if timeline.trouble:
        raise InputError(timeline.trouble)
    track = timeline.tracks[experiment.run.colour]
    moment = Moment(track, track.finish(_counter()).iteration)
    print(
        json.dumps(summary(experiment, moment), allow_nan=False) if options.json else readable(experiment, moment),
        flush=True,
    )
    return 0


def _counter() -> Callable[[int], None]:
    """On a terminal, a run that takes a while shows how far it is. The report then overwrites that."""
    due = time.monotonic() + 0.5

    def show(iteration: int) -> None:
        nonlocal due
        if time.monotonic() > due and sys.stderr.isatty():
            due = time.monotonic() + 0.2
            print(f"{iteration:,}", end="\r", file=sys.stderr, flush=True)

    return show


_COMMANDS: dict[str, Callable[[argparse.Namespace], int]] = {"": _open_window, "fit": _fit}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def _parser(command: str) -> argparse.ArgumentParser:
    about = {
        "": _("Open the window. `descent-lab fit --help` tells how to run without one."),
        "fit": _("Descend until the run stops, and report the result beside the exact answer."),
    }
    parser = _Parser(prog=f"descent-lab {command}".strip(), description=about[command], allow_abbrev=False)
    source = parser.add_mutually_exclusive_group(required=bool(command))
    source.add_argument("source", nargs="?", metavar="SOURCE", help=_("a data file"))
    source.add_argument("--example", metavar="NAME", help=_("a built-in example, such as house or bowl"))
    source.add_argument("--formula", help=_('a cost in one or two variables, such as "w1^2 + sin(w2)"'))
    parser.add_argument("--lang", choices=["en", "zh"], help=_("the language"))
    if command == "fit":
        parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    _add_model_options(parser.add_argument_group(_("model")).add_argument)
    _add_descent_options(parser.add_argument_group(_("descent")))
    _add_reading_options(parser.add_argument_group(_("reading a file (all detected unless given)")).add_argument)
    return parser


def _add_model_options(add: Callable[..., object]) -> None:
    add("--target", metavar="COL", help=_("a name, or a position from 1; default: the last numeric column"))
    add("--features", metavar="COL,COL", help=_('default: the other numeric columns; "" for the intercept alone'))
    add("--model", dest="kind", choices=["linear", "logistic"])
    add("--positive", metavar="LABEL", help=_("the class to tell from the rest"))
    add("--threshold", type=float, metavar="P", help=_("call a row positive from this probability; default 0.5"))
    add("--degree", type=int, metavar="N", help=_("polynomial terms up to this degree, 1 to 12"))
    add("--no-intercept", dest="intercept", action="store_false", default=None, help=_("fit through the origin"))
    add("--no-scale", dest="standardise", action="store_false", default=None, help=_("do not standardise"))
    add("--l2", type=float, metavar="LAMBDA", help=_("the L2 penalty λ"))
    add("--test-share", type=float, metavar="F", help=_("hold out this fraction of the rows"))


def _add_descent_options(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--optimizer", dest="optimiser", choices=list(OPTIMISERS))
    add("--alpha", type=float, metavar="A", help=_("the learning rate; default: automatic"))
    add("--decay", type=float, metavar="D", help=_("step t uses α / (1 + D·t)"))
    add("--batch-size", type=int, metavar="N", help=_("rows in each step; default: all"))
    add("--no-shuffle", dest="shuffle", action="store_false", default=None, help=_("deal batches in file order"))
    add("--seed", type=int, metavar="N", help=_("for shuffling and for choosing test rows"))
    add("--start", metavar="V,V", help=_("as descended, b first; write --start=-1,2"))
    stop = group.add_mutually_exclusive_group().add_argument
    stop("--iterations", type=int, metavar="N", help=_("stop after exactly N updates"))
    stop("--min-change", dest="change", type=float, metavar="E", help=_("stop when J changes by less than E"))
    stop("--min-gradient", dest="gradient", type=float, metavar="E", help=_("stop when ‖∇J‖ is less than E"))


def _add_reading_options(add: Callable[..., object]) -> None:
    add("--sheet", metavar="NAME", help=_("which sheet of a workbook"))
    add("--delimiter", metavar="CHAR", help=_("what separates the columns"))
    add("--decimal", choices=[".", ","], metavar="CHAR", help=_("the decimal mark: . or ,"))
    add("--header", action=argparse.BooleanOptionalAction, help=_("whether the first row names the columns"))
    add("--skip", type=int, metavar="N", help=_("lines above the table"))
