"""A cost given by a formula in one or two variables, with no data behind it."""

from functools import cached_property
from typing import Literal

import numpy as np

from model.arrays import Floats
from model.maths.descent import HUGE
from model.maths.expression import derivative, evaluator, polynomial_degree, write
from model.maths.formula import parse

FlatSpot = Literal["minimum", "maximum", "saddle", "level"]

_FLAT_SPOTS: dict[tuple[bool, bool], FlatSpot] = {  # by whether J is higher anywhere around, and lower anywhere
    (True, True): "saddle",
    (True, False): "minimum",
    (False, True): "maximum",
    (False, False): "level",
}


class Landscape:
    def __init__(self, text: str) -> None:
        self.expression, self.names = parse(text)
        self.slopes = [derivative(self.expression, by) for by in range(len(self.names))]
        self._value = evaluator([self.expression])
        self._value_and_slopes = evaluator([self.expression, *self.slopes])
        self.is_quadratic = polynomial_degree(self.expression) <= 2

    def cost_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """NaN outside the formula's domain."""
        with np.errstate(all="ignore"):
            cost, *slopes = self._value_and_slopes(theta)
        return float(cost), np.array(slopes)

    def costs(self, thetas: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._value(thetas.T)[0], len(thetas))

    def steepness(self, thetas: Floats) -> Floats:
        """‖∇J‖ at many points."""
        with np.errstate(all="ignore"):
            squares = sum(slope**2 for slope in self._value_and_slopes(thetas.T)[1:])
            return np.broadcast_to(np.sqrt(squares), len(thetas))

    @cached_property
    def written(self) -> str:
        return write(self.expression, self.names)

    @cached_property
    def written_slopes(self) -> list[str]:
        return [write(slope, self.names) for slope in self.slopes]

    def hessian(self, theta: Floats) -> Floats:
        """Second derivatives, from the exact gradient a little to each side; zeros where there are none."""
        reach = 1.0 if self.is_quadratic else 1e-5 * max(1.0, float(np.abs(theta).max()))
        with np.errstate(all="ignore"):
            rows = [
                (self.cost_and_gradient(theta + nudge)[1] - self.cost_and_gradient(theta - nudge)[1]) / (2 * reach)
                for nudge in reach * np.eye(len(theta))
            ]
        return np.array(rows) if np.isfinite(rows).all() else np.zeros((len(theta), len(theta)))

    def kind_of(self, theta: Floats) -> FlatSpot:
        """What a point with no slope is, by whether J is higher or lower on a small ring around it."""
        directions = np.linalg.eigh(self.hessian(theta))[1].T
        if len(theta) == 2:
            angles = np.linspace(0, np.pi, 16, endpoint=False)
            directions = np.vstack([directions, np.column_stack([np.cos(angles), np.sin(angles)])])
        here, gradient = self.cost_and_gradient(theta)
        directions = np.vstack([directions, -directions])
        signs = np.zeros(len(directions))
        for radius in (1e-1, 1e-2, 1e-3, 1e-4):  # in each direction, the nearest measurable difference counts
            rises = self.costs(theta + radius * directions) - here
            noise = 1e-13 * abs(here) + radius * np.linalg.norm(gradient) + 1e-15 * np.nan_to_num(np.abs(rises)).max()
            signs = np.where(np.abs(rises) > 100 * noise, np.sign(rises), signs)
        return _FLAT_SPOTS[bool((signs > 0).any()), bool((signs < 0).any())]

    def overflows(self, theta: Floats) -> bool:
        """Is J too large to work out here, rather than not defined?"""
        try:
            with np.errstate(all="ignore", over="raise"):
                return bool(HUGE**2 <= abs(self._value_and_slopes(theta)[0]) < np.inf)
        except FloatingPointError:
            return True

    def is_bottomless(self, theta: Floats, step: Floats) -> bool:
        """Going on in the direction of this step, does J only ever fall, and without bound?"""
        costs = self.costs(theta + np.outer(np.geomspace(1, 1e40, 600), step))
        costs = np.maximum(costs[~np.isnan(costs)], -1e300)
        return bool(len(costs) and (costs[1:] <= costs[:-1]).all() and costs[-1] < -1e12 * (1 + abs(costs[0])))

    def minimum_near(self, theta: Floats) -> Floats | None:
        """Polish a guess by Newton's method. None if that does not end in a minimum."""
        for _ in range(40):
            gradient, H = self.cost_and_gradient(theta)[1], self.hessian(theta)
            if not np.isfinite(gradient).all() or np.linalg.eigvalsh(H)[0] <= 1e-12 * np.abs(H).max():
                return None
            step = np.linalg.solve(H, gradient)
            theta = theta - step
            if np.linalg.norm(step) <= 1e-10 * max(1.0, float(np.linalg.norm(theta))):
                return theta
        return None
