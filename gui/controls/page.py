"""A panel of rich text, and the few pieces of HTML that such panels share."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeyEvent, QTextOption
from PySide6.QtWidgets import QDialog, QTextBrowser

from gui import theme
from gui.controls.errand import Errand
from gui.controls.panel import Panel
from model.lab import Lab
from model.scene import Scene

_KEY = Qt.Key
_TRANSPORT_KEYS = (_KEY.Key_Left, _KEY.Key_Right, _KEY.Key_PageUp, _KEY.Key_PageDown, _KEY.Key_Home, _KEY.Key_End)


class Text(QTextBrowser):
    def __init__(self, name: str, title: str) -> None:
        super().__init__(openLinks=False)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self._html = ""
        self.document().setDocumentMargin(theme.px(7))

    def display(self, html: str) -> None:
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """↑ and ↓ scroll. In a dialog, which has no run to move through, so do the other keys."""
        is_space, link = event.key() == Qt.Key.Key_Space, self.textCursor().charFormat().anchorHref()
        if is_space and link and self.textCursor().hasSelection():  # Tab has reached it
            self.anchorClicked.emit(QUrl(link))
        elif (is_space or event.key() in _TRANSPORT_KEYS) and not isinstance(self.window(), QDialog):
            event.ignore()
        else:
            super().keyPressEvent(event)


class Page(Text, Panel):
    is_slow = True
    reads_every_row = False  # then `write` may be called on another thread

    def __init__(self, lab: Lab, name: str, title: str) -> None:
        super().__init__(name, title)
        self.lab = lab
        self._key: object = None
        self.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # too narrow, it scrolls sideways and splits no word
        self._errand = Errand(lab, self._write_or_explain, self.display, self)

    def key(self, scene: Scene) -> object:
        """The page is written again when this changes."""
        return scene.moments, scene.experiment

    def write(self, scene: Scene) -> str:
        raise NotImplementedError

    def show_scene(self, scene: Scene) -> None:
        key = self.key(scene)
        if key != self._key:
            self._key = key
            if self.reads_every_row:
                self._errand.run(scene)
            else:
                self.display(self._write_or_explain(scene))

    def _write_or_explain(self, scene: Scene) -> str:
        return self.write(scene) if scene.moment else paragraph(scene.timeline.trouble, quiet=True)


def coloured(text: str, colour: str) -> str:
    return f'<span style="color:{colour}">{escape(text)}</span>'


def quiet(text: str) -> str:
    return coloured(text, theme.colours.muted)


def paragraph(text: str, quiet: bool = False) -> str:
    return f'<p style="margin:5px 0">{coloured(text, theme.colours.muted if quiet else theme.colours.text)}</p>'


def box(html: str, colour: str) -> str:
    """A shaded block."""
    opening = f'<table width="100%" cellpadding="7" bgcolor="{colour}" style="margin-top:5px">'
    return f"{opening}<tr><td>{html}</td></tr></table>"


def code_block(code: str) -> str:
    return box(f'<pre style="white-space:pre-wrap; margin:0">{escape(code)}</pre>', theme.colours.window)


def table(head: Sequence[str], rows: Iterable[Sequence[str]], width: str = "99%") -> str:
    """Cells are HTML. The first column is names, and the rest are numbers, which must never break across lines."""

    def row(cells: Sequence[str], style: str = "") -> str:
        name, *numbers = cells
        aligned = (f'<td style="white-space:nowrap; {style}" align="right">&nbsp;{cell}</td>' for cell in numbers)
        return f'<tr><td style="{style}">{name}</td>{"".join(aligned)}</tr>'

    top = row(head, f"border-bottom:1px solid {theme.colours.border}") if head else ""
    opening = f'<table width="{width}" cellspacing="0" cellpadding="2" style="border-collapse:collapse">'
    return f"{opening}{top}{''.join(map(row, rows))}</table>"
