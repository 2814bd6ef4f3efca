"""Which of the syllabus's seven states a run is in."""

import math
from dataclasses import dataclass
from typing import Literal

from model.problem import Regression
from model.rates import stable_limit
from model.track import Moment

State = Literal["converged", "converging", "crawling", "oscillating", "noisy", "diverging", "separable"]
THOUSANDS = 2000  # of steps
BARELY = 0.005  # a change in J, per step, as a share of J


@dataclass(frozen=True)
class Diagnosis:
    state: State
    alpha_limit: float | None
    gap: float | None  # the distance to the optimum as a share of its size, if it is known
    steps_left: float | None = None  # an estimate, to converge
    steps_to_near: float | None = None  # and to come within 1 %, if it is not yet


def diagnose(moment: Moment) -> Diagnosis:
    track, at = moment.track, moment.iteration
    problem, progress = track.problem, track.progress
    limit = stable_limit(problem, track.plan)
    gap = float(problem.goal.gap(moment.theta)) if problem.goal else None
    if state := _plain_state(moment, limit):
        return Diagnosis(state, limit, gap)
    to_near = progress.steps_left(at, within=0.01) if gap is not None and gap > 0.01 else None
    to_converge = None if track.plan.batches else progress.steps_left(at)
    to_go = to_near if track.plan.batches and not track.plan.decay else to_converge or progress.steps_left(at)
    slow = (to_go or 0) >= THOUSANDS and _barely_moves(moment)
    return Diagnosis("crawling" if slow else "converging", limit, gap, to_converge, to_near)


def _plain_state(moment: Moment, limit: float | None) -> State | None:
    """The states that need no forecast."""
    track, at, stop = moment.track, moment.iteration, moment.stop
    progress, plan = track.progress, track.plan
    if stop and stop.diverged:
        return "diverging"
    if progress.arrived(at, at)[0]:
        return "converged"
    if _blows_up(moment, limit):
        return "diverging"
    if isinstance(track.problem, Regression) and track.problem.separation:
        return "separable"
    if plan.batches:
        return "noisy" if progress.wanders(at) else None
    return "oscillating" if progress.reverses(at) or progress.wanders(at) else None


def _blows_up(moment: Moment, limit: float | None) -> bool:
    plan, at = moment.track.plan, moment.iteration
    if limit is not None:
        return plan.alpha > limit * (1 + 1e-12)
    growth = moment.track.progress.growth(max(at - 10, 0), at)
    return not plan.decay and growth[-1] > (1e6 if plan.batches else 100) and growth[-1] > growth[0]


def _barely_moves(moment: Moment) -> bool:
    at = moment.iteration
    lag = at // 2 if moment.track.plan.batches else min(at, 3)
    if not lag:
        return False
    before = Moment(moment.track, at - lag).cost
    return math.isclose(before, moment.cost, rel_tol=min(BARELY * lag, 0.9))
