"""How far a printed number can be from the value behind it.

One number cannot say: Python prints an exact half as 0.5. Its column can, since all of it has one format, which
keeps either so many decimals or so many significant digits. The coarser of those two readings is safe.
"""

from collections.abc import Sequence

import numpy as np

from model.arrays import Floats


def decimals(text: str) -> float:
    """The place of the last digit: 2 for 0.25, and −2 for 1.5e3."""
    mantissa, _e, exponent = text.partition("e")
    return len(mantissa.partition(".")[2]) - (float(exponent) if exponent else 0.0)


def column_rounding(columns: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    """The values and their rounding, each (rows, columns)."""
    values = np.array([list(map(float, column)) for column in columns])
    places = np.clip([list(map(decimals, column)) for column in columns], -300, 300)
    scientific = np.array([["e" in text for text in column] for column in columns])
    rounding = np.zeros_like(values)
    for j, finite in enumerate(np.isfinite(values)):
        for alike in (finite & scientific[j], finite & ~scientific[j]):  # NumPy switches between two formats
            if alike.any():
                rounding[j, alike] = _one_format(values[j, alike], places[j, alike])
    # A column stuck at 0.0 shows no format. If its neighbours drop their trailing zeros, so does it.
    plain = np.isfinite(values) & ~scientific
    ragged = [own[shown].max() for own, shown in zip(places, plain, strict=True) if len(set(own[shown])) > 1]
    if ragged:
        stuck = (values == values[:, :1]).all(axis=1) & (places <= 1).all(axis=1)
        rounding[stuck] = np.minimum(rounding[stuck], 0.5 * 10.0 ** -min(ragged))
    return values.T, rounding.T


def _one_format(values: Floats, places: Floats) -> Floats:
    size = np.floor(np.log10(np.maximum(np.abs(values), 1e-300)))
    digits = (size + places)[values != 0].max(initial=0)
    return 0.5 * 10.0 ** np.maximum(-places.max(), size - digits)
