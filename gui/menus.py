"""The menu bar."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from gui.controls.buttons import add_item
from model.data.examples import EXAMPLES, example
from model.i18n import _

if TYPE_CHECKING:
    from gui.window import MainWindow

Key = QKeySequence.StandardKey


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.lab = lab = window.lab
        edit = self.addMenu(_("&Edit"))
        self.undo, self.redo = _command(edit, "", lab.undo, Key.Undo), _command(edit, "", lab.redo, Key.Redo)
        examples = self.addMenu(_("E&xamples"))
        for name, each in EXAMPLES.items():
            add_item(examples, _(each.title), lambda name=name: lab.open(example(name)))

    def refresh(self) -> None:
        pass


def _command(menu: QMenu, text: str, action: Callable[[], object], key: Key | str | None = None) -> QAction:
    item = add_item(menu, text, action)
    item.setShortcuts(key)
    return item
