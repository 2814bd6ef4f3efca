"""What a lesson can ask about the scene, to print it in its text or to check a goal."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from model.diagnosis import diagnose
from model.i18n import _
from model.limits import InputError
from model.maths import metrics
from model.notation import number, roughly
from model.pictures.plane import plane_of
from model.pictures.section import section_along
from model.rates import stable_limit
from model.teaching import likelihood
from model.teaching.equation import equation

Value = float | str | None


def _metric(key: str, of_best: bool, on_test: bool, s: Any) -> Value:
    fit = s.regression.exact.fit if of_best else s.regression.fit(s.moment.theta)
    return s.regression.measure(fit, s.experiment.threshold, on_test)[key] if s.regression.test or not on_test else None


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


def _converged_at(s: Any) -> Value:
    return s.moment.stop.iteration if s.moment.stop.cause == "converged" else None


# Each takes a scene. One that does not apply to that scene has no value: see `value_of`.
FACTS: dict[str, Callable[[Any], Value]] = {
    "iteration": lambda s: s.moment.iteration,
    "state": lambda s: diagnose(s.moment).state,
    "converged_at": _converged_at,
    "spot": lambda s: s.problem.objective.kind_of(s.moment.theta) if diagnose(s.moment).state == "converged" else None,
    "steps_left": lambda s: roughly(diagnose(s.moment).steps_to_near or diagnose(s.moment).steps_left),  # type: ignore[arg-type]
    "cost": lambda s: s.moment.cost,
    "best_cost": lambda s: s.problem.best_cost,
    "cost_ratio": lambda s: s.moment.cost / s.problem.best_cost,
    "distance": lambda s: diagnose(s.moment).gap,
    "theta1": lambda s: s.moment.theta[0],
    "theta2": lambda s: s.moment.theta[1],
    "slope1": lambda s: s.moment.gradient[0],
    "slope2": lambda s: s.moment.gradient[1],
    "steepness": lambda s: math.hypot(*s.moment.gradient),
    "phi": lambda s: section_along(plane_of(s), s.moment, s.pointer.angle).phi,
    "w": lambda s: s.regression.fit(s.moment.theta).in_own_units[int(s.problem.basis.has_intercept)],
    "b": lambda s: s.regression.fit(s.moment.theta).in_own_units[0] * s.problem.basis.has_intercept,
    "best_w": lambda s: s.regression.exact.fit.in_own_units[int(s.problem.basis.has_intercept)],
    "best_b": lambda s: s.regression.exact.fit.in_own_units[0] * s.problem.basis.has_intercept,
    "equation": lambda s: equation(s.regression, s.regression.fit(s.moment.theta)),
    "best_equation": lambda s: equation(s.regression, s.regression.exact.fit),
    "rows": lambda s: len(s.dataset),
    "features": lambda s: len(s.dataset.feature_names),
    "parameters": lambda s: len(s.problem.names),
    "mean_y": lambda s: s.dataset.y.mean() if len(s.dataset) else None,
    "unique": lambda s: _yes_or_no(s.regression.is_unique),
    "narrowness": lambda s: math.sqrt(s.problem.curvatures[0] / s.problem.curvatures[-1]),
    "degree": lambda s: s.experiment.model.degree,
    "standardised": lambda s: _yes_or_no(s.experiment.model.standardise),
    "l2": lambda s: s.experiment.model.l2,
    "threshold": lambda s: s.experiment.threshold,
    "alpha": lambda s: s.moment.track.plan.alpha,
    "alpha_limit": lambda s: stable_limit(s.problem, s.moment.track.plan),
    "optimiser": lambda s: s.experiment.run.optimiser,
    "batch_size": lambda s: s.moment.track.rows_seen(1),
    "shuffled": lambda s: _yes_or_no(s.experiment.run.shuffle),
    "decay": lambda s: s.experiment.run.decay,
    "runs": lambda s: len(s.moments),
    "sigma": lambda s: likelihood.sigma_in_use(s.regression, s.view.sigma),
    "best_sigma": lambda s: likelihood.best_sigma(s.regression),
    "sigma_ratio": lambda s: likelihood.sigma_in_use(s.regression, s.view.sigma) / likelihood.best_sigma(s.regression),
    "log_likelihood": lambda s: likelihood.log_likelihood(s.regression, s.moment.theta, s.view.sigma),
} | {
    "best_" * of_best + "test_" * on_test + metric.key: partial(_metric, metric.key, of_best, on_test)
    for metric in metrics.REGRESSION + metrics.CLASSIFICATION
    for of_best in (False, True)
    for on_test in (False, True)
}


def _prediction(features: list[float], s: Any) -> Value:
    problem = s.regression
    return float(problem.all_rows.loss.predict(problem.exact.fit.scores(np.array([features])))[0])


def fact_named(words: str) -> Callable[[Any], Value]:
    """A name from FACTS, or `predict 5 8` for the best fit's prediction at those feature values."""
    if re.fullmatch(r"predict( -?\d+\.?\d*)+", words):
        return partial(_prediction, [float(word) for word in words.split()[1:]])
    if words not in FACTS:
        raise InputError(_("there is no fact “{name}”").format(name=words))
    return FACTS[words]


def value_of(words: str, scene: object) -> Value:
    """The learner can change anything, so any fact may stop applying: a landscape has no rows, no data no fit."""
    try:
        with np.errstate(all="ignore"):
            return fact_named(words)(scene)
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, AssertionError):
        return None


def written(value: Value) -> str:
    return value if isinstance(value, str) else number(value)


_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Condition:
    fact: str
    comparison: str
    value: float | str

    @staticmethod
    def read(text: str) -> "Condition":
        found = re.fullmatch(r"\s*([^<>=!]+?)\s*(<=|>=|==|!=|<|>)\s*(?:([a-z_]+)|(-?\d+\.?\d*(?:e-?\d+)?))\s*", text)
        if not found or (found[3] and found[2] not in ("==", "!=")):
            raise InputError(
                _("“{text}” is not a check such as “iteration < 20” or “state == converged”").format(text=text)
            )
        fact_named(found[1])
        return Condition(found[1], found[2], found[3] or float(found[4]))

    def holds(self, scene: object) -> bool:
        value = value_of(self.fact, scene)
        comparable = value is not None and isinstance(value, str) == isinstance(self.value, str)
        return comparable and bool(_COMPARISONS[self.comparison](value, self.value))
