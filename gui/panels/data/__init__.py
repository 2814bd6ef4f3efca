"""The data plot: `plot.py` handles the gestures, and `fits.py` draws the model."""

from gui.panels.data.plot import DataPlot

__all__ = ["DataPlot"]
