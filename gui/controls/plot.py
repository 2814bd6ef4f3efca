"""The base of every plot: pyqtgraph's axes and view box around two layers that we draw ourselves.

The backdrop holds what seldom changes and is kept as a picture. The foreground is drawn at every frame.
"""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAccessible, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPixmap, QResizeEvent, QWheelEvent

from gui import theme
from gui.controls import writing
from gui.controls.axis import Axis
from gui.controls.buttons import tool_button
from gui.controls.canvas import Canvas, Frame, pen
from gui.controls.captions import draw_captions
from gui.controls.markers import run_tag
from gui.controls.panel import Panel
from gui.controls.tips import as_tip
from model import panels
from model.arrays import Floats
from model.experiment import Box
from model.i18n import _
from model.lab import Lab
from model.pictures import boxes
from model.scene import Scene
from model.timeline import Timeline

Drag = Callable[[Floats], None]  # is told each new position of the mouse, in pixels
REACH = 11  # pixels within which the mouse is on something


class Plot(pg.PlotWidget, Panel):
    can_zoom = True

    def __init__(self, lab: Lab, name: str, title: str) -> None:
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.lab, self.shown = lab, Scene(Timeline(lab.experiment))
        self.box: Box = (0.0, 10.0, 0.0, 10.0)
        self.mouse: Floats | None = None
        self.is_moved_by_user = self.as_vectors = self.is_exporting = False
        self._backdrop: tuple[object, QPixmap] | None = None
        self._written_on_backdrop: list[QRectF] = []
        self._frame: Frame | None = None
        self._pressed_at: Floats | None = None
        self._drag: Drag | None = None
        self._has_moved = self._is_making_room = self._offers_keys = self._is_exported_alone = False
        self.edge_pointers: list[QRectF] = []
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        super().__init__(background=theme.colours.card, axisItems=axes, enableMenu=False)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setMinimumSize(140, 110)
        self.setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # so the card behind is not painted too
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(4, self.fontMetrics().height() + 11, 14, 1)
        self.plotItem.vb.disableAutoRange()
        if self.can_zoom:
            self.fit_button = tool_button("", _("Fit everything in view"), self.show_everything, icon="fit")
            self.tools = (self.fit_button,)

    # What a subclass provides

    def prepare(self, previous: Scene) -> None:
        """`self.shown` is a new scene: choose the axes, and work out what drawing will need."""

    def best_box(self) -> Box:
        return self.box

    def backdrop_key(self) -> object:
        """The backdrop is drawn again when this changes."""
        return None

    def draw_backdrop(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)

    def draw(self, canvas: Canvas) -> None:
        pass

    def captions(self) -> tuple[str, str]:
        """For the line above the plot: its headline on the left, and a quieter note on the right."""
        return "", ""

    def instruction(self) -> str:
        """Stands in for a note that is missing, but is not exported."""
        return ""

    def key_hint(self) -> str:
        """Stands in for any note once Tab has reached the plot."""
        return ""

    def grab_at(self, pixel: Floats) -> Drag | None:
        """What dragging from here does. None pans."""
        return None

    def click(self, pixel: Floats, event: QMouseEvent) -> None:
        pass

    def hover(self, pixel: Floats | None) -> None:
        pass

    def let_go(self) -> None:
        pass

    # The view

    @np.errstate(all="ignore")  # a diverged run overflows almost any sum; the canvas leaves out what is not finite
    def show_scene(self, scene: Scene) -> None:
        if scene is not self.shown:
            previous, self.shown = self.shown, scene
            self.prepare(previous)
            self.viewport().update()

    @property
    def frame(self) -> Frame:
        area = self.plotItem.vb.geometry().toRect()
        area = QRectF(area.x(), area.y(), max(area.width(), 20), max(area.height(), 20))
        if self._frame is None or (self._frame.area, self._frame.box) != (area, self.box):
            self._frame = Frame(area, self.box)
        return self._frame

    @property
    def is_held(self) -> bool:
        return self._pressed_at is not None

    def set_box(self, box: Box) -> None:
        if boxes.is_drawable(box) and (box != self.box or self._backdrop is None):
            self.box = box
            self.plotItem.vb.setRange(xRange=box[:2], yRange=box[2:], padding=0)
            self._make_room_for_ticks()
            self.viewport().update()

    def _make_room_for_ticks(self) -> None:
        """Never in a drag, when the plot would shift under the hand."""
        if not (self.is_held or self._is_making_room) and self.y_axis.make_room(*self.box[2:]):
            self._is_making_room = True  # a plot with equal axes answers by setting its box again
            self.plotItem.layout.activate()
            self.resized()
            self._is_making_room = False

    def show_everything(self) -> None:
        self.is_moved_by_user = False
        self.set_box(self.best_box())

    def settle_on(self, box: Box, afresh: bool = False) -> None:
        """For a view that follows its contents: each axis moves only when they leave it or shrink to a part of it."""
        sides: list[float] = []
        for (low, high), (old_low, old_high) in ((box[:2], self.box[:2]), (box[2:], self.box[2:])):
            holds = old_low <= low and high <= old_high and high - low > 0.5 * (old_high - old_low)
            sides += (old_low, old_high) if holds and not afresh else boxes.span([low, high], 0.07)
        self.set_box((sides[0], sides[1], sides[2], sides[3]))

    def hide_axes(self) -> None:
        for side in ("bottom", "left"):
            self.plotItem.hideAxis(side)

    def sizeHint(self) -> QSize:
        return self.minimumSize()  # the board shares the room out

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.plotItem.layout.activate()
            self.resized()
            self._make_room_for_ticks()

    def resized(self) -> None:
        pass

    # Painting

    @np.errstate(all="ignore")
    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        area = self.frame.area
        painter.save()
        try:
            painter.setFont(self.font())
            painter.setClipRect(self.rect())
            self._draw_captions(painter)
            painter.setClipRect(area.toRect())
            canvas = Canvas(painter, area, self.box, self.as_vectors)
            if self.as_vectors:
                self.draw_backdrop(canvas)
            else:
                painter.drawPixmap(area.topLeft(), self._backdrop_picture(area, painter.device().devicePixelRatioF()))
                canvas.written += self._written_on_backdrop
            self.edge_pointers = []
            self.draw(canvas)
        finally:
            painter.restore()

    def paint_for_export(self, painter: QPainter, as_vectors: bool, alone: bool) -> None:
        """Kept pictures would come out as pixels, so as vectors everything is drawn afresh."""
        mouse, self.mouse, self.as_vectors, self.is_exporting = self.mouse, None, as_vectors, True
        modes, self._is_exported_alone = self.x_axis.CacheMode, alone
        for axis in (self.x_axis, self.y_axis):
            axis.setCacheMode(modes.NoCache)
        self.render(painter, QRectF(self.rect()), self.rect())
        for axis in (self.x_axis, self.y_axis):
            axis.setCacheMode(modes.DeviceCoordinateCache)
        self.mouse, self.as_vectors, self.is_exporting = mouse, False, False

    def _backdrop_picture(self, area: QRectF, ratio: float) -> QPixmap:
        key = (self.backdrop_key(), self.box, area, ratio)
        if self._backdrop is None or self._backdrop[0] != key:
            picture = QPixmap((area.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(theme.colours.card)
            with QPainter(picture) as painter:
                painter.setFont(self.font())
                painter.translate(-area.topLeft())
                canvas = Canvas(painter, area, self.box)
                self.draw_backdrop(canvas)
            self._written_on_backdrop = canvas.written
            self._backdrop = key, picture
        return self._backdrop[1]

    def _draw_captions(self, painter: QPainter) -> None:
        headline, note = self.captions()
        if not self.is_exporting:
            note = (self.key_hint() if self._offers_keys else "") or note or self.instruction()
        if QAccessible.isActive():
            self.setAccessibleDescription(f"{headline} {note}")
        draw_captions(painter, self.width(), headline, note)

    def draw_grid(self, canvas: Canvas) -> None:
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        xs = np.array(self.x_axis.positions(*self.box[:2], canvas.area.width()))
        ys = np.array(self.y_axis.positions(*self.box[2:], canvas.area.height()))
        canvas.segments(canvas.pixels(xs, self.box[2]), canvas.pixels(xs, self.box[3]), pen(theme.colours.grid))
        canvas.segments(canvas.pixels(self.box[0], ys), canvas.pixels(self.box[1], ys), pen(theme.colours.grid))
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def run_keys(self) -> list[writing.Key]:
        """For a legend: what the runs' numbers mean, unless the loss curve is there to say so."""
        scene = self.shown
        is_alone = self.is_exporting and self._is_exported_alone
        if len(scene.moments) < 2 or (panels.is_showing("loss", scene) and not is_alone):
            return []
        return [(scene.run_names[run], run_tag(run)) for run in scene.moments]

    def point_to(self, canvas: Canvas, pixel: Floats, what: str, colour: str) -> None:
        """If this is out of view, say so at the edge. A click there brings it in."""
        if not canvas.sees(pixel, 1) and (box := writing.point_off_edge(canvas, pixel, what, colour)):
            self.edge_pointers.append(box)

    # The mouse and keys

    def _is_on_edge_pointer(self, pixel: Floats) -> bool:
        return self.can_zoom and any(box.contains(*pixel) for box in self.edge_pointers)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = _pixel(event)
        if self.is_held or not self.frame.sees(pixel):
            return
        if self._is_on_edge_pointer(pixel):
            self.show_everything()
            return
        self._pressed_at, self._has_moved = pixel, False
        self._drag = self.grab_at(pixel) if event.button() == Qt.MouseButton.LeftButton else None
        if self._drag:
            self.lab.begin_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, frame, last = _pixel(event), self.frame, self.mouse
        self.mouse = pixel if frame.sees(pixel) or self.is_held else None
        if self._pressed_at is None:
            self._pass_over(pixel)
        elif self._has_moved or np.hypot(*(pixel - self._pressed_at)) > (2 if self._drag else 5):
            if self._drag:
                self._drag(np.clip(pixel, frame.low, frame.high))
            elif self.can_zoom:
                dx, dy = ((last if self._has_moved and last is not None else self._pressed_at) - pixel) / frame.scale
                self._move_view((self.box[0] + dx, self.box[1] + dx, self.box[2] + dy, self.box[3] + dy))
            self._has_moved = True

    def _pass_over(self, pixel: Floats) -> None:
        on_pointer = self._is_on_edge_pointer(pixel)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if on_pointer else Qt.CursorShape.ArrowCursor)
        if pixel[1] < self.frame.low[1]:  # the captions may have been cut short
            self.setToolTip(as_tip(" ".join(self.captions()).strip()))
        else:
            self.setToolTip(_("Click to bring it into view") if on_pointer else "")
        self.hover(None if on_pointer else self.mouse)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at is not None:
            if not self._has_moved:
                self.click(pressed_at, event)
            self._drag = None
            self.let_go()
            self._make_room_for_ticks()
            self.lab.end_drag()

    def leaveEvent(self, event: QEvent) -> None:
        self.mouse = None
        self.hover(None)
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.is_held:
            self.zoom(0.998 ** event.angleDelta().y(), _pixel(event))

    def zoom(self, factor: float, pixel: Floats) -> None:
        if self.can_zoom:
            x, y = self.frame.value_at(pixel)
            self._move_view(boxes.zoomed(self.box, x, y, factor, factor))

    def _move_view(self, box: Box) -> None:
        self.is_moved_by_user = True
        self.set_box(box)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._offers_keys = event.reason() == Qt.FocusReason.TabFocusReason
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._stop_offering_keys()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if nudge(event) is not None:  # the hint has been taken, and was hiding the plot's own note
            self._stop_offering_keys()

    def _stop_offering_keys(self) -> None:
        self._offers_keys = False
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys, Space, Home and End are the window's."""
        if event.text() in ("+", "=", "-"):
            self.zoom(1.25 if event.text() == "-" else 0.8, (self.frame.low + self.frame.high) / 2)
        elif event.text() == "0":
            self.show_everything()
        else:
            event.ignore()

    def picked(self, pixel: Floats) -> tuple[float, float]:
        """The values at a pixel, with no more digits than a pixel is worth."""
        frame = self.frame
        (x, y), (per_x, per_y) = frame.value_at(pixel), np.abs(1 / frame.scale)
        return boxes.rounded_to(x, per_x), boxes.rounded_to(y, per_y)


def nudge(event: QKeyEvent) -> Floats | None:
    """Shift with an arrow key does what a small drag does. In pixels."""
    ways = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
    way = ways.get(Qt.Key(event.key()))
    return 8.0 * np.array(way) if way and event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None


def _pixel(event: QMouseEvent | QWheelEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])
