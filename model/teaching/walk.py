"""Each stage of a step as a formula and as the line of NumPy that does it."""

import inspect

from model.maths.optimisers import Optimiser
from model.problem import Regression

_TO_LATEX = {
    "θ": r"\theta ",
    "α": r"\alpha ",
    "ε": r"\epsilon ",
    "−": "-",
    "×": r"\cdot ",
    "²": "^2",
    "←": r"\leftarrow ",
}


def update_code(optimiser: Optimiser) -> list[str]:
    """The body of the engine's own function, so that what is taught is what is run."""
    body = inspect.getsource(optimiser.update).split('"""')[2].strip().splitlines()
    lines = [line.strip() for line in body if "= state" not in line]
    return [*lines[:-1], "theta = " + lines[-1].removeprefix("return ").split(", ")[0]]


def stage_code(problem: Regression, optimiser: Optimiser) -> list[list[str]]:
    """For each stage. X and y are the step's rows, with a column of ones in X for b."""
    predict = "p = 1 / (1 + np.exp(-X @ theta))" if problem.is_logistic else "y_hat = X @ theta"
    gradient = "g = X.T @ errors / len(y)"
    if problem.shrink:
        gradient += " + lam / m * " + ("np.r_[0, theta[1:]]" if problem.basis.has_intercept else "theta")
    return [[predict], [f"errors = {predict.split()[0]} - y"], [gradient], update_code(optimiser)]


def stage_formulas(problem: Regression, optimiser: Optimiser) -> list[str]:
    """For each stage, in LaTeX."""
    guess = "p" if problem.is_logistic else r"\hat{y}"
    penalty = r" + \frac{\lambda}{m} w" if problem.shrink else ""
    return [
        r"p = \sigma(X\theta) = \frac{1}{1 + e^{-X\theta}}" if problem.is_logistic else r"\hat{y} = X\theta",
        rf"e = {guess} - y",
        rf"g = \nabla J = \frac{{1}}{{m}} X^T e{penalty}",
        r",\quad ".join(_as_latex(f"{name} ← {line}", optimiser) for name, line in optimiser.board),
    ]


def _as_latex(line: str, optimiser: Optimiser) -> str:
    symbols = {name: name for name in ("θ", "α", "g", *optimiser.state)} | {"t": "^t"}
    text = line.format(**symbols).replace("√s", r"\sqrt{s}").replace("√(", r"\surd(")
    return text.translate(str.maketrans(_TO_LATEX))
