"""The data plot: `view.py` shows the points, `plot.py` adds the gestures, and `fits.py` draws the model."""

from gui.panels.data.plot import DataPlot

__all__ = ["DataPlot"]
