"""Copies of unsaved work, so that neither a crash nor turning to something else can lose it."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gui import preferences
from model.files.saved import Saved, save
from model.i18n import _
from model.lab import Lab
from model.limits import InputError
from model.worker import Task


def folder() -> Path:
    return preferences.home() / "unsaved"


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale when its process is gone, however young or old it is
    return lock


def unsaved_work() -> list[Path]:
    """Newest first, leaving out the copies of windows that are open now."""
    found = []
    for path in folder().glob("*.descent"):
        lock = _lock_for(path)
        with suppress(OSError):
            if lock.tryLock(0):
                found.append((path.stat().st_mtime, path))
                lock.unlock()
    return [path for _time, path in sorted(found, reverse=True)]


def describe(path: Path) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
    return _("{title}, {when}").format(title=path.stem.partition(" ")[2] or _("Untitled"), when=when)


class Recovery(QObject):
    """One window's copy. It is written shortly after each edit, off the GUI thread."""

    def __init__(self, lab: Lab, work: Callable[[], Saved | None], parent: QObject) -> None:
        """`work` gives what is unsaved, if anything is."""
        super().__init__(parent)
        self._lab, self._work = lab, work
        self._path: Path | None = None
        self._lock: QLockFile | None = None
        self._task: Task | None = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=700)
        self._timer.timeout.connect(self._write_soon)

    def note_edit(self) -> None:
        if not self._timer.isActive():  # not restarted: a stream of edits must not put it off for ever
            self._timer.start()

    def adopt(self, path: Path) -> None:
        """Restored work goes on using the copy that it came from."""
        self._path, self._lock = path, _lock_for(path)
        if not self._lock.tryLock(0):  # another window got there first
            self._path = self._lock = None

    def set_aside(self) -> None:
        """Bring the copy up to date and leave it to be offered back. Raises InputError if it cannot be written."""
        self._wait()
        if work := self._work():
            save(self._place_for(work), work)
            self._release()
        else:
            self.discard()

    def discard(self) -> None:
        self._wait()
        if self._path:
            with suppress(OSError):
                self._path.unlink()
        self._release()

    def _release(self) -> None:
        if self._lock:
            self._lock.unlock()
        self._path = self._lock = None

    def _wait(self) -> None:
        self._timer.stop()
        if self._task:
            self._task.cancel()
            self._task.wait()
            self._task = None

    def _place_for(self, work: Saved) -> Path:
        with suppress(OSError):  # saving will then say why it cannot
            folder().mkdir(parents=True, exist_ok=True)
        title = "".join(c for c in _(work.experiment.title)[:40] if c.isalnum() or c in " -_.,()")
        path = self._path or folder() / f"{uuid.uuid4().hex[:8]} {title}.descent"
        if not self._path:
            self.adopt(path)
        return path

    def _write_soon(self) -> None:
        work = self._work()
        if self._task or self._lab.scene.dragging:
            self._timer.start()
        elif work is None:
            self.discard()
        else:
            path = self._place_for(work)
            self._task = self._lab.start_task(lambda report: save(path, work, report))
            self._task.ended.connect(self._written)
            self._task.failed.connect(self._warn)

    def _written(self) -> None:
        if self.sender() is self._task:
            self._task = None

    def _warn(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        if not self._has_warned:
            self._has_warned = True
            message = _("No safety copy of your work could be kept, so save it soon. {reason}")
            self._lab.refuse(message.format(reason=error))
