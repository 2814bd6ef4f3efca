"""Buttons and small menus. A click never takes the keyboard's focus, so → and Space keep working."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QMenu, QPushButton, QToolButton, QWidget

from gui import theme
from gui.controls import icons

W = TypeVar("W", bound=QWidget)

_STEPPING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


def _takes_key(button: QAbstractButton, event: QKeyEvent) -> bool:
    """Enter presses a button too. ← and → go on to the window, where Qt would move the focus with them."""
    if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        button.click()
        return True
    event.setAccepted(event.key() not in _STEPPING_KEYS)
    return event.key() in _STEPPING_KEYS


class ToolButton(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _takes_key(self, event):
            super().keyPressEvent(event)


class PushButton(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _takes_key(self, event):
            super().keyPressEvent(event)


class CheckBox(QCheckBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _takes_key(self, event):
            super().keyPressEvent(event)


class TickList(QMenu):
    """A menu that stays open while its items are ticked."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.actionAt(event.position().toPoint())
        if item and item.isCheckable():
            item.trigger()
        else:
            super().mouseReleaseEvent(event)


def explained(widget: W, tip: str, name: str = "") -> W:
    """Every control has a tooltip and a name for screen readers."""
    widget.setToolTip(as_tip(tip))
    widget.setAccessibleName(name or tip)
    if widget.focusPolicy() != Qt.FocusPolicy.NoFocus and not widget.testAttribute(
        Qt.WidgetAttribute.WA_InputMethodEnabled
    ):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def as_tip(text: str) -> str:
    """Escaped, so that users' text stays text, and marked as rich, so that it wraps."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def as_menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def tool_button(
    text: str, tip: str, action: Callable[[], object] | None = None, icon: str = "", checkable: bool = False
) -> QToolButton:
    button = explained(ToolButton(), tip, text)
    button.setText(text)
    button.setCheckable(checkable)
    if icon:
        button.setIcon(icons.icon(icon))
        button.setIconSize(QSize(theme.px(16), theme.px(16)))
    if action:
        button.clicked.connect(lambda: action())
    return button


def push_button(text: str, tip: str, action: Callable[[], object] | None = None) -> QPushButton:
    button = explained(PushButton(text), tip, text)
    if action:
        button.clicked.connect(lambda: action())
    return button


def filled_on_opening(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    """Such a menu can never be out of date."""

    def refill() -> None:
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.setToolTipsVisible(True)
    menu.aboutToShow.connect(refill)
    return menu


def menu_button(text: str, tip: str, fill: Callable[[QMenu], None], kind: type[QMenu] = QMenu) -> QToolButton:
    button = tool_button(f"{text} ▾", tip)
    button.setMenu(filled_on_opening(kind(button), fill))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def add_item(
    menu: QMenu, text: str, action: Callable[[], object], checked: bool | None = None, tip: str = ""
) -> QAction:
    item = menu.addAction(as_menu_text(text))
    item.triggered.connect(lambda: action())
    item.setCheckable(checked is not None)
    item.setChecked(bool(checked))
    item.setToolTip(as_tip(tip))
    return item
