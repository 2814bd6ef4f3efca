"""Exports that need no window."""

from dataclasses import replace
from pathlib import Path

from model.experiment import Experiment
from model.files import script, tables
from model.limits import InputError
from model.long_work import Report
from model.scene import Scene
from model.timeline import Timeline
from model.view import View


def computed_scene(experiment: Experiment, cursor: int | None, view: View, report: Report) -> Scene:
    """Worked out afresh, here and now: up to the cursor or, with none, until every run has stopped."""
    timeline = Timeline.of(experiment)
    if timeline.trouble:
        raise InputError(timeline.trouble)
    while True:
        end = timeline.room if timeline.end is None else timeline.end
        goal = min(timeline.last_cursor(past_divergence=cursor or 0), end if cursor is None else cursor)
        done = timeline.computed_up_to(goal)
        if done == goal:
            return Scene(timeline, view=view, furthest=goal).at(goal)
        report(done / goal)
        timeline.extend(timeline.compute(goal, seconds=0.004))


def write_script(path: Path, experiment: Experiment, cursor: int | None, report: Report) -> None:
    alone = replace(experiment, runs=(experiment.run,), selected=0)
    moment = computed_scene(alone, cursor, View(), report).moment
    assert moment
    script.write_script(path, alone, moment)


def write_iterations(path: Path, experiment: Experiment, cursor: int | None, report: Report) -> None:
    scene = computed_scene(experiment, cursor, View(), lambda share: report(share / 2))
    tables.write_iterations(path, experiment, scene.moments, lambda share: report((1 + share) / 2))
