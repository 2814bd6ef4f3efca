"""The update rules. Each takes θ, the gradient g and its own state, and returns the next θ and state.

`t` counts updates from 1. State starts as zeros. To add an optimiser, write its function and add
an entry to OPTIMISERS: the settings, the step card, the command line and exported scripts follow.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from model.arrays import Floats
from model.i18n import N_

State = tuple[Floats, ...]

BETA = 0.9
RHO = 0.9
BETA1, BETA2 = 0.9, 0.999
EPSILON = 1e-8


def gd(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """θ ← θ − αg"""
    return theta - alpha * g, state


def momentum(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """v ← βv + g;  θ ← θ − αv"""
    (v,) = state
    v = BETA * v + g
    return theta - alpha * v, (v,)


def nesterov(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """v ← βv + g;  θ ← θ − α(g + βv)"""
    (v,) = state
    v = BETA * v + g
    return theta - alpha * (g + BETA * v), (v,)


def adagrad(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """s ← s + g²;  θ ← θ − αg / (√s + ε)"""
    (s,) = state
    s = s + g**2
    return theta - alpha * g / (np.sqrt(s) + EPSILON), (s,)


def rmsprop(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """s ← ρs + (1 − ρ)g²;  θ ← θ − αg / (√s + ε)"""
    (s,) = state
    s = RHO * s + (1 - RHO) * g**2
    return theta - alpha * g / (np.sqrt(s) + EPSILON), (s,)


def adam(theta: Floats, g: Floats, state: State, alpha: float, t: int) -> tuple[Floats, State]:
    """v ← β₁v + (1 − β₁)g;  s ← β₂s + (1 − β₂)g²;  θ ← θ − αv̂ / (√ŝ + ε)"""
    v, s = state
    v = BETA1 * v + (1 - BETA1) * g
    s = BETA2 * s + (1 - BETA2) * g**2
    v_hat = v / (1 - BETA1**t)  # both averages began at 0, which makes them too small at first
    s_hat = s / (1 - BETA2**t)
    return theta - alpha * v_hat / (np.sqrt(s_hat) + EPSILON), (v, s)


@dataclass(frozen=True)
class Optimiser:
    title: str
    about: str
    update: Callable[[Floats, Floats, State, float, int], tuple[Floats, State]]
    state: tuple[str, ...]  # the names of its state, in order
    board: tuple[tuple[str, str], ...]  # the update as written by hand: (what changes, to what)
    # Rules whose steps grow with g. On a bowl of curvature λ they are stable while αλ < stable_below,
    # and on a steady slope they go `gain` times as far as plain descent.
    stable_below: float | None = None
    gain: float = 1.0
    # Rules that divide g's size away. Their automatic α is this share of the way to be travelled.
    stride: float | None = None
    never_forgets: bool = False  # its steps shrink for as long as any gradient is left

    def contraction(self, alpha_lambda: Floats) -> Floats:
        """The share of the error that each step leaves, in bowls with these values of αλ.

        Only for rules whose steps grow with g. In a bowl g = λθ, so a step multiplies (θ, state) by a matrix.
        """
        theta, *state = np.eye(1 + len(self.state))[:, None, :] * np.ones((len(alpha_lambda), 1))
        theta, new_state = self.update(theta, alpha_lambda[:, None] * theta, tuple(state), 1.0, 1)
        return np.abs(np.linalg.eigvals(np.stack([theta, *new_state], axis=1))).max(axis=1)


_VELOCITY = ("v", f"{BETA} × {{v}} + {{g}}")
_DIVIDED = ("θ", "{θ} − {α} × {g} / (√{s} + ε)")

OPTIMISERS = {
    "gd": Optimiser(
        N_("Gradient descent"),
        N_("Step straight downhill: the steeper the slope, the longer the step."),
        gd,
        state=(),
        board=(("θ", "{θ} − {α} × {g}"),),
        stable_below=2.0,
    ),
    "momentum": Optimiser(
        N_("Momentum"),
        N_("Keep 90 % of the last step, like a ball that gathers speed along a valley."),
        momentum,
        state=("v",),
        board=(_VELOCITY, ("θ", "{θ} − {α} × {v}")),
        stable_below=2 * (1 + BETA),
        gain=1 / (1 - BETA),
    ),
    "nesterov": Optimiser(
        N_("Nesterov"),
        N_("Momentum that looks one step ahead, and so overshoots less."),
        nesterov,
        state=("v",),
        board=(_VELOCITY, ("θ", f"{{θ}} − {{α}} × ({{g}} + {BETA} × {{v}})")),
        stable_below=2 * (1 + BETA) / (1 + 2 * BETA),
        gain=1 / (1 - BETA),
    ),
    "adagrad": Optimiser(
        N_("AdaGrad"),
        N_("Each parameter's step shrinks with all the gradient it has seen so far."),
        adagrad,
        state=("s",),
        board=(("s", "{s} + {g}²"), _DIVIDED),
        stride=0.25,
        never_forgets=True,
    ),
    "rmsprop": Optimiser(
        N_("RMSProp"),
        N_("Each parameter's step is divided by the size of its recent gradients."),
        rmsprop,
        state=("s",),
        board=(("s", f"{RHO} × {{s}} + {1 - RHO:g} × {{g}}²"), _DIVIDED),
        stride=0.02,
    ),
    "adam": Optimiser(
        N_("Adam"),
        N_("Momentum and RMSProp together, corrected for starting from zero."),
        adam,
        state=("v", "s"),
        board=(
            ("v", f"{BETA1} × {{v}} + {1 - BETA1:g} × {{g}}"),
            ("s", f"{BETA2} × {{s}} + {1 - BETA2:g} × {{g}}²"),
            ("θ", f"{{θ}} − {{α}} × ({{v}} / (1 − {BETA1}{{t}})) / (√({{s}} / (1 − {BETA2}{{t}})) + ε)"),
        ),
        stride=0.05,
    ),
}
