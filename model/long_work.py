"""How long work says how far it has got."""

from collections.abc import Callable

Report = Callable[[float], None]  # is told the fraction done, and may raise to cancel the work
