"""The points and the fit. Click to add a point, drag to move one, and hold the line to fit it by hand."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from gui import theme
from gui.controls import writing
from gui.controls.buttons import add_item, menu_button, tool_button
from gui.controls.canvas import Canvas, Frame
from gui.controls.markers import Marker
from gui.controls.plot import REACH, Drag, Plot, nudge
from gui.controls.points import MOST_MARKERS, draw_points, marker_size, point_keys
from gui.panels.data import fits
from model import edits
from model.arrays import Floats
from model.data.terms import Fit
from model.experiment import Box, Experiment
from model.i18n import _
from model.lab import Lab
from model.notation import number
from model.pictures.projection import (
    AgainstFeature,
    AgainstPrediction,
    FeaturePlane,
    Projection,
    projection_of,
    rows_note,
)
from model.scene import Scene
from model.teaching.equation import equation, remarks
from model.teaching.step import step_on_show


class DataPlot(Plot):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "data_plot", _("Data and fit"))
        self.projection: Projection | None = None
        self.selected: int | None = None  # a row of the table
        self.adds_positive, self.is_brush = True, False
        self._layout: object = None
        self._kept_pixels: tuple[object, Floats] | None = None
        self._kept_line: tuple[object, Floats] | None = None
        self._carried: Floats | None = None  # on many rows the fit lags, but the dragged point must not
        self._held_handles: Floats | None = None
        self._random = np.random.RandomState(0)
        self.class_button = tool_button(
            "", _("The class that a click adds. Shift-click adds the other."), self._swap_class
        )
        self.clear_button = tool_button(_("Clear"), _("Remove every point. Undo brings them back."), self._clear)
        self.options = menu_button(
            _("Options"), _("Residuals, their squares, the brush, and what to plot against"), self._fill_options
        )
        self.tools = (self.class_button, self.options, self.clear_button, self.fit_button)

    # The view

    def prepare(self, previous: Scene) -> None:
        scene = self.shown
        if not self.projection or (scene.timeline, scene.view.feature) != (previous.timeline, previous.view.feature):
            self.projection = projection_of(scene)
        projection = self.projection
        if projection is None:
            return
        layout = (scene.opening, type(projection), projection.labels)
        if layout != self._layout:
            self._layout, self.selected = layout, None
            self.x_axis.describe(projection.labels[0])
            self.y_axis.describe(projection.labels[1], within=(0, 1) if self._has_threshold else None)
            self.show_everything()
        classes = projection.dataset.classes
        self.class_button.setVisible(isinstance(projection, FeaturePlane))
        if classes:
            self.class_button.setText(_("Add ▲") if self.adds_positive else _("Add ●"))

    def best_box(self) -> Box:
        scene, problem = self.shown, self.shown.regression
        shown: list[Fit] = []
        if problem and scene.moment:
            shown = [problem.fit(scene.moment.theta), *([problem.exact.fit] if problem.exact else [])]
        return self.projection.frame(shown) if self.projection else self.box

    @property
    def _fit(self) -> Fit | None:
        scene = self.shown
        return scene.regression.fit(scene.shown_theta(scene.moment)) if scene.regression and scene.moment else None

    @property
    def _has_threshold(self) -> bool:
        return bool(self.projection and self.projection.is_logistic and not isinstance(self.projection, FeaturePlane))

    @property
    def _pixels(self) -> Floats:
        """Of the rows that are drawn."""
        assert self.projection
        moving = isinstance(self.projection, AgainstPrediction)
        key = (self.projection, self.box, self.frame.area, moving and self.shown)
        if self._kept_pixels is None or self._kept_pixels[0] != key:
            self._kept_pixels = key, self.frame.pixels(*self.projection.points(self.projection.places, self._fit))
        return self._kept_pixels[1]

    def _pixel_of(self, row: int | None) -> Floats | None:
        place = self.projection.dataset.place_of(row) if self.projection else None
        if self.projection is None or place is None:
            return None
        return self.frame.pixels(*self.projection.points(np.array([place]), self._fit))[0]

    def _line_in_view(self) -> Floats:
        """The visible part of the selected run's curve, in pixels."""
        key = (self.shown, self.frame)
        if self._kept_line is None or self._kept_line[0] != key:
            self._kept_line = key, self._clipped_line(self._fit, self.frame)
        return self._kept_line[1]

    def _clipped_line(self, fit: Fit | None, frame: Frame) -> Floats:
        if fit is None or not isinstance(self.projection, AgainstFeature):
            return np.empty((0, 2))
        points = fits.outlines(frame, self.shown, self.projection, fit.basis, fit.theta[None])[0]
        return np.vstack(frame.clipped(points[:-1], points[1:], margin=0))

    @property
    def handles(self) -> Floats:
        """Where a straight line can be held, in pixels."""
        if self._held_handles is not None:
            return self._held_handles
        projection, ends = self.projection, self._line_in_view()
        if not (isinstance(projection, AgainstFeature) and projection.is_straight and len(ends)):
            return np.empty((0, 2))
        both = projection.feature is not None and self.shown.experiment.model.intercept
        return ends[0] + np.outer([0.05, 0.95] if both else [0.95], ends[1] - ends[0])

    # Drawing

    def backdrop_key(self) -> object:
        return self.projection

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        if self.projection and not isinstance(self.projection, AgainstPrediction):
            draw_points(canvas, self._pixels, self.projection.dataset, slice(None))

    def draw(self, canvas: Canvas) -> None:
        scene, projection = self.shown, self.projection
        if projection is None:
            writing.sentence(canvas, scene.timeline.trouble)
            return
        if isinstance(projection, FeaturePlane):
            fits.shade_probability(canvas, scene, projection)
        style = {0: "dots", 1: "lines"}.get(
            -1 if scene.pointer.stage is None else scene.pointer.stage, scene.view.residuals
        )
        if style != "none":
            fits.draw_residuals(canvas, scene, projection, style)
        if isinstance(projection, AgainstPrediction):
            fits.draw_predictions(canvas, scene, projection)
        fits.draw_models(canvas, scene, projection)
        self._draw_batch(canvas, projection)
        if self._has_threshold:
            fits.draw_threshold(canvas, scene.experiment.threshold)
        colour = theme.run_colour(scene.experiment.run.colour)
        if not self.is_exporting:
            canvas.stamp(self.handles, Marker("circle", 12, theme.colours.card, colour, 2.5))
        self._draw_remarks(canvas, projection)
        self._draw_legend(canvas, projection)
        self._draw_pointed_rows(canvas, projection)

    def _draw_batch(self, canvas: Canvas, projection: Projection) -> None:
        moment = self.shown.moment
        if moment and moment.track.plan.batches:
            places = step_on_show(moment, self.shown.pointer.stage is not None).places[:2000]
            size = marker_size(len(projection.dataset)) + 6
            ring = Marker("circle", size, None, theme.run_colour(self.shown.experiment.run.colour), 2)
            canvas.markers(*projection.points(places, self._fit), ring)

    def _draw_legend(self, canvas: Canvas, projection: Projection) -> None:
        keys, problem = point_keys(projection.dataset), self.shown.regression
        if isinstance(projection, AgainstPrediction):
            keys += [] if projection.is_logistic else [(_("perfect prediction"), fits.best_pen())]
        elif problem and problem.exact:
            keys.append((_("best fit"), fits.best_pen()))
        writing.legend(
            canvas,
            keys,
            self._pixels[:: len(self._pixels) // 200 + 1] if not isinstance(projection, AgainstPrediction) else None,
        )

    def _draw_remarks(self, canvas: Canvas, projection: Projection) -> None:
        scene, fit = self.shown, self._fit
        if not len(projection.dataset) and projection.can_add:
            writing.sentence(canvas, _("Click anywhere to add a point."))
        elif scene.timeline.trouble:
            writing.sentence(canvas, scene.timeline.trouble, self._pixels)
        elif scene.regression and scene.regression.exact and (said := remarks(scene.regression)):
            writing.sentence(canvas, said[0], self._pixels)
        if fit and isinstance(projection, AgainstFeature) and not len(self._line_in_view()):
            middle = np.array([sum(self.box[:2]) / 2])
            place = canvas.pixels(middle, projection.curves(fit.basis, fit.theta[None], middle)[0])[0]
            self.point_to(canvas, place, _("the line"), theme.run_colour(scene.experiment.run.colour))
        some = self._pixels[:: len(self._pixels) // 5000 + 1]
        if not (seen := canvas.sees(some, 2)).all():
            self.point_to(canvas, some[seen.argmin()], _("more points"), theme.colours.muted)

    def _draw_pointed_rows(self, canvas: Canvas, projection: Projection) -> None:
        if self._carried is not None:
            canvas.stamp(self._carried[None], Marker("circle", 10, theme.colours.accent, theme.colours.card))
        for row in {self.selected, self.shown.pointer.row}:
            if (pixel := self._pixel_of(row)) is not None:
                canvas.stamp(pixel[None], Marker("circle", 17, None, theme.colours.accent, 2))
        row = self.shown.pointer.row
        if row is not None and self.mouse is not None and (pixel := self._pixel_of(row)) is not None:
            x, y = (number(value, 5) for value in canvas.value_at(pixel).round(12))
            writing.readout(canvas, pixel, _("row {n}: ({x}, {y})").format(n=row + 1, x=x, y=y))

    def captions(self) -> tuple[str, str]:
        scene, projection = self.shown, self.projection
        if not (projection and scene.regression and scene.moment):
            return "", ""
        thinned = rows_note(fits.MOST_RESIDUALS, scene.regression.m) if scene.view.residuals != "none" else ""
        note = projection.note or (
            _("residuals: {note}").format(note=thinned) if thinned else f"J = {number(scene.moment.cost, 5)}"
        )
        return equation(scene.regression, scene.regression.fit(scene.moment.theta), most_terms=6), note

    # Gestures

    def _row_near(self, pixel: Floats | None) -> tuple[int | None, float]:
        if pixel is None or not self.projection or not len(self.projection.dataset):
            return None, np.inf
        near = np.flatnonzero(np.abs(self._pixels[:, 0] - pixel[0]) < REACH)
        distances = np.hypot(*(self._pixels[near] - pixel).T)
        # Among many points there must still be room to click between them.
        if not len(near) or not distances.min() <= min(REACH, theme.zoom * (marker_size(len(self._pixels)) / 2 + 3)):
            return None, np.inf
        return int(self.projection.dataset.rows[self.projection.places][near[distances.argmin()]]), float(
            distances.min()
        )

    def _handle_near(self, pixel: Floats) -> int | None:
        distances = np.hypot(*(self.handles - pixel).T)
        return (
            int(distances.argmin())
            if len(distances) and distances.min() < min(REACH, self._row_near(pixel)[1])
            else None
        )

    def _is_on_threshold(self, pixel: Floats) -> bool:
        return self._has_threshold and abs(self.frame.pixels(0, self.shown.experiment.threshold)[0, 1] - pixel[1]) < 7

    @property
    def _is_up_to_date(self) -> bool:
        """Row numbers on screen are only safe to use if rows have not come or gone since it was drawn."""
        experiment, shown = self.lab.experiment, self.shown.experiment
        return experiment.has_data and experiment.model == shown.model and len(experiment.table) >= len(shown.table)

    def hover(self, pixel: Floats | None) -> None:
        row = self._row_near(pixel)[0]
        if row != self.lab.pointer.row:
            self.lab.point(row=row)
        if pixel is not None and self.projection:
            movable = (
                (row is not None and self.projection.can_move)
                or self._handle_near(pixel) is not None
                or self._is_on_threshold(pixel)
            )
            idle = Qt.CursorShape.CrossCursor if self.projection.can_add else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if movable else idle)

    def grab_at(self, pixel: Floats) -> Drag | None:
        projection, row, handle = self.projection, self._row_near(pixel)[0], self._handle_near(pixel)
        if not projection or not self._is_up_to_date:
            return None
        if self.is_brush and projection.can_add:
            return self._spray
        if handle is not None:
            return lambda to: self._move_handle(handle, to)
        self.selected = row
        if row is not None and projection.can_move:
            return lambda to: self._move_row(row, to)
        return self._move_threshold if self._is_on_threshold(pixel) else None

    def let_go(self) -> None:
        self._held_handles = self._carried = None
        self.viewport().update()

    def click(self, pixel: Floats, event: QMouseEvent) -> None:
        row = self._row_near(pixel)[0]
        if event.button() == Qt.MouseButton.RightButton:
            self._remove(row)
        elif event.button() == Qt.MouseButton.LeftButton and row is None and self._handle_near(pixel) is None:
            self._add(pixel[None], other_class=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way, here = nudge(event), self._pixel_of(self.selected)
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(self.selected if self.lab.pointer.row is None else self.lab.pointer.row)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add(
                (self.frame.low + self.frame.high)[None] / 2,
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        elif event.text() in ("[", "]") and self.projection and len(rows := self.projection.dataset.rows):
            place = self.projection.dataset.place_of(self.selected)
            self.selected = int(rows[0 if place is None else (place + (1 if event.text() == "]" else -1)) % len(rows)])
            self.viewport().update()
        elif way is not None and here is not None and self.selected is not None and self._is_up_to_date:
            self._move_row(self.selected, here + way)
        else:
            super().keyPressEvent(event)

    def _add(self, pixels: Floats, other_class: bool = False) -> None:
        projection = self.projection
        if not (projection and self.lab.experiment.has_data):
            return
        if not projection.can_add:
            self.lab.refused.emit(_("A click here cannot give every feature a value. Add rows in the Table tab."))
            return

        def with_points(experiment: Experiment) -> Experiment:
            rows = [projection.cells(*self.picked(pixel), self.adds_positive != other_class) for pixel in pixels]
            return edits.add_rows(experiment, {name: [row[name] for row in rows] for name in rows[0]})

        self.lab.attempt(with_points, _("Add points"))
        self.selected = len(self.lab.experiment.table) - 1

    def _spray(self, pixel: Floats) -> None:
        self._add(pixel + self._random.normal(0, theme.px(13), (2, 2)))

    def _remove(self, row: int | None) -> None:
        if row is not None and self._is_up_to_date and row < len(self.lab.experiment.table):
            self.selected = None
            self.lab.point(row=None)
            self.lab.attempt(lambda e: edits.remove_rows(e, [row]), _("Remove a point"))

    def _move_row(self, row: int, pixel: Floats) -> None:
        if self.projection and self.projection.can_move and self._is_up_to_date:
            cells = self.projection.cells(*self.picked(pixel))
            self.lab.attempt(lambda e: edits.change_row(e, row, cells), _("Move a point"))
            if self.is_held and len(self.projection.dataset) > MOST_MARKERS:
                self._carried = pixel
                self.viewport().update()

    def _move_handle(self, handle: int, pixel: Floats) -> None:
        """It goes up and down only, and the line turns about the other handle."""
        handles = self._held_handles = self.handles
        if isinstance(self.projection, AgainstFeature) and handle < len(handles):
            handles[handle, 1] = pixel[1]
            start = self.projection.line_through(*self.frame.value_at(handles[[handle, handle - 1]]))
            self.lab.attempt(lambda e: e.with_run(start=start), _("Move the line"))
            self.lab.to_start()

    def _move_threshold(self, pixel: Floats) -> None:
        threshold = float(np.clip(round(self.frame.value_at(pixel)[1], 2), 0.01, 0.99))
        self.lab.attempt(lambda e: replace(e, threshold=threshold), _("Threshold"))

    def _swap_class(self) -> None:
        self.adds_positive = not self.adds_positive
        self.prepare(self.shown)

    def _clear(self) -> None:
        self.lab.attempt(edits.clear, _("Clear"))

    def _fill_options(self, menu: QMenu) -> None:
        lab, view, dataset = self.lab, self.lab.view, self.shown.dataset
        styles = {"none": _("No residuals"), "lines": _("Residuals"), "squares": _("Squared residuals")}
        for style, text in styles.items():
            item = add_item(menu, text, partial(lab.look, residuals=style), style == view.residuals)
            item.setEnabled(
                not isinstance(self.projection, FeaturePlane) and not (style == "squares" and self._has_threshold)
            )
        menu.addSeparator()
        brush = add_item(
            menu, _("Brush: drag to spray points"), lambda: setattr(self, "is_brush", not self.is_brush), self.is_brush
        )
        brush.setEnabled(bool(self.projection and self.projection.can_add))
        if dataset is not None and len(dataset.feature_names) > 1:
            menu.addSeparator()
            add_item(menu, _("All features at once"), lambda: lab.look(feature=None), view.feature is None)
            for j, name in enumerate(dataset.feature_names):
                add_item(menu, _("Against {name}").format(name=name), partial(lab.look, feature=j), view.feature == j)
