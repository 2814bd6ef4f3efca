"""The best parameters, found without descending: the normal equation, and Newton's method."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from model.arrays import Floats
from model.maths.losses import SQUARED_ERROR, sigmoid
from model.maths.objective import CHUNK, Objective, triangular_factor

RANK_TOLERANCE = 1e-11  # a direction this much flatter than the steepest is rounding noise
Separation = Literal["complete", "partial"]


@dataclass(frozen=True, eq=False)
class Solution:
    theta: Floats | None  # None where the classes can be separated, so that J falls for ever
    rank: int  # less than the number of parameters if many fits are equally good
    separation: Separation | None = None
    newton_steps: int = 0


def solve(objective: Objective) -> Solution:
    return least_squares(objective) if objective.loss is SQUARED_ERROR else newton(objective)


def least_squares(objective: Objective) -> Solution:
    """Solve the normal equation XᵀXθ = Xᵀy.

    Forming XᵀX would square every rounding error. In directions where XᵀX is the identity
    the equation is simply θ = Xᵀy, so it is solved there.
    """
    U, directions = _whitening(objective.X, objective)
    return Solution(directions @ (U[: len(objective.y)].T @ objective.y), rank=directions.shape[1])


def newton(objective: Objective) -> Solution:
    """Repeat θ ← θ − H⁻¹∇J, with H the matrix of second derivatives, until the scores stop moving."""
    _, directions = _whitening(triangular_factor(objective.X), objective)
    rank, Z, signs = directions.shape[1], objective.X @ directions, 2 * objective.y - 1
    penalty = 0.0 if objective.penalty is None else directions.T * objective.penalty @ directions
    theta = np.zeros(len(directions))
    cost, gradient = objective.cost_and_gradient(theta)
    steps, largest = 0, np.inf
    while largest > 1e-7 and steps < 200:  # after a step that small, the next would be about its square
        steps += 1
        scores = objective.X @ theta
        if objective.penalty is None and (signs * scores).min() > 1e-6:
            return Solution(None, rank, "complete")
        H = _weighted_gram(Z, _variance(scores)) / objective.m + penalty
        move = -np.linalg.lstsq(H, directions.T @ gradient, rcond=1e-15)[0]
        gains = signs * (Z @ move)  # how much further each row moves to its own side
        largest = np.abs(gains).max(initial=0)
        if objective.penalty is None and largest > 0.1 and gains.min() > -1e-9 * largest:
            return Solution(None, rank, "complete" if gains.min() > 1e-6 * largest else "partial")
        theta, cost, gradient = _damped_step(objective, theta, directions @ move, cost)
    return Solution(theta, rank, newton_steps=steps)


def _damped_step(objective: Objective, theta: Floats, step: Floats, cost: float) -> tuple[Floats, float, Floats]:
    """Far from the optimum a full Newton step can overshoot, so halve it until J does not rise."""
    for _ in range(40):
        new_cost, gradient = objective.cost_and_gradient(theta + step)
        if new_cost <= cost * (1 + 1e-10):
            return theta + step, new_cost, gradient
        step = step / 2
    return theta, *objective.cost_and_gradient(theta)


def curvatures(objective: Objective, theta: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of J's second derivatives at θ, largest first, and their directions as rows."""
    X = objective.X
    if objective.loss is not SQUARED_ERROR:
        X = triangular_factor(X * np.sqrt(_variance(X @ theta))[:, None])
    _, sizes, directions = np.linalg.svd(_with_penalty_rows(X, objective))
    return np.pad(sizes**2 / objective.m, (0, len(theta) - len(sizes))), directions


def _variance(scores: Floats) -> Floats:
    """p(1 − p), from whichever of the two is small, since that one is accurate."""
    small = sigmoid(-np.abs(scores))
    return small * (1 - small)


def _weighted_gram(Z: Floats, weights: Floats) -> Floats:
    chunks = (slice(first, first + CHUNK) for first in range(0, len(Z), CHUNK))
    return np.sum([Z[rows].T * weights[rows] @ Z[rows] for rows in chunks], axis=0)


def _with_penalty_rows(X: Floats, objective: Objective) -> Floats:
    """An L2 penalty acts like one more row for each weight, which asks that weight to be 0."""
    if objective.penalty is None:
        return X
    return np.vstack([X, np.diag(np.sqrt(objective.penalty * objective.m))])


def _whitening(X: Floats, objective: Objective) -> tuple[Floats, Floats]:
    """U and `directions` with X @ directions = U and UᵀU = I, leaving out directions that X cannot see."""
    X = _with_penalty_rows(X, objective)
    # Only a penalised problem is ever solved in raw units, where the columns' sizes need evening out.
    lengths = np.ones(X.shape[1]) if objective.penalty is None else np.linalg.norm(X, axis=0)
    U, sizes, Vt = np.linalg.svd(X / lengths, full_matrices=False)
    seen = sizes > RANK_TOLERANCE * sizes[0]
    return U[:, seen], Vt[seen].T / sizes[seen] / lengths[:, None]
