"""Moving about with Tab: in the order in which the window is read, with a ring around the control that is reached."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QScrollArea, QWidget

from gui import theme

_COMES_BACK = (  # the focus has only gone for a while: to another window, or to a menu
    Qt.FocusReason.ActiveWindowFocusReason,
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
)


def tab_to_next(area: QWidget, current: QWidget | None, forwards: bool, kind: type = QWidget) -> QWidget | None:
    """Qt's own order is that in which the widgets were made, and panels are made whenever they are first shown."""
    stops = [stop for stop in _stops(area) if isinstance(stop, kind)][:: 1 if forwards else -1]
    if not stops:
        return None
    at = next((k for k, stop in enumerate(stops) if current and stop.isAncestorOf(current)), -1)
    reached = stops[(at + 1) % len(stops)]
    reached.setFocus(Qt.FocusReason.TabFocusReason)
    for scroller in area.findChildren(QScrollArea):
        scroller.ensureWidgetVisible(reached)
    FocusRing(reached).show()
    return reached


def _stops(widget: QWidget) -> Iterator[QWidget]:
    children = [child for child in widget.children() if isinstance(child, QWidget) and not child.isWindow()]
    for child in sorted(children, key=cmp_to_key(_reading_order)):
        if child.isVisible() and child.isEnabled():
            yield from [child] if child.focusPolicy() & Qt.FocusPolicy.TabFocus else _stops(child)


def _reading_order(first: QWidget, second: QWidget) -> int:
    a, b = first.geometry(), second.geometry()
    side_by_side = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if side_by_side else a.top() - b.top()


class FocusRing(QWidget):
    """Lies over a widget until the focus leaves it. Plots and pages show no focus of their own."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(widget.size())
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        elif isinstance(event, QFocusEvent) and event.type() != QEvent.Type.FocusAboutToChange:
            self.setVisible(event.gotFocus())
            if event.lostFocus() and event.reason() not in _COMES_BACK:
                self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.tint(theme.colours.text), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
