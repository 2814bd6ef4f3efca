"""Reading a run's record: has it arrived, is it blowing up, is it getting anywhere?

Each answer depends only on the iterations up to the one asked about, so rewinding gives the same answers.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Bools, Floats
from model.history import History
from model.maths.descent import Plan
from model.maths.goal import TOLERANCE
from model.maths.sketch import sample_of
from model.problem import Problem, Regression, Terrain

SETTLING_TIME = 128  # iterations before a lack of progress means anything


@dataclass(frozen=True, eq=False)
class Progress:
    problem: Problem
    plan: Plan
    history: History

    def gaps(self, thetas: Floats) -> Floats:
        """How far from the end, on a scale where TOLERANCE is there. With no known optimum, the slope says."""
        if self.problem.goal:
            return self.problem.goal.strict_gap(thetas)
        if not isinstance(self.problem, Terrain):
            return np.full(len(thetas), np.inf)
        return self.problem.objective.steepness(thetas) * (TOLERANCE / self.problem.flat_below)

    def arrived(self, first: int, last: int) -> Bools:
        """For each iteration in this range: is it at the optimum, and not just passing through?"""
        there = self.gaps(self.history.thetas[max(first - 1, 0) : last + 1]) <= TOLERANCE
        if first == 0:
            there = np.append(self.plan.batches is None, there)
        coasts = bool(self.plan.optimiser.state) or self.plan.batches is not None
        return there[1:] & there[:-1] if coasts else there[1:]

    def growth(self, first: int, last: int) -> Floats:
        """For each iteration in this range: how many times J has outgrown any ordinary value."""
        costs, problem = self.history.costs[first : last + 1], self.problem
        if not self.can_diverge:
            return np.zeros(len(costs))
        at_start, ordinary = self._ordinary_costs
        with np.errstate(over="ignore"):
            # J on data, or in a bowl, can only run away upwards. Any other formula can also fall for ever.
            falls = isinstance(problem, Terrain) and not problem.goal
            return (np.abs(costs - at_start) if falls else costs - at_start) / ordinary

    @cached_property
    def _ordinary_costs(self) -> tuple[float, float]:
        """J at the start, and a change in it that would be no surprise."""
        problem = self.problem
        at_start, gradient = problem.objective.cost_and_gradient(self.plan.start)
        if isinstance(problem, Regression):
            return at_start, max(at_start, problem.cost(problem.default_start)) or 1.0
        to_fall = (
            at_start - problem.best_cost if problem.best_cost is not None else min(math.hypot(*gradient), 1e150) ** 2
        )
        return at_start, max(1.0, abs(at_start), to_fall)

    @property
    def can_diverge(self) -> bool:
        """Steps of bounded length cannot run away from an optimum, however wild they look."""
        problem, below = self.problem, self.plan.optimiser.stable_below
        if isinstance(problem, Terrain):
            return below is not None or not problem.goal
        assert isinstance(problem, Regression)
        return below is not None and (problem.is_quadratic or self.plan.alpha * problem.shrink > below)

    def reverses(self, at: int) -> bool:
        """Do most of the latest steps turn back on the one before?"""
        thetas = self.history.thetas[max(at - 7, 0) : at + 1]
        steps = np.diff(thetas, axis=0)
        sizes = np.abs(steps).max(axis=1, keepdims=True)
        if len(steps) < 2 or sizes.max() <= 1e-14 * np.abs(thetas).max():
            return False
        steps = steps / sizes.max()
        return bool(((steps[1:] * steps[:-1]).sum(axis=1) < 0).mean() > 0.5)

    def wanders(self, at: int) -> bool:
        """Is it moving about, yet no closer in its last half than in the quarter before?"""
        if at < SETTLING_TIME or not (self.problem.goal or isinstance(self.problem, Terrain)):
            return False
        earlier, later = self._window(at // 4, at // 2), self._window(at // 2, at)
        with np.errstate(all="ignore"):
            if self.gaps(later).mean() < 0.9 * self.gaps(earlier).mean():
                return False
            length = self.problem.goal.length if self.problem.goal else lambda v: np.linalg.norm(v, axis=-1)
            centre = later.mean(axis=0)
            spread, drift = length(later - centre).mean(), length(centre - earlier.mean(axis=0))
            off_centre = length(centre - self.problem.goal.best) if self.problem.goal else math.inf
        # Around the optimum; or around some other point, for so long that any drift would show.
        return bool(
            off_centre <= 1.5 * spread or (at >= 8 * SETTLING_TIME and drift <= 0.1 * spread and self._relaxed(at))
        )

    def _relaxed(self, at: int) -> bool:
        """Has even the gentlest direction had time to be descended?"""
        if not isinstance(self.problem, Regression) or self.plan.optimiser.stable_below is None:
            return True
        return (
            self.plan.alpha_at(at) * self.plan.optimiser.gain * self.problem.curvatures[self.problem.rank - 1] * at > 5
        )

    def steps_left(self, at: int, within: float = TOLERANCE) -> float | None:
        """An estimate of the steps needed to come this close. None if there is nothing to go by."""
        if self.problem.goal and self.plan.optimiser.stable_below and not self.plan.decay:
            return self._steps_by_theory(at, within)
        return self._steps_by_trend(at, within)

    def _steps_by_theory(self, at: int, within: float) -> float:
        """Near the optimum J is a bowl, and each of its axes shrinks the error by 1 − αλ a step."""
        problem, plan, theta = self.problem, self.plan, self.history.thetas[at]
        assert problem.goal
        errors = problem.directions @ (theta - problem.goal.best)
        shrink = plan.alpha * plan.optimiser.gain * problem.curvatures
        if plan.optimiser.gain > 1:  # momentum forgets no faster than this
            shrink = np.minimum(shrink, 0.5 / plan.optimiser.gain)
        log_factors = np.log1p(-np.clip(np.minimum(shrink, 2 - shrink), 0, 1 - 1e-12))
        low, high = 1.0, 1e30
        for _ in range(3):  # each pass narrows the range 15-fold, on a log scale
            steps = np.geomspace(low, high, 16)
            thetas = problem.goal.best + errors * np.exp(np.outer(steps, log_factors)) @ problem.directions
            there = (self.gaps(thetas) if within == TOLERANCE else problem.goal.gap(thetas)) <= within
            if not there.any():
                return math.inf
            low, high = steps[max(int(there.argmax()) - 1, 0)], steps[there.argmax()]
        return float(high)

    def _steps_by_trend(self, at: int, within: float) -> float | None:
        if at < 8:
            return None
        with np.errstate(all="ignore"):
            earlier, later = (
                float(self.gaps(self._window(a, b)).mean()) for a, b in ((at // 2, 3 * at // 4), (3 * at // 4, at))
            )
        if not 0 < later < earlier < math.inf:
            return math.inf if at >= SETTLING_TIME else None
        to_go, rate = math.log(max(later / within, 1.0)), math.log(earlier / later)
        if self.plan.decay:  # the gap then shrinks as a power of the step count
            return at * math.expm1(min(to_go / rate * math.log(7 / 5), 200))
        if self.plan.optimiser.stride:  # such steps keep their length, however near the end
            to_go = min(to_go, 1.0)
        return at / 4 * to_go / rate if rate else math.inf

    def _window(self, first: int, last: int) -> Floats:
        return self.history.thetas[first + 1 + sample_of(last - first, 256)]
