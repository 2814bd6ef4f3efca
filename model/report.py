"""What `descent-lab fit` prints: one run's result as JSON or as text."""

import math
import unicodedata
from typing import Any

from model.data.terms import Fit
from model.experiment import Experiment
from model.i18n import _
from model.notation import number
from model.problem import Regression
from model.teaching.advice import advise
from model.teaching.equation import equation, remarks, undefined_metrics
from model.track import Moment


def summary(experiment: Experiment, moment: Moment) -> dict[str, Any]:
    """Strict JSON: whatever is not a finite number is null."""
    problem, advice, stop = moment.track.problem, advise(moment), moment.stop
    assert stop
    descent: dict[str, Any] = {"iterations": moment.iteration, "stop": stop.reported, "alpha": moment.track.plan.alpha}
    descent |= {"loss": moment.cost, "theta": moment.theta.tolist()}
    report: dict[str, Any] = {
        "rows_used": None,
        "rows_skipped": None,
        "terms": list(problem.names),
        "descent": descent,
        "exact": None,
    }
    if isinstance(problem, Regression):
        dataset, exact = problem.dataset, problem.exact
        report |= {"rows_used": len(dataset), "rows_skipped": dataset.skipped, "rows_test": len(dataset) - problem.m}
        report["terms"] = [name for name in problem.term_names if name]
        descent |= _described(problem, problem.fit(moment.theta), experiment.threshold)
        report["exact"] = exact and {"loss": exact.cost} | _described(problem, exact.fit, experiment.threshold)
        measured = [part["metrics"] for part in (descent, report["exact"]) if part]
        report["notes"] = remarks(problem) + undefined_metrics(problem, *measured)
    elif problem.goal:
        report["exact"] = {"loss": problem.best_cost, "theta": problem.goal.best.tolist()}
    diagnosis = advice.diagnosis
    report["diagnosis"] = {
        "state": diagnosis.state,
        "alpha_limit": diagnosis.alpha_limit,
        "distance": diagnosis.gap,
        "steps_left": diagnosis.steps_left and round(diagnosis.steps_left, 0),
        "message": advice.message,
        "remedy": advice.remedy and advice.remedy.label,
    }
    return _finite(report)


def _described(problem: Regression, fit: Fit, threshold: float) -> dict[str, Any]:
    own, first = fit.in_own_units.tolist(), int(problem.basis.has_intercept)
    described = {
        "intercept": own[0] if first else None,
        "coef": own[first:],
        "metrics": problem.measure(fit, threshold),
    }
    return described | ({"test_metrics": problem.measure(fit, threshold, test=True)} if problem.test else {})


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def readable(experiment: Experiment, moment: Moment) -> str:
    report, problem, advice = summary(experiment, moment), moment.track.problem, advise(moment)
    descent, exact = report["descent"], report["exact"] or {}
    lines = _about_data(problem) if isinstance(problem, Regression) else [f"J = {problem.objective.written}"]  # type: ignore[attr-defined]
    how = _("{optimiser}, α = {alpha}, {iterations:,} iterations")
    lines.append(
        how.format(
            optimiser=_(moment.track.plan.optimiser.title),
            alpha=number(descent["alpha"], 6),
            iterations=moment.iteration,
        )
    )
    lines += ["", _("{state}: {message}").format(state=advice.headline, message=advice.message)]
    lines += [_("Try: {remedy}").format(remedy=advice.remedy.label)] if advice.remedy else []
    rows = [(label, number(ours, 8), number(theirs, 8)) for label, ours, theirs in _figures(problem, descent, exact)]
    lines += ["", *_aligned([("", _("Descent"), _("Exact")), *rows])]
    if isinstance(problem, Regression):
        lines += ["", equation(problem, problem.fit(moment.theta), 5)]
        if problem.model.standardise:
            values = (f"{name} = {number(value, 8)}" for name, value in zip(problem.names, moment.theta, strict=True))
            lines.append(_("As descended, on standardised features: {values}").format(values=", ".join(values)))
        lines += report["notes"]
    return "\n".join(lines)


def _about_data(problem: Regression) -> list[str]:
    dataset = problem.dataset
    what = (
        _("Logistic regression: is {target} “{positive}”?") if dataset.classes else _("Linear regression of {target}")
    )
    counts = _("{used:,} rows used, {test:,} of them for testing; {skipped:,} left out for missing values")
    if not problem.test:
        counts = (
            _("{used:,} rows used; {skipped:,} left out for missing values") if dataset.skipped else _("{used:,} rows")
        )
    return [
        what.format(target=dataset.target_name, positive=(dataset.classes or ("", ""))[1]),
        counts.format(used=len(dataset), test=len(dataset) - problem.m, skipped=dataset.skipped),
    ]


def _figures(problem: Any, descent: dict[str, Any], exact: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    def labelled(part: dict[str, Any]) -> list[tuple[str, Any]]:
        if not isinstance(problem, Regression):
            return [*zip(problem.names, part["theta"], strict=True), ("J", part["loss"])]
        values = [part["intercept"]] * problem.basis.has_intercept + part["coef"]
        rows = [(name or _("intercept"), value) for name, value in zip(problem.term_names, values, strict=True)]
        rows += [("J", part["loss"])] + [(_(m.title), part["metrics"][m.key]) for m in problem.metrics]
        tested = problem.metrics if problem.test else ()
        return rows + [(_("test {metric}").format(metric=_(m.title)), part["test_metrics"][m.key]) for m in tested]

    ours = labelled(descent)
    theirs = [value for _label, value in labelled(exact)] if exact else [None] * len(ours)
    return [(label, value, other) for (label, value), other in zip(ours, theirs, strict=True)]


def _aligned(rows: list[tuple[str, str, str]]) -> list[str]:
    def width(text: str) -> int:
        return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)

    first = max(width(row[0]) for row in rows)
    return [
        label + " " * (first - width(label)) + "".join(" " * (17 - width(cell)) + cell for cell in cells)
        for label, *cells in rows
    ]
