"""The sections of settings, one under another."""

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from gui import theme
from gui.controls.fields import Scroller
from gui.settings.descent import DescentSection
from gui.settings.model_section import ModelSection
from gui.settings.runs import RunsSection
from gui.settings.source import DataSection, FormulaSection
from model.lab import Lab


class Sidebar(QFrame):
    def __init__(self, lab: Lab) -> None:
        super().__init__(objectName="card")
        self.lab = lab
        self._shown: object = None
        self.data, self.formula, self.model = DataSection(lab), FormulaSection(lab), ModelSection(lab)
        self.runs, self.descent = RunsSection(lab), DescentSection(lab)
        self._sections = (self.data, self.formula, self.model, self.descent, self.runs)
        content = QWidget()
        column = QVBoxLayout(content, spacing=theme.px(14))
        column.setContentsMargins(10, 9, 8, 8)
        for section in self._sections:
            column.addWidget(section)
        column.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(1, 1, 1, 1)
        layout.addWidget(Scroller(content))
        self.setFixedWidth(max(theme.px(236), self.fontMetrics().averageCharWidth() * 36))

    def refresh(self) -> None:
        showing = (self.lab.experiment, self.lab.scene.timeline)
        if showing != self._shown:
            self._shown = showing
            for section in self._sections:
                section.refresh()
