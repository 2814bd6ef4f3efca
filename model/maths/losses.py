"""What one row costs. This is the only place where linear and logistic regression differ.

Arrays hold one entry for each row. A row's score is θᵀx; its error is prediction − y.
"""

from typing import Protocol

import numpy as np

from model.arrays import Floats


class Loss(Protocol):
    most_curvature: float  # the largest second derivative of a row's loss by its score

    def predict(self, scores: Floats) -> Floats: ...

    def each(self, scores: Floats, y: Floats) -> Floats:
        """Each row's loss."""

    def total_and_errors(self, scores: Floats, y: Floats) -> tuple[float, Floats]:
        """The sum of `each`, and the errors, sharing their work. Descent spends its time here."""


class SquaredError:
    """½(ŷ − y)², where ŷ is the score itself."""

    most_curvature = 1.0

    def predict(self, scores: Floats) -> Floats:
        return scores

    def each(self, scores: Floats, y: Floats) -> Floats:
        return (scores - y) ** 2 / 2

    def total_and_errors(self, scores: Floats, y: Floats) -> tuple[float, Floats]:
        errors = scores - y
        return float(errors.dot(errors)) / 2, errors


class CrossEntropy:
    """−[y log p + (1 − y) log(1 − p)], where p = σ(score).

    Written that way it is NaN as soon as p rounds to 0 or 1. With z the score, it equals
    max(z, 0) − y·z + log(1 + e^−|z|), in which nothing can overflow.
    """

    most_curvature = 0.25  # p(1 − p), at p = ½

    def predict(self, scores: Floats) -> Floats:
        return sigmoid(scores)

    def each(self, scores: Floats, y: Floats) -> Floats:
        return np.maximum(scores, 0) - y * scores + np.log1p(np.exp(-np.abs(scores)))

    def total_and_errors(self, scores: Floats, y: Floats) -> tuple[float, Floats]:
        tail = np.exp(-np.abs(scores))
        wrong_side = ~np.signbit(scores) - y  # ±1 where the score's sign is wrong, else 0
        total = wrong_side.dot(scores) + _sum_of_log1p(tail)
        tail /= 1 + tail  # now the probability of the less likely class
        return float(total), wrong_side - np.copysign(tail, scores)


def _sum_of_log1p(tails: Floats) -> float:
    """Σ log(1 + tail). Logarithms are slow, so on many rows take the log of products: log a + log b = log ab."""
    if len(tails) > 1024:
        products = np.multiply.reduceat(1 + tails, np.arange(0, len(tails), 512))  # each at most 2⁵¹²
        total = float(np.log(products).sum())
        if total > 1:  # a smaller one would lose digits in 1 + tail
            return total
    return float(np.log1p(tails).sum())


def sigmoid(z: Floats) -> Floats:
    """σ(z) = 1 / (1 + e^−z), without overflow."""
    tail = np.exp(-np.abs(z))
    return np.where(z >= 0, 1.0, tail) / (1 + tail)


def logit(p: float) -> float:
    """The score at which σ reaches p."""
    return float(np.log(p / (1 - p)))


SQUARED_ERROR: Loss = SquaredError()
CROSS_ENTROPY: Loss = CrossEntropy()
