"""The main window: it lays the parts out, and passes each new scene on to them."""

import logging
import time
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from gui import theme
from gui.banner import Banner
from gui.board import Board
from gui.controls.layouts import column, holding, row
from gui.menus import Menus
from gui.settings.sidebar import Sidebar
from gui.transport import Status, Transport
from model.data.examples import EXAMPLES
from model.i18n import _
from model.lab import Lab

SLOW_PANEL_PAUSE = 0.08  # seconds between refreshes of text, while things move faster than anyone reads


class MainWindow(QMainWindow):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self._opening = -1
        self._next_slow_refresh = 0.0
        self._slow_refresh = QTimer(self, singleShot=True)
        self._slow_refresh.timeout.connect(self._show_scene)
        self.build()
        lab.changed.connect(self._show_scene)
        lab.edited.connect(self._show_edit)
        lab.refused.connect(self._show_refusal)
        self.resize(
            self.screen()
            .availableSize()
            .boundedTo(
                self.screen().availableSize() * 0.85
                if self.screen().availableSize().width() > 1500
                else self.screen().availableSize()
            )
        )

    def build(self) -> None:
        """Make every widget afresh. All state is in the lab, so nothing is lost."""
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        theme.apply(application, application.styleHints().colorScheme() == Qt.ColorScheme.Dark)
        lab = self.lab
        self.banner, self.sidebar, self.board = Banner(), Sidebar(lab), Board(lab)
        self.transport, self.status = Transport(lab), Status(lab)
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        middle = row(self.sidebar, (self.board, 1))
        centre = holding(column(self.banner, (middle, 1), self.transport, self.status, spacing=5, margins=(6, 2, 6, 3)))
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(centre)
        centre.setFocus()
        self._opening = -1
        self._show_edit()
        self._show_scene()

    def _show_scene(self) -> None:
        scene, started = self.lab.scene, time.perf_counter()
        hurried = (
            self.lab.is_playing or scene.dragging or bool(self.lab.catching_up)
        ) and started < self._next_slow_refresh
        if scene.opening != self._opening:
            self._opening, example = scene.opening, EXAMPLES.get(scene.experiment.example or "")
            self.banner.hint(_(example.hint) if example else _("Press → to take one step, or Space to play."))
        self.board.show_scene(scene, slow_panels_too=not hurried)
        self.transport.show_scene(scene)
        if hurried:
            self._slow_refresh.start(round(1000 * (self._next_slow_refresh - started)) + 1)
        else:
            self._slow_refresh.stop()
            self.sidebar.refresh()
            self.status.show_scene(scene)
            # On large data text is costly, and must leave most of the time to the plots.
            self._next_slow_refresh = started + max(SLOW_PANEL_PAUSE, 8 * (time.perf_counter() - started))

    def _show_edit(self) -> None:
        if self.banner.is_problem:
            self.banner.dismiss()
        if not self.lab.scene.dragging:
            self.sidebar.refresh()
        self.menus.refresh()
        self.setWindowTitle(f"{self.lab.experiment.title} – Descent Lab".removeprefix(" – "))

    def _show_refusal(self, reason: str) -> None:
        self.banner.complain(reason)

    def report_error(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.getLogger("descent-lab").error("Unexpected error", exc_info=(kind, error, trace))
        self.banner.complain(_("Something went wrong: {error}. Your work is still here.").format(error=repr(error)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys arrive here only if the focused control has no use for them."""
        lab, key = self.lab, Qt.Key
        actions = {
            key.Key_Right: lab.step,
            key.Key_PageDown: lab.step,
            key.Key_Left: lab.back,
            key.Key_PageUp: lab.back,
            key.Key_Space: lab.play_or_pause,
            key.Key_Home: lab.to_start,
            key.Key_End: lab.run_flat_out,
        }
        if action := actions.get(key(event.key())):
            action()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.lab.close()
