"""The work in the window as a file: saving it, and turning to something else without losing it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox

from gui import preferences, recovery
from gui.dialogs.files import ask_where_to_write
from model.experiment import Experiment
from model.files.saved import Saved, load, save
from model.i18n import _
from model.limits import InputError
from model.options import Opened, is_saved_experiment
from model.undo import UndoList
from model.view import View

if TYPE_CHECKING:
    from gui.window import MainWindow
    from model.data.reading import Aside


class Document(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.lab = window, window.lab
        self.path: Path | None = None  # of the .descent file that Save writes to
        self.asides: tuple[Aside, ...] = ()
        self._unchanged: Experiment | None = self.lab.experiment
        self._shelved: tuple[Saved, UndoList] | None = None
        self.recovery = recovery.Recovery(self.lab, self._unsaved_work, self)
        self.lab.edited.connect(self.recovery.note_edit)

    @property
    def on_screen(self) -> Saved:
        lab = self.lab
        return Saved(lab.experiment, lab.place, lab.view)

    @property
    def work(self) -> Saved:
        """The user's own: during a lesson, that is not what is on screen."""
        return self._shelved[0] if self._shelved else self.on_screen

    @property
    def is_shelved(self) -> bool:
        return self._shelved is not None

    @property
    def is_modified(self) -> bool:
        experiment, before = self.work.experiment, self._unchanged
        return before is None or any(
            getattr(experiment, name) != getattr(before, name) for name in vars(before) if name != "selected"
        )

    def _unsaved_work(self) -> Saved | None:
        """Under its file's name, if it has one, so that the user knows it when it is offered back."""
        if not self.is_modified:
            return None
        work = self.work
        return replace(work, experiment=replace(work.experiment, title=self.path.name)) if self.path else work

    def came_from(self, opened: Opened) -> None:
        """The command line named the file that the window opens on."""
        self.asides = opened.asides
        if opened.path:
            self.path = opened.path if is_saved_experiment(opened.path) else None
            preferences.remember_file(opened.path)
        self.window.show_title()

    def shelve(self) -> None:
        """Put the work aside for the length of a lesson."""
        self._shelved = self._shelved or (self.on_screen, self.lab.undo_list)

    def unshelve(self) -> None:
        if self._shelved:
            (work, undo_list), self._shelved = self._shelved, None
            self.lab.open(work.experiment, work.cursor, work.view, undo_list)

    # Turning to something else

    def replace_with(
        self, work: Saved | Experiment, path: Path | None = None, asides: tuple["Aside", ...] = ()
    ) -> bool:
        work = work if isinstance(work, Saved) else Saved(work, 0, View())
        had_edits = self.is_modified and not self.path
        if not self.let_go():
            return False
        if self._shelved:
            self._shelved = None
            self.window.close_guide()
        if self.window.guide:
            work = replace(work, view=replace(work.view, cards=self.window.guide.cards))
        self.window.background.stop_reading()
        self.path, self.asides, self._unchanged = path, asides, work.experiment
        self.window.banner.dismiss()
        self.lab.open(work.experiment, work.cursor, work.view)
        if had_edits:
            self.window.note_on_opening = _("Your earlier edits are kept under File ▸ Unsaved work.")
        return True

    def let_go(self) -> bool:
        """Edits to a saved file are asked about. Any others are kept, to be offered back. False means stay."""
        if self.path and self.is_modified:
            return self._ask_to_save()
        try:
            self.recovery.set_aside()
        except InputError as error:
            return self._ask_to_save(reason=str(error))
        return True

    def _ask_to_save(self, reason: str = "") -> bool:
        buttons, title = QMessageBox.StandardButton, self.path.name if self.path else self.work.experiment.title
        question = _("Save the changes to “{title}”?").format(title=title)
        box = QMessageBox(QMessageBox.Icon.Question, "Descent Lab", f"{question}\n{reason}".strip(), parent=self.window)
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        box.setTextFormat(Qt.TextFormat.PlainText)
        answer = box.exec()
        if answer == buttons.Discard:
            self.recovery.discard()
            return True
        return answer == buttons.Save and self._write(self.work, self.path or self._ask_where())

    def mark_unsaved(self) -> None:
        self._unchanged = None
        self.recovery.note_edit()
        self.window.show_title()

    def open_saved(self, path: Path) -> None:
        def opened(work: Saved) -> None:
            if path.parent == recovery.folder():
                if self.replace_with(work):
                    self.recovery.adopt(path)
                    self.mark_unsaved()
            elif self.replace_with(work, path):
                preferences.remember_file(path)

        self.window.background.read(_("Opening {name}…").format(name=path.name), partial(load, path), opened)

    def offer_unsaved_work(self) -> None:
        """Once for each piece of work; it stays in the File menu after that."""
        found = recovery.unsaved_work()
        if found and found[0].stat().st_mtime > preferences.get("offered", 0.0):
            preferences.put("offered", found[0].stat().st_mtime)
            choices: dict[str, Callable[[], object]] = {
                _("Restore"): partial(self.open_saved, found[0]),
                _("Delete"): partial(found[0].unlink, True),
            }
            self.window.banner.say(
                _("There is unsaved work from last time: {work}.").format(work=recovery.describe(found[0])), choices
            )

    # Saving

    def save(self) -> None:
        self._write(self.on_screen, self._ask_where() if self._shelved or not self.path else self.path)

    def save_as(self) -> None:
        self._write(self.on_screen, self._ask_where())

    def _ask_where(self) -> Path | None:
        return ask_where_to_write(self.window, _("Save the experiment"), {_("Descent Lab experiment"): ".descent"})

    def _write(self, work: Saved, path: Path | None) -> bool:
        """Waits until it is done, and says whether it worked."""
        if path is None:
            return False
        written: list[None] = []
        self.window.background.write(path, partial(save, path, work), written.append)
        self.window.background.finish_writing()
        if not written:
            return False
        if not self._shelved or work is self.work:  # and not a lesson's page
            self.path, self._unchanged = path, work.experiment
            if self.is_modified:  # while it was being written
                self.recovery.note_edit()
            else:
                self.recovery.discard()
        preferences.remember_file(path)
        self.window.show_title()
        return True
