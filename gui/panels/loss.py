"""J after each step. Click or drag to move the cursor."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from PySide6.QtGui import QMouseEvent, QPen

from gui import theme
from gui.controls import writing
from gui.controls.buttons import tool_button
from gui.controls.canvas import DASHED, DOTTED, Canvas, pen
from gui.controls.markers import Marker
from gui.controls.plot import Drag, Plot
from gui.controls.trace import draw_trace
from model import panels
from model.arrays import Floats, Ints
from model.i18n import _
from model.lab import Lab
from model.notation import number
from model.pictures import curves
from model.pictures.field import sample_note
from model.scene import Scene
from model.teaching import likelihood
from model.track import Moment, Track


@dataclass(frozen=True, eq=False)
class Curve:
    places: Ints
    costs: Floats
    ink: QPen
    sets_range: bool = True


class LossPlot(Plot):
    can_zoom = False

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "loss_plot", _("Loss curve"))
        self.curves: dict[int, list[Curve]] = {}  # by run; the last of each is its own J up to the cursor
        self.is_log = False
        self._layout: object = None
        self._drawn: object = None
        tip = _("On a log scale, steady progress stays visible after the curve looks flat")
        self.log_button = tool_button(
            _("Log scale"), tip, lambda: lab.look(log_loss=not lab.view.log_loss), checkable=True
        )
        self.tools = (self.log_button,)

    def prepare(self, previous: Scene) -> None:
        scene = self.shown
        self.log_button.setChecked(scene.view.log_loss)
        drawn = (scene.moments, scene.furthest, scene.view.log_loss, scene.dragging, scene.experiment.selected)
        if drawn == self._drawn:
            return
        self._drawn = drawn
        known = scene.timeline.iterations(scene.furthest)
        self.curves = {run: self._curves_of(run, moment, known[run]) for run, moment in scene.back_to_front}
        was_log = self.is_log
        self.is_log = scene.view.log_loss and all((curve.costs >= 0).all() for curve in chain(*self.curves.values()))
        self.x_axis.describe(_("rows seen") if scene.experiment.by_rows_seen else _("iteration"), whole=True)
        self.y_axis.describe(_("cost J"), log=self.is_log)
        if not scene.dragging or self.is_log != was_log:
            self._choose_axes()

    def _places(self, track: Track, iterations: Ints) -> Ints:
        return np.asarray(track.rows_seen(iterations)) if self.shown.experiment.by_rows_seen else iterations

    def _curves_of(self, run: int, moment: Moment, known: int) -> list[Curve]:
        """What lies beyond the cursor has been seen before, and is drawn faintly."""
        track, colour, problem = moment.track, theme.run_colour(run), self.shown.regression

        def curve(points: tuple[Ints, Floats], ink: QPen, sets_range: bool = True) -> Curve:
            return Curve(self._places(track, points[0]), points[1], ink, sets_range)

        def full(last: int) -> tuple[Ints, Floats]:
            if track.plan.batches:
                return curves.costs_along(track, track.problem.sketch, last)
            return curves.recorded_costs(track, last)

        found = [curve(full(known), pen(colour, 1, 0.4))] if known > moment.iteration else []
        if track.plan.batches and moment is self.shown.moment:
            found.append(
                curve(
                    curves.recorded_costs(track, moment.iteration),
                    pen(colour, 1, 0.35 if moment.iteration < 300 else 0.14),
                    sets_range=False,
                )
            )
        if problem and problem.test_sketch:
            found.append(
                curve(curves.costs_along(track, problem.test_sketch, moment.iteration), pen(colour, 2, 1, DOTTED))
            )
        return [*found, curve(full(moment.iteration), pen(colour, 2.2 if moment is self.shown.moment else 1.7))]

    def _heights(self, costs: Floats | float) -> Floats:
        return np.log10(np.maximum(costs, 1e-300)) if self.is_log else np.asarray(costs)

    def _choose_axes(self) -> None:
        """They grow in steps, so that they seldom change."""
        scene = self.shown
        right = scene.timeline.place_of(scene.length)
        layout = (scene.opening, self.is_log, scene.problem is None)
        self.settle_on((*self.box[:2], *self._needed_range()), afresh=layout != self._layout)
        self.set_box((-0.015 * right, 1.015 * right, *self.box[2:]))
        self._layout = layout

    def _needed_range(self) -> tuple[float, float]:
        problem, moments = self.shown.problem, self.shown.moments.values()
        if not (problem and moments):
            return 0.0, 1.0
        ranged = [curve.costs for curve in chain(*self.curves.values()) if curve.sets_range]
        costs, starts, best = np.concatenate(ranged), [each[0] for each in ranged], problem.best_cost
        costs = np.append(costs[np.isfinite(costs)], [] if best is None else [best])
        if self.is_log:
            least = max(float(costs.min()), 1e-16 * max(starts)) or 1e-16
            return float(np.log10(least)), float(np.log10(max(costs.max(), least * 2)))
        floor = min(float(costs.min()), 0.0) if problem.basis else float(costs.min())
        ordinary = max(max(starts) - floor, abs(max(starts)) * 1e-3) or 1.0
        # A run that blows up leaves by the top; following it would flatten everything else.
        ceiling = min(float(costs.max()), max(starts) + (1.0 if len(moments) > 1 else 20.0) * ordinary)
        return floor if floor < ceiling else min(ceiling - 1, 0.0), ceiling

    def backdrop_key(self) -> object:
        return self.is_log

    def draw(self, canvas: Canvas) -> None:
        scene, colours = self.shown, theme.colours
        if not (scene.problem and scene.moment):
            return
        canvas.upright(scene.timeline.place_of(scene.cursor), pen(colours.muted, 1, 0.55))
        if scene.problem.best_cost is not None:
            canvas.across(max(float(self._heights(scene.problem.best_cost)), self.box[2]), _best_pen())
        lines = self._draw_curves(canvas)
        points = lines[scene.experiment.run.colour]
        if len(lines) == 1 and len(points) <= 40:
            canvas.stamp(points, Marker("circle", 6, theme.run_colour(scene.experiment.run.colour)))
        if self._mirrors:
            self._draw_likelihood(canvas, scene.moment)
        else:
            some = np.vstack([*(line[:: len(line) // 40 + 1] for line in lines.values()), points[-1]])
            writing.legend(canvas, self._keys(), np.clip(some, canvas.low, canvas.high), right=True)
        for run, moment in scene.back_to_front:
            self._draw_head(canvas, moment, theme.run_colour(run))
        writing.tag_runs(canvas, lines)
        self._draw_trace(canvas, scene.moment.track)
        self._draw_readout(canvas)

    def _pixels(self, canvas: Canvas, places: Ints, costs: Floats | float) -> Floats:
        """J = 0 has no logarithm, so it lies along the foot of the plot."""
        return canvas.pixels(places, np.maximum(self._heights(costs), self.box[2] if self.is_log else -np.inf))

    def _draw_curves(self, canvas: Canvas) -> dict[int, Floats]:
        """Each run's own curve goes on top of all the fainter ones, and is returned in pixels."""
        lines = {}
        for *fainter, _own in self.curves.values():
            for curve in fainter:
                canvas.polyline(self._pixels(canvas, curve.places, curve.costs), curve.ink)
        for run, (*_fainter, own) in self.curves.items():
            lines[run] = self._pixels(canvas, own.places, own.costs)
            canvas.polyline(lines[run], own.ink)
        return lines

    def _draw_head(self, canvas: Canvas, moment: Moment, colour: str) -> None:
        head = self._pixels(canvas, self._places(moment.track, np.array(moment.iteration)), self._cost(moment))
        canvas.stamp(head, Marker("circle", 10, colour, theme.colours.card, 1.4))
        if not canvas.sees(head[0], 1):
            self.point_to(canvas, head[0], f"J = {number(moment.cost, 3)}", colour)

    @property
    def _mirrors(self) -> bool:
        return bool(self.shown.regression) and not self.is_log and panels.is_showing("likelihood", self.shown)

    def _draw_likelihood(self, canvas: Canvas, moment: Moment) -> None:
        """ln L is a constant minus a multiple of J, so on a scale of its own it is J's mirror image."""
        problem = self.shown.regression
        assert problem
        iterations, costs = curves.costs_along(moment.track, likelihood.unpenalised(problem), moment.iteration)
        points = canvas.pixels(self._places(moment.track, iterations), self.box[2] + self.box[3] - costs)
        canvas.polyline(points, pen(theme.colours.accent, 2.2))
        canvas.stamp(points[-1:], Marker("diamond", 10, theme.colours.accent, theme.colours.card))
        ends = [(points[-1], moment.theta), (points[0], moment.track.plan.start)]  # their values give its scale
        for point, theta in ends[: 2 if moment.iteration else 1]:
            text = f"ln L = {number(likelihood.log_likelihood(problem, theta, self.shown.view.sigma), 6)}"
            writing.label(canvas, point, text, theme.colours.accent, ((1, 1), (-1, 1), *writing.AROUND), backed=0.8)

    def _draw_trace(self, canvas: Canvas, track: Track) -> None:
        trace = self.shown.pointer.trace
        if trace and trace.costs is not None and trace.cost_iterations is not None and len(trace.costs):
            rows = curves.path_iterations(len(trace.costs) - 1)
            iterations = trace.cost_iterations[rows]
            draw_trace(
                canvas, self._pixels(canvas, self._places(track, iterations), trace.costs[rows]), iterations, trace
            )

    def _cost(self, moment: Moment) -> float:
        """As it is drawn."""
        if moment.track.plan.batches:
            return float(moment.track.problem.sketch.costs(moment.theta[None])[0])
        return moment.cost

    def _keys(self) -> list[writing.Key]:
        scene = self.shown
        assert scene.moment
        colour = theme.run_colour(scene.experiment.run.colour)
        keys = writing.keys_of_runs(scene)
        extras: list[writing.Key] = []
        if scene.moment.track.plan.batches:
            extras.append((_("J of each batch"), pen(colour, 1, 0.5)))
        if scene.regression and scene.regression.test:
            extras.append((_("J of the test rows"), pen(colour, 2, 1, DOTTED)))
        if len(keys) == 1:
            keys = [(_("J of all training rows"), pen(colour, 2.2))] * bool(extras)
        if (best := scene.moment.track.best_cost) is not None:
            extras.append((_("best possible J = {cost}").format(cost=number(best)), _best_pen()))
        return keys + extras

    def _cursor_at(self, pixel: Floats) -> int:
        return self.shown.timeline.cursor_near(max(round(float(self.frame.value_at(pixel)[0])), 0))

    def _draw_readout(self, canvas: Canvas) -> None:
        scene = self.shown
        if self.mouse is None or self.is_held or not scene.moment or self._cursor_at(self.mouse) > scene.furthest:
            return
        track = scene.moment.track
        there = Moment(track, scene.timeline.iterations(self._cursor_at(self.mouse))[scene.experiment.run.colour])
        point = self._pixels(canvas, self._places(track, np.array(there.iteration)), there.cost)
        canvas.stamp(point, Marker("circle", 11, None, theme.colours.accent, 2))
        text = _("iteration {n:,}: J = {cost}").format(n=there.iteration, cost=number(there.cost, 6))
        writing.readout(canvas, np.clip(point[0], canvas.low, canvas.high), text)

    def captions(self) -> tuple[str, str]:
        scene, problem = self.shown, self.shown.regression
        if not scene.moment:
            return "", ""
        batches = scene.moment.track.plan.batches
        note = sample_note(problem) if problem and (problem.test or batches) else ""
        headline = f"J {'≈' if note and batches else '='} {number(self._cost(scene.moment), 6)}"
        if scene.view.log_loss and not self.is_log:
            note = _("J goes below 0, so it has no log scale")
        elif self._mirrors:
            note = _("ln L is not on this axis: read its labels")
        return headline, note

    def grab_at(self, pixel: Floats) -> Drag:
        return lambda to: self.lab.seek(self._cursor_at(to))

    def click(self, pixel: Floats, event: QMouseEvent) -> None:
        self.lab.seek(self._cursor_at(pixel))


def _best_pen() -> QPen:
    return pen(theme.colours.text, 1.2, 0.8, DASHED)
