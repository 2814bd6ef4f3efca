"""Gradient descent as a course writes it: the cost, then the gradient, at each iteration, with the history kept."""

from functools import partial

import numpy as np

from benchmarks.data import Data, Floats
from benchmarks.probes.timing import step_rate

ALPHA = 0.001


def predict(kind: str, X: Floats, theta: Floats) -> Floats:
    return X @ theta if kind == "linear" else 1 / (1 + np.exp(-(X @ theta)))


def cost(kind: str, X: Floats, y: Floats, theta: Floats) -> float:
    h = predict(kind, X, theta)
    if kind == "linear":
        return np.sum((h - y) ** 2) / (2 * len(y))
    return -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h)) / len(y)


def gradient(kind: str, X: Floats, y: Floats, theta: Floats) -> Floats:
    return X.T @ (predict(kind, X, theta) - y) / len(y)


def descend(kind: str, X: Floats, y: Floats, steps: int) -> list[tuple[Floats, float]]:
    theta, history = np.zeros(X.shape[1]), []
    for _ in range(steps):
        history.append((theta, cost(kind, X, y, theta)))
        theta = theta - ALPHA * gradient(kind, X, y, theta)
    return history


def design(data: Data) -> tuple[Floats, Floats]:
    features, y = data.arrays()
    return np.column_stack([np.ones(len(y)), (features - features.mean(axis=0)) / features.std(axis=0)]), y


def rate(recipe: tuple[str, int, int, int]) -> dict[str, float]:
    data = Data(*recipe)
    X, y = design(data)
    return {"rate": step_rate(lambda steps: partial(descend, data.kind, X, y, steps))}
