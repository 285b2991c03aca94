"""The History page's "Did it help?": dated changes, and the nights before and after one."""

import time
from datetime import date
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from eyesign.app.present import charts, history_words, night_words
from eyesign.app.qt import tr
from eyesign.app.services import nights, notes
from eyesign.app.window.common.fields import Chart, DayEdit, clock_box, clock_of
from eyesign.app.window.common.layouts import card, column, frame, grid, row, scrolling, tabulate
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    confirm,
    entry,
    label,
    named,
    remark,
    tell,
)
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.shell.export_dialog import ExportDialog
from eyesign.core.records import MAX_CHANGE, MORNING, Change, Who
from eyesign.core.requests import Selection
from eyesign.core.stats.comparison import Comparison, Period, Question
from eyesign.core.system.intervals import DAY


class ComparisonPanel(QWidget):
    """Did it help? Compares two periods of nights, or those before and after a dated change."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._reads = app, Latest(app, self)
        self._who = Who()
        self._begun, self._nights = False, 28
        self.comparison: Comparison | None = None
        self.changes = ChangeList(app)
        self.changes.picked.connect(self._around)
        self.changes.deleted.connect(self._load)
        names = (
            tr("First night before"),
            tr("Last night before"),
            tr("First night after"),
            tr("Last night after"),
        )
        self.days = [DayEdit(name, self._load) for name in names]
        periods = grid(
            (label(tr("Period before")), self.days[0], label("–"), self.days[1]),
            (label(tr("Period after")), self.days[2], label("–"), self.days[3]),
        )
        lengths = {tr("2 weeks"): 14, tr("4 weeks"): 28, tr("8 weeks"): 56}
        shortcuts = [button(text, partial(self._lasting, n)) for text, n in lengths.items()]
        left = column(
            (card(tr("Changes"), (self.changes, 1)), 1),
            card(tr("Nights to compare"), periods, row(*shortcuts)),
        )
        self.subject, self.headline = label(role="faint", wrap=True), label(role="title", wrap=True)
        self.explanation, self.cautions = label(wrap=True), remark("warning")
        self._basis, self._table = label(role="faint", wrap=True), grid()
        self._chart = named(Chart(app, charts.two_periods), tr("Episodes per observed hour"))
        self._chart.setMinimumHeight(130)
        self.report = button(tr("Report for the doctor…"), self._report)
        answer = column(
            self.subject,
            row((self.headline, 1), self.report),
            self.explanation,
            self.cautions,
            (self._chart, 1),
            self._table,
            self._basis,
        )
        self.setLayout(row(frame(left, width=360), (scrolling(frame(answer, "card", 14)), 1)))

    @property
    def question(self) -> Question:
        a, b, c, d = (edit.day for edit in self.days)
        return Question(self._who, Period(a, b), Period(c, d))

    @property
    def selection(self) -> Selection:
        """The days that hold both periods, with the last night's morning."""
        days = [edit.day for edit in self.days]
        return Selection(self._who.person, None, min(days), max(days) + DAY)

    def show_person(self, who: Who, last_seen: float) -> None:
        """Show their comparison. Another person starts on their latest change, or latest nights."""
        self.changes.show_person(who.person)
        if self._begun and who == self._who:
            self._load()
            return
        self._who, self._begun, hours = who, True, self._app.settings.hours
        today = hours.latest(time.time()).day
        past = [change.day for change in self.changes.list.values if change.day <= today]
        self._around(past[0] if past else hours.latest(last_seen).day - (self._nights - 1) * DAY)

    def _around(self, day: date) -> None:
        today = self._app.settings.hours.latest(time.time()).day
        last = day + (self._nights - 1) * DAY
        asked = Question.split(self._who, day - self._nights * DAY, day, min(last, today))
        edges = (asked.before.first, asked.before.last, asked.after.first, asked.after.last)
        for edit, edge in zip(self.days, edges, strict=True):
            edit.day = edge
        self._load()

    def _lasting(self, count: int) -> None:
        """Change the periods' length, around a change or else back from the last night."""
        self._nights, after = count, self.question.after
        at_change = any(change.day == after.first for change in self.changes.list.values)
        self._around(after.first if at_change else after.last - (count - 1) * DAY)

    def _load(self) -> None:
        question = self.question
        self.changes.mark(question.after.first)
        if question.is_in_order:
            work = partial(nights.compare, question, self._app.settings.hours)
            self._reads.run(work, self._show, self._refuse)
        else:
            self._reads.cancel()
            self._refuse(
                tr("The first period must end before the second begins. Check the four days.")
            )

    def _refuse(self, why: str) -> None:
        self._show(None)
        self.headline.setText(tr("These nights cannot be compared"))
        self.explanation.setText(why)

    def _show(self, found: Comparison | None) -> None:
        self.comparison, words = found, history_words
        self._chart.present(found)
        self.report.setEnabled(found is not None)
        tabulate(self._table, words.table(found) if found else [])
        for each in (self.subject, self.cautions, self._basis):
            each.hide()
        if found:
            tell(self.subject, words.subject(found))
            tell(self.headline, words.headline(found))
            tell(self.explanation, words.explanation(found), words.no_cause())
            tell(self.cautions, *words.cautions(found), night_words.doubt(found.recordings))
            tell(self._basis, words.basis(found))

    def _report(self) -> None:
        days = self.selection
        ExportDialog(self, self._app, {f"{days.first_day} – {days.last_day}": days}, self.question)


class ChangeList(QWidget):
    """One person's dated changes, to add, pick and delete."""

    picked = Signal(object)
    deleted = Signal()

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._person: str | None = None
        self.list = Listing[Change](tr("Changes"), history_words.change)
        """The latest first."""
        self.list.currentRowChanged.connect(self._pick)
        self.day = DayEdit(tr("Day of the change"))
        self.time = clock_box(tr("Time of the change"), MORNING)
        example = tr("What changed, such as a new medicine")
        self.text = entry(tr("What changed"), hint=example, longest=MAX_CHANGE)
        self.text.returnPressed.connect(self._add)
        self.text.textChanged.connect(self._enable)
        self.add = button(tr("Add"), self._add)
        self.delete = button(tr("Delete"), self._delete)
        hint = label(tr("Pick a change to compare the nights before and after it."), "faint", True)
        adding = row((self.day, 1), self.time, self.add)
        self.setLayout(column(row((hint, 1), self.delete), (self.list, 1), self.text, adding))

    def show_person(self, person: str | None) -> None:
        self._person = person
        self.list.fill([])
        self._app.attempt(lambda: self.list.fill(notes.changes_of(person)[::-1]))
        self._enable()

    def mark(self, day: date) -> None:
        """Select the change of this day, or none."""
        rows = [n for n, change in enumerate(self.list.values) if change.day == day]
        if self.list.currentRow() not in rows:
            self.list.select(rows[0] if rows else -1)
        self._enable()

    def _enable(self) -> None:
        self.add.setEnabled(bool(self.text.text().strip()))
        self.delete.setEnabled(self.list.currentRow() >= 0)

    def _pick(self) -> None:
        if change := self.list.current:
            self.picked.emit(change.day)

    def _add(self) -> None:
        change = Change(self._person, self.day.day, self.text.text(), clock_of(self.time))
        add = partial(notes.add_change, change, date.today())
        if self.add.isEnabled() and self._app.attempt(add):
            self.text.clear()
            self.show_person(self._person)
            self.picked.emit(change.day)

    def _delete(self) -> None:
        change = self.list.values[self.list.currentRow()]
        question = tr("Delete “{change}”?").format(change=history_words.change(change))
        if confirm(self, question, tr("Delete")):
            self._app.attempt(partial(notes.delete_change, change))
            self.show_person(self._person)
            self.deleted.emit()
