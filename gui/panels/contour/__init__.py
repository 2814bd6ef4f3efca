"""The contour plot: `plot.py` handles the view and the gestures, and `drawing.py` the ground and the jumps."""

from gui.panels.contour.plot import ContourPlot

__all__ = ["ContourPlot"]
