"""Arithmetic as a tree: its value, its exact derivative, and how it is written."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.notation import number, superscript


@dataclass(frozen=True)
class Variable:
    index: int


@dataclass(frozen=True, eq=False)
class Operation:
    name: str  # + - * / ^, "neg", or a function's name
    operands: tuple["Expression", ...]


Expression = float | Variable | Operation

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
}
# Each function, and its derivative at u.
FUNCTIONS: dict[str, tuple[Callable[..., Any], Callable[[Expression], Expression]]] = {
    "sin": (np.sin, lambda u: make("cos", u)),
    "cos": (np.cos, lambda u: make("neg", make("sin", u))),
    "tan": (np.tan, lambda u: make("/", 1.0, make("^", make("cos", u), 2.0))),
    "atan": (np.arctan, lambda u: make("/", 1.0, make("+", 1.0, make("^", u, 2.0)))),
    "sinh": (np.sinh, lambda u: make("cosh", u)),
    "cosh": (np.cosh, lambda u: make("sinh", u)),
    "tanh": (np.tanh, lambda u: make("-", 1.0, make("^", make("tanh", u), 2.0))),
    "exp": (np.exp, lambda u: make("exp", u)),
    "log": (np.log, lambda u: make("/", 1.0, u)),
    "ln": (np.log, lambda u: make("/", 1.0, u)),
    "sqrt": (np.sqrt, lambda u: make("/", 0.5, make("sqrt", u))),
    "abs": (np.abs, lambda u: make("sign", u)),
    "sign": (np.sign, lambda u: 0.0),
}


def _function(name: str) -> Callable[..., Any]:
    return _ARITHMETIC.get(name) or FUNCTIONS[name][0]


def make(name: str, *operands: Expression) -> Expression:
    """An operation, tidied as one would by hand: u + 0 is u, and 2 × 3 is 6."""
    if all(isinstance(operand, float) for operand in operands):
        with np.errstate(all="ignore"):
            return float(_function(name)(*np.array(operands)))
    match name, *operands:
        case ("+", 0.0, u) | ("+" | "-", u, 0.0) | ("*", 1.0, u) | ("*" | "/" | "^", u, 1.0):
            return u
        case ("*" | "/", 0.0, _) | ("*", _, 0.0):
            return 0.0
        case ("-", 0.0, u) | ("*", -1.0, u) | ("*", u, -1.0):
            return make("neg", u)
        case ("^", _, 0.0):
            return 1.0
        case ("neg", Operation("neg", (u,))):
            return u
        case ("*", u, float(c)):
            return make("*", c, u)
        case ("*", float(c), Operation("*", (float(d), u))):
            return make("*", c * d, u)
    return Operation(name, operands)


def derivative(expression: Expression, by: int) -> Expression:
    if not isinstance(expression, Operation):
        return float(expression == Variable(by))
    name, u, v = expression.name, expression.operands[0], expression.operands[-1]
    du = derivative(u, by)
    if len(expression.operands) == 1:
        return make("neg", du) if name == "neg" else make("*", du, FUNCTIONS[name][1](u))
    dv = derivative(v, by)
    if name in "+-":
        return make(name, du, dv)
    if name == "*":
        return make("+", make("*", du, v), make("*", u, dv))
    if name == "/":
        return make("-", make("/", du, v), make("/", make("*", u, dv), make("^", v, 2.0)))
    through_base = make("*", make("*", v, du), make("^", u, make("-", v, 1.0)))
    return through_base if dv == 0.0 else make("+", through_base, _through_exponent(expression, dv))


def _through_exponent(power: Operation, dv: Expression) -> Expression:
    return make("*", dv, make("*", power, make("ln", power.operands[0])))


def polynomial_degree(expression: Expression) -> float:
    """At least the degree; infinite for anything that is not a polynomial."""
    if not isinstance(expression, Operation):
        return float(isinstance(expression, Variable))
    degrees = [polynomial_degree(operand) for operand in expression.operands]
    match expression.name, expression.operands[-1]:
        case ("+" | "-" | "neg", _) | ("/", float()):
            return max(degrees)
        case ("*", _):
            return sum(degrees)
        case ("^", float(power)) if power > 0 and power.is_integer():
            return degrees[0] * power
    return np.inf


def evaluator(expressions: Sequence[Expression]) -> Callable[[Any], list[Any]]:
    """A function from the variables' values (numbers or arrays) to the expressions' values.

    Parts that the expressions share are worked out once.
    """
    values: list[Any] = [None, None]  # the variables come first
    steps: list[tuple[int, Callable[..., Any], list[int]]] = []
    places: dict[Expression, int] = {Variable(0): 0, Variable(1): 1}

    def place(expression: Expression) -> int:
        if expression not in places:
            if isinstance(expression, Operation):
                inputs = list(map(place, expression.operands))
                steps.append((len(values), _function(expression.name), inputs))
            places[expression] = len(values)
            values.append(np.float64(expression) if isinstance(expression, float) else None)
        return places[expression]

    outputs = [place(expression) for expression in expressions]

    def evaluate(variables: Any) -> list[Any]:
        known = values.copy()
        known[: len(variables)] = variables
        for result, function, inputs in steps:
            known[result] = function(*[known[i] for i in inputs])
        return [known[i] for i in outputs]

    return evaluate


_TIGHTNESS = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}


def write(expression: Expression, names: Sequence[str], inside: int = 0) -> str:
    """As in a textbook: 2w₂ + 2. `inside` is how tightly the surrounding operation binds."""
    if isinstance(expression, Variable):
        return names[expression.index]
    if isinstance(expression, Operation):
        text, tightness = _write_operation(expression, names), _TIGHTNESS.get(expression.name, 4)
    else:
        text, tightness = number(expression, 6), 1 if expression < 0 else 4
    return f"({text})" if tightness < inside else text


def _write_operation(operation: Operation, names: Sequence[str]) -> str:
    name, u, v = operation.name, operation.operands[0], operation.operands[-1]
    if name in FUNCTIONS:
        return f"{name}({write(u, names)})"
    if name == "neg":
        return "−" + write(u, names, 2)
    if name == "^":
        whole = isinstance(v, float) and v.is_integer() and 0 < v < 100
        return write(u, names, 4) + (
            superscript(int(v)) if isinstance(v, float) and whole else "^" + write(v, names, 4)
        )
    if name == "+":
        right = write(v, names)
        return write(u, names) + (f" − {right[1:]}" if right.startswith("−") else f" + {right}")
    if name == "-":
        return f"{write(u, names)} − {write(v, names, 2)}"
    left = number(u, 6) if isinstance(u, float) else write(u, names, 2)
    right = write(v, names, 3 if name == "/" else 2)
    joined = isinstance(u, float) and not right[0].isdigit() and not right.startswith("e")
    return left + ("/" if name == "/" else "" if joined else "·") + right
