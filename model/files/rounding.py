"""Does the textbook's arithmetic arrive where the engine did?

The two round differently. Most runs forget that, but some magnify it: RMSProp circling the optimum, or any
α near its limit. An exported script must then follow the engine digit for digit. The way to know is to try.
"""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Floats
from model.maths.descent import begin, descend
from model.maths.losses import sigmoid
from model.problem import Regression
from model.track import Moment

_AGREE = 1e-11  # a hundredth of what a script promises
_AFFORDABLE = 10**9  # multiplications, roughly: about a second
_STEPS = 500  # at a time


@dataclass(frozen=True)
class _TextbookLoss:
    """Only the errors matter here."""

    is_logistic: bool

    def total_and_errors(self, scores: Floats, y: Floats) -> tuple[float, Floats]:
        return 0.0, (sigmoid(scores) if self.is_logistic else scores) - y


def textbook_agrees(problem: Regression, moment: Moment) -> bool:
    """False also if trying would take too long."""
    plan, engine = moment.track.plan, problem.all_rows
    rows = plan.batches.size if plan.batches else problem.m
    if moment.iteration * (15_000 + rows * (len(problem.names) + 20 * problem.is_logistic)) > _AFFORDABLE:
        return False
    X = _textbook_design(problem)
    if not np.allclose(X, engine.X, rtol=_AGREE, atol=_AGREE):  # a constant feature, for one
        return False
    loss = _TextbookLoss(problem.is_logistic)
    plan = replace(plan, objective=replace(engine, X=X, loss=loss))  # type: ignore[arg-type]
    block = begin(plan)
    while not block.broke and _close(block.thetas, moment.track.history.thetas[block.first : block.last + 1]):
        if block.last == moment.iteration:
            return True
        block = descend(plan, block, min(_STEPS, moment.iteration - block.last))
    return False


def _close(thetas: Floats, recorded: Floats) -> bool:
    """Absolutely as well as relatively, as far as a float's digits allow."""
    return np.allclose(thetas, recorded, rtol=1e-14, atol=_AGREE * min(1.0, float(np.abs(recorded).max())))


def _textbook_design(problem: Regression) -> Floats:
    model, dataset = problem.model, problem.dataset

    def scaled(x: Floats) -> Floats:
        return (x - model.intercept * x.mean(axis=0)) / x.std(axis=0) if model.standardise else x

    with np.errstate(all="ignore"):
        x = scaled(np.ascontiguousarray(dataset.features[dataset.training]))
        if model.degree > 1 and x.shape[1]:
            x = scaled(np.column_stack([x[:, term].prod(axis=1) for term in problem.basis.terms if term]))
    return np.column_stack([np.ones(len(x)), x]) if model.intercept else x
