"""Which of the syllabus's seven states a run is in."""

import math
from dataclasses import dataclass
from typing import Literal

from model.problem import Regression
from model.rates import stable_limit
from model.stopping import Stop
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
    if state := _plain_state(moment):
        return Diagnosis(state, limit, gap)
    to_near = progress.steps_left(at, within=0.01) if gap is not None and gap > 0.01 else None
    # Noise has the last word on when a stochastic run converges, so only its coming near is forecast.
    to_converge = None if track.plan.batches else progress.steps_left(at)
    slow = (to_converge or to_near or 0) >= THOUSANDS and _barely_moves(moment)
    given_up = moment.stop == Stop(at, "hopeless")
    return Diagnosis("crawling" if slow or given_up else "converging", limit, gap, to_converge, to_near)


def _plain_state(moment: Moment) -> State | None:
    """The states that need no forecast."""
    track, at, stop = moment.track, moment.iteration, moment.stop
    progress, plan = track.progress, track.plan
    if stop and stop.diverged:
        return "diverging"
    if progress.arrived(at, at)[0]:
        return "converged"
    if _blows_up(moment):
        return "diverging"
    if isinstance(track.problem, Regression) and track.problem.separation:
        return "separable"
    if plan.batches:
        return "noisy" if (stop and stop.cause == "noisy") or progress.wanders(at) else None
    leaps_about = stop == Stop(at, "hopeless") and not _barely_moves(moment)
    overshoots = progress.reverses(at) or progress.climbs(at)
    return "oscillating" if leaps_about or overshoots or progress.wanders(at) else None


def _blows_up(moment: Moment) -> bool:
    progress, plan, at = moment.track.progress, moment.track.plan, moment.iteration
    if stable_limit(moment.track.problem, plan) is not None:
        return progress.is_unstable(at)
    growth = progress.growth(max(at - 10, 0), at)
    soars = not plan.decay and growth[-1] > (1e6 if plan.batches else 100) and growth[-1] > growth[0]
    return soars or progress.falls_for_ever(at)


def _barely_moves(moment: Moment) -> bool:
    at = moment.iteration
    lag = at // 2 if moment.track.plan.batches else min(at, 3)
    if not lag:
        return False
    before = Moment(moment.track, at - lag).cost
    return math.isclose(before, moment.cost, rel_tol=min(BARELY * lag, 0.9))
