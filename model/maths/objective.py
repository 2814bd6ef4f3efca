"""The cost J(θ) of a model on data, and its gradient.

    J(θ)  = 1/m Σ loss(θᵀxᵢ, yᵢ) + ½ Σ penaltyⱼ θⱼ²
    ∇J(θ) = 1/m Xᵀ(prediction − y) + penalty · θ

Shapes: X (rows, p), y (rows,), θ (p,), and `thetas` (k, p) for many points at once.
The intercept is a column of ones in X. penalty (p,) is λ/m for each weight and 0 for the intercept.
"""

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from model.arrays import Floats, Ints
from model.maths.losses import SQUARED_ERROR, Loss

CHUNK = 2**14  # rows at a time, so that intermediate arrays stay in the processor's cache


class Cost(Protocol):
    """Anything that can be descended."""

    def cost_and_gradient(self, theta: Floats) -> tuple[float, Floats]: ...

    def costs(self, thetas: Floats) -> Floats: ...


@dataclass(slots=True, eq=False)
class Objective:
    X: Floats
    y: Floats
    loss: Loss
    m: int  # how many rows of data X stands for
    penalty: Floats | None = None
    _m: Floats = field(init=False)  # NumPy divides by an array of one number quicker than by a number

    def __post_init__(self) -> None:
        self._m = np.array(float(self.m))

    def cost_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        if len(self.y) <= CHUNK:
            total, errors = self.loss.total_and_errors(self.X.dot(theta), self.y)
            gradient = errors.dot(self.X)
        else:
            total, gradient = self._sums_by_chunks(theta)
        cost = total / self.m
        gradient /= self._m
        if self.penalty is not None:
            pull = self.penalty * theta
            cost += float(pull.dot(theta)) / 2
            gradient += pull
        return cost, gradient

    def _sums_by_chunks(self, theta: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros_like(theta)
        for first in range(0, len(self.y), CHUNK):
            X, y = self.X[first : first + CHUNK], self.y[first : first + CHUNK]
            part, errors = self.loss.total_and_errors(X @ theta, y)
            total += part
            gradient += errors @ X
        return total, gradient

    def costs(self, thetas: Floats) -> Floats:
        """J at many points."""
        costs = np.empty(len(thetas))
        at_once = max(1, 2 * CHUNK // len(self.y))
        with np.errstate(all="ignore"):  # far out J overflows, and is then not drawn
            for first in range(0, len(thetas), at_once):
                scores = self.X @ thetas[first : first + at_once].T
                costs[first : first + at_once] = self.loss.each(scores, self.y[:, None]).sum(axis=0) / self.m
            return costs if self.penalty is None else costs + thetas**2 @ self.penalty / 2

    def on_rows(self, rows: Ints | slice) -> "Objective":
        """The cost of one batch. The penalty stays that of all the rows."""
        y = self.y[rows]
        return Objective(self.X[rows], y, self.loss, len(y), self.penalty)

    def condensed(self) -> "Objective":
        """For squared error, at most p + 1 rows with the same cost and gradient as all m. Other losses need them all.

        Write [X y] = QR. Q only rotates, so ‖Xθ − y‖ is the same for the rows of R as for the data.
        """
        if self.loss is not SQUARED_ERROR:
            return self
        R = triangular_factor(self.X, self.y)
        return replace(self, X=np.ascontiguousarray(R[:, :-1]), y=R[:, -1].copy())

    def effort(self, rows: int | None = None) -> int:
        """About how many multiplications one step takes as long as, on all the rows or on this many."""
        numpy_calls, exponential = 10_000, 0 if self.loss is SQUARED_ERROR else 20
        return numpy_calls + (rows or len(self.y)) * (self.X.shape[1] + exponential)


def triangular_factor(*columns: Floats) -> Floats:
    """R of the QR decomposition of these columns side by side, worked out a chunk of rows at a time."""
    R = np.column_stack([part[:0] for part in columns])
    for first in range(0, len(columns[0]), CHUNK):
        chunk = np.column_stack([part[first : first + CHUNK] for part in columns])
        R = np.asarray(np.linalg.qr(np.vstack([R, chunk]), mode="r"))
    return R
