"""The menu bar. What a command needs is imported when it is chosen, so that the window opens quickly."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QMessageBox

from gui import preferences, recovery
from gui.controls.buttons import add_item, filled_on_opening
from gui.document import recent_files
from model import edits, i18n
from model.data.examples import EXAMPLES, example
from model.experiment import Experiment, Formula
from model.i18n import _

if TYPE_CHECKING:
    from gui.window import MainWindow

Key = QKeySequence.StandardKey
MOST_UNSAVED_LISTED = 20


def _later(name: str, *arguments: Any) -> Callable[[], Any]:
    """`name` is module.function, under gui."""
    module, _dot, function = name.rpartition(".")
    return lambda: getattr(importlib.import_module(f"gui.{module}"), function)(*arguments)


def _command(
    menu: QMenu, text: str, action: Callable[[], object], *keys: Key | str, checked: bool | None = None
) -> QAction:
    item = add_item(menu, text, action, checked)
    bound = [
        each
        for key in keys
        for each in (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)])
    ]
    item.setShortcuts(list({each.toString(): each for each in bound}.values()))
    window = menu.parentWidget()
    while window and window.parentWidget():
        window = window.parentWidget()
    if window and keys:
        window.addAction(item)  # so that the key works while the menu bar is hidden
    return item


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.owner, self.lab, self.document = window, window.lab, window.document
        self._file_menu(self.addMenu(_("&File")))
        self._edit_menu(self.addMenu(_("&Edit")))
        self._examples_menu(self.addMenu(_("E&xamples")))
        filled_on_opening(self.addMenu(_("&Lessons")), lambda menu: _later("guides.menu.fill", menu, window)())
        self._view_menu(self.addMenu(_("&View")))
        help_menu = self.addMenu(_("&Help"))
        _command(help_menu, _("Keyboard shortcuts"), _later("dialogs.pages.show_shortcuts", window), "F1")
        _command(help_menu, _("About Descent Lab"), _later("dialogs.pages.show_about", window)).setMenuRole(
            QAction.MenuRole.AboutRole
        )

    def refresh(self) -> None:
        undo_list = self.lab.undo_list
        for item, entries, text, plain in (
            (self.undo, undo_list.past, _("Undo: {edit}"), _("Undo")),
            (self.redo, undo_list.future, _("Redo: {edit}"), _("Redo")),
        ):
            item.setText(text.format(edit=entries[-1][1]) if entries else plain)
            item.setEnabled(bool(entries))
        self.clear_points.setEnabled(self.lab.experiment.has_data)

    def _file_menu(self, menu: QMenu) -> None:
        window = self.owner
        _command(menu, _("New"), lambda: self.document.replace_with(example("blank")), Key.New)
        self.open = _command(menu, _("Open…"), _later("importing.choose_file", window), Key.Open)
        _command(menu, _("Open with options…"), _later("importing.choose_file", window, True))
        filled_on_opening(menu.addMenu(_("Recent files")), self._list_recent)
        filled_on_opening(menu.addMenu(_("Unsaved work")), self._list_unsaved)
        _command(
            menu,
            _("Generate data…"),
            lambda: _later("dialogs.generator.GeneratorDialog", window, self.document.replace_with)().open(),
        )
        menu.addSeparator()
        self.save = _command(menu, _("Save"), self.document.save, Key.Save)
        _command(menu, _("Save as…"), self.document.save_as, Key.SaveAs, "Ctrl+Shift+S")
        self.exports = filled_on_opening(
            menu.addMenu(_("Export")), lambda submenu: _later("export.commands.Exports", window)().fill_menu(submenu)
        )
        menu.addSeparator()
        _command(menu, _("Quit"), window.close, Key.Quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self, menu: QMenu) -> None:
        for path in recent_files():
            add_item(menu, path.name, _later("importing.open_file", self.owner, path), tip=str(path))
        if menu.isEmpty():
            menu.addAction(_("None")).setEnabled(False)

    def _list_unsaved(self, menu: QMenu) -> None:
        found = recovery.unsaved_work()
        for start in range(0, len(found), MOST_UNSAVED_LISTED):
            page = menu.addMenu(_("Older")) if start else menu
            for path in found[start : start + MOST_UNSAVED_LISTED]:
                add_item(page, recovery.describe(path), partial(self.document.open_saved, path))
        menu.addSeparator()
        add_item(menu, _("Delete all…") if found else _("None"), self._delete_unsaved).setEnabled(bool(found))

    def _delete_unsaved(self) -> None:
        if (
            QMessageBox.question(self.owner, "Descent Lab", _("Delete all the unsaved work in this list?"))
            == QMessageBox.StandardButton.Yes
        ):
            for path in recovery.unsaved_work():
                path.unlink(missing_ok=True)

    def _edit_menu(self, menu: QMenu) -> None:
        lab = self.lab
        self.undo, self.redo = (
            _command(menu, "", lab.undo, Key.Undo),
            _command(menu, "", lab.redo, Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
        )
        menu.addSeparator()
        _command(
            menu,
            _("Paste a table"),
            lambda: _later("importing.take", self.owner, QApplication.clipboard().mimeData())(),
            Key.Paste,
        )
        self.clear_points = _command(menu, _("Clear the points"), lambda: lab.attempt(edits.clear, _("Clear")))

    def _examples_menu(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        group = ""
        for name, each in EXAMPLES.items():
            if each.group != group:
                group = each.group
                menu.addSection(_(group))
            item = add_item(menu, _(each.title), partial(self._open_example, name), tip=_(each.hint))
            item.setObjectName(name)
        own = Experiment(Formula("w1^2 + sin(2w2)"), title=_("Formula"))
        add_item(menu, _("Your own formula"), lambda: self.document.replace_with(own))

    def _open_example(self, name: str) -> None:
        self.document.replace_with(example(name))

    def _view_menu(self, menu: QMenu) -> None:
        window = self.owner
        _command(
            menu,
            _("Present"),
            lambda: window.present(not window.is_presenting),
            "F5",
            "F11",
            checked=window.is_presenting,
        )
        _command(menu, _("Settings"), window.toggle_settings, "F9", checked=window.shows_settings)
        menu.addSeparator()
        choices: dict[str, tuple[str, dict[Any, str], Any]] = {
            "language": ("Language / 语言", i18n.LANGUAGES, i18n.language),
            "theme": (
                _("Colours"),
                {"": _("As the system"), "light": _("Light"), "dark": _("Dark")},
                preferences.get("theme", ""),
            ),
            "size": (
                _("Text size"),
                {0.0: _("To suit the screen"), 1.0: "100 %", 1.25: "125 %", 1.5: "150 %"},
                preferences.get("size", 0.0),
            ),
        }
        for key, (title, options, current) in choices.items():
            submenu = menu.addMenu(title)
            for value, text in options.items():
                add_item(submenu, text, partial(window.prefer, key, value), value == current)
        still = preferences.get("reduced_motion", False)
        add_item(menu, _("Reduce motion"), partial(window.prefer, "reduced_motion", not still), still)
