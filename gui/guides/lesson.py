"""A lesson's pages, beside the live plots."""

import math
from html import escape
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, QUrl

from gui import theme
from gui.controls import typeset
from gui.controls.buttons import push_button
from gui.controls.fields import plain_label
from gui.controls.layouts import Item, row
from gui.controls.page import Text, box, coloured
from gui.guides import markup, progress
from gui.guides.guide import Guide
from model.i18n import _
from model.limits import InputError
from model.panels import PANELS
from model.pictures.plane import plane_of
from model.scene import Scene
from model.teaching.lessons.lesson import Arrangement, Goal, Lesson, Page, Question
from model.teaching.lessons.reading import built_in_files, find_lesson
from model.view import View

if TYPE_CHECKING:
    from gui.window import MainWindow


def start_lesson(window: "MainWindow", which: str) -> None:
    try:
        lesson = find_lesson(which)
    except InputError as error:
        window.banner.complain(str(error))
    else:
        LessonGuide(window, lesson).open()


class LessonGuide(Guide):
    def __init__(self, window: "MainWindow", lesson: Lesson) -> None:
        super().__init__(window)
        self.lesson = lesson
        self.number = min(set(range(len(lesson.pages))) - progress.pages_done(lesson.key), default=0)  # of the page
        self.lines_shown, self.chosen = 1, 0
        self.is_done = self.shows_hint = self._is_set_up = False
        self._direction: float | None = None

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.number]

    def title(self) -> str:
        numbered = _("Lesson {n}: {title}") if self.lesson.key.isdecimal() else "{title}"
        return numbered.format(n=self.lesson.key, title=_(self.lesson.title))

    def contents(self) -> list[Item]:
        self.text = Text("lesson_text", _("Lesson"))
        self.text.anchorClicked.connect(self._choose)
        self.back = push_button(_("Back"), _("The page before"), lambda: self.turn_to(self.number - 1))
        self.hint = push_button(_("Hint"), _("A nudge, without the answer"), self._show_hint)
        self.show_me = push_button(_("Show me"), _("Let the app do it"), self._solve)
        self.next = push_button(_("Next"), _("Go on"), self._go_on)
        self.next.setObjectName("primary")
        self.place = plain_label(style="quiet")
        return [
            (self.text, 1),
            row(self.back, self.hint, self.show_me, None, self.place, self.next, spacing=4, margins=(4, 0, 4, 0)),
        ]

    def begin(self) -> None:
        progress.note(self.lesson.key)
        self.turn_to(self.number)

    def turn_to(self, number: int) -> None:
        page = self.lesson.pages[number]
        try:
            self._experiment = page.setup.experiment(self.lesson.folder)
        except InputError as error:  # its data file has gone since the lesson was opened
            self.window.banner.complain(str(error))
            return
        self.number, self.lines_shown, self.chosen = number, 1, 0
        self.is_done = self.shows_hint = self._is_set_up = False
        self.cards, self.settings = tuple(entry.card for entry in PANELS if entry.key in page.show), page.settings
        self.text.verticalScrollBar().setValue(0)
        if not self.frame.isAncestorOf(self.window.focusWidget() or self.window):
            self.frame.setFocus()
        self.lab.open(self._experiment, view=View(tabs=page.show, cards=self.cards, **page.setup.view))
        self._move_cursor(page.setup)

    def _move_cursor(self, arrangement: Arrangement) -> None:
        if isinstance(arrangement.iteration, str):
            self.lab.run_flat_out()
        else:
            self.lab.seek(arrangement.iteration)
        self._direction = arrangement.direction  # it is measured from ∇J, so it must wait for the scene

    def show_scene(self, scene: Scene) -> None:
        if scene.experiment is not self.lab.experiment:
            return
        if self._direction is not None and scene.moment:
            (x, y), turn, self._direction = plane_of(scene).axes @ scene.moment.gradient, self._direction, None
            self.lab.point(angle=math.atan2(y, x) + math.radians(turn))
            return
        task = self.page.task
        self._is_set_up |= self.lab.is_settled  # on the way to the page's iteration, a goal may hold by chance
        if isinstance(task, Goal) and self._is_set_up and not self.is_done and task.is_met(scene):
            self._finish()
        self._write()

    def _finish(self) -> None:
        self.is_done = True
        progress.note(self.lesson.key, self.number)
        self._scroll_to_end()

    def _scroll_to_end(self) -> None:
        bar = self.text.verticalScrollBar()
        QTimer.singleShot(30, bar, lambda: bar.setValue(bar.maximum()))

    # Writing the page

    @property
    def _is_unfolding(self) -> bool:
        return self.lines_shown < len(self.page.lines)

    @property
    def _width(self) -> int:
        return self.frame.width() - theme.px(44)

    def _write(self) -> None:
        page, scene = self.page, self.lab.scene
        parts = [f'<h3 style="margin:0">{escape(_(page.title))}</h3>', markup.as_html(page.text, scene, self._width)]
        for line in page.lines[: self.lines_shown]:
            reason = (
                f'<span style="color:{theme.colours.muted}">{markup.as_line(line.reason, scene, self._width)}</span>'
            )
            formula = typeset.formula(line.formula, self._width)
            parts.append(f'<p style="margin:8px 0 2px 0">{reason}</p><div align="center">{formula}</div>')
        task = None if self._is_unfolding else page.task
        self.window.status.setVisible(self.is_done or not isinstance(task, Question))  # it may know the answer
        self.text.display("".join(parts) + (self._task_box(task) if task else ""))
        self.next.setText(self._what_comes_next())
        self.back.setEnabled(self.number > 0)
        self.hint.setVisible(bool(task and task.hint) and not (self.is_done or self.shows_hint))
        self.show_me.setVisible(task is not None and not self.is_done)
        self.place.setText(f"{self.number + 1}/{len(self.lesson.pages)} ")

    def _what_comes_next(self) -> str:
        if self._is_unfolding:
            return _("Next line")
        if self.number + 1 < len(self.lesson.pages):
            return _("Next")
        return _("Next lesson") if self._following else _("Finish")

    def _task_box(self, task: Goal | Question) -> str:
        colours, scene, width = theme.colours, self.lab.scene, self._width - theme.px(18)
        title = _("Try it") if isinstance(task, Goal) else _("What do you think?")
        parts = [
            f"<b>{coloured('✓ ' + _('Done'), colours.good) if self.is_done else coloured(title, colours.accent)}</b>",
            markup.as_html(task.ask, scene, width),
        ]
        verdict = "✓" if self.is_done else "✗"
        for n, choice in enumerate(task.choices if isinstance(task, Question) else (), 1):
            mark = verdict if n == self.chosen else "○"
            link = (
                f'<a href="#{n}" style="text-decoration:none">{mark}&nbsp; {markup.as_line(choice, scene, width)}</a>'
            )
            parts.append(f'<p style="margin:5px 0">{link}</p>')
        if self.is_done:
            parts.append(markup.as_html(task.done, scene, width))
        elif self.shows_hint or self.chosen:
            lead = escape(_("Not quite.") if self.chosen else _("Hint:"))
            parts.append(f"<p><b>{lead}</b> {markup.as_line(task.hint, scene, width)}</p>")
        return box("".join(parts), theme.blend(colours.card, colours.good, 0.12) if self.is_done else colours.wash)

    # What the learner does

    def _choose(self, link: QUrl) -> None:
        self._answer(int(link.fragment()))

    def _answer(self, choice: int) -> None:
        if isinstance(task := self.page.task, Question) and not self.is_done:
            self.chosen = choice
            if choice == task.answer:
                self._finish()
            self._write()
            self._scroll_to_end()

    def _show_hint(self) -> None:
        self.shows_hint = True
        self._write()
        self._scroll_to_end()

    def _solve(self) -> None:
        task = self.page.task
        if isinstance(task, Question):
            self._answer(task.answer)
        elif task:
            self.lab.attempt(
                lambda _experiment: task.solution.experiment(self.lesson.folder, self._experiment), _("Show me")
            )
            self.lab.look(**task.solution.view)
            self._move_cursor(task.solution)
            self.show_scene(self.lab.scene)

    @property
    def _following(self) -> str | None:
        key = self.lesson.key
        return str(int(key) + 1) if key.isdecimal() and int(key) < len(built_in_files()) else None

    def _go_on(self) -> None:
        if self._is_unfolding:
            self.lines_shown += 1
            self._write()
            self._scroll_to_end()
            return
        if not self.page.task:
            progress.note(self.lesson.key, self.number)
        if self.number + 1 < len(self.lesson.pages):
            self.turn_to(self.number + 1)
        elif self._following:
            start_lesson(self.window, self._following)
        else:
            self.window.close_guide()
