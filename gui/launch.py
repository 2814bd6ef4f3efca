"""Starting Qt, and saying what is missing if it cannot start."""

import gc
import os
import signal
import sys
from typing import TYPE_CHECKING, Any

from gui.system_libraries import missing_packages
from model.experiment import Experiment
from model.i18n import _
from model.limits import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_qt() -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_why_not(str(error))) from error

    def give_up_if_fatal(kind: QtMsgType, context: Any, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort as soon as this returns
            print("descent-lab:", _why_not(message.splitlines()[0]), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(give_up_if_fatal)
    application = QApplication.instance() or QApplication(["descent-lab"])
    qInstallMessageHandler(None)
    assert isinstance(application, QApplication)
    application.setApplicationName("descent-lab")
    return application


def _why_not(reason: str) -> str:
    if packages := missing_packages():
        message = _("Qt cannot start without some system libraries. On Debian or Ubuntu: sudo apt install {packages}")
        return message.format(packages=" ".join(packages))
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return _("There is no display to open a window on. `descent-lab fit` works without one.")
    return _("Qt cannot start: {reason}").format(reason=reason)


def launch(experiment: Experiment) -> int:
    application = start_qt()
    from pyqtgraph.util.garbage_collector import GarbageCollector

    from gui.window import MainWindow
    from model.lab import Lab

    # Python may otherwise collect on the worker's thread, and destroying a widget there crashes Qt.
    collector = GarbageCollector()  # noqa: F841 (it works for as long as it is held)
    sys.setswitchinterval(0.001)  # a busy background thread must not keep the window waiting for the GIL
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(Lab(experiment))
    sys.excepthook = window.report_error
    window.show()
    gc.freeze()  # what exists by now lives to the end, so collections can skip it
    return application.exec()
