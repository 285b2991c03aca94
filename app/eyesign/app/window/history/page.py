"""The History page: one person's rates, heat map and durations over a range of days."""

from datetime import date
from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDateEdit, QGridLayout, QWidget

from eyesign.app.present import charts, summary
from eyesign.app.qt import tr
from eyesign.app.window.common.layout import card, column, frame, row
from eyesign.app.window.common.widgets import button, choice, label, named, refill
from eyesign.app.window.context import AppContext
from eyesign.core.journal import recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import Selection, gather, of_person
from eyesign.core.review.history import History, history_of


class Chart(QWidget):
    def __init__(self, app: AppContext, draw: charts.Chart) -> None:
        super().__init__()
        self._app, self._draw = app, draw
        self.history: History | None = None
        self.setMinimumHeight(70)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.history:
            with QPainter(self) as painter:
                self._draw(painter, QRectF(self.rect()), self.history, self._app.colours)


class HistoryPage(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.history: History | None = None
        self.person = choice(tr("Person"), {}, self._load)
        self.first = named(QDateEdit(), tr("First day"))
        self.last = named(QDateEdit(), tr("Last day"))
        for edit in (self.first, self.last):
            edit.setCalendarPopup(True)
            edit.setDisplayFormat("yyyy-MM-dd")
            edit.setKeyboardTracking(False)
            edit.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
            edit.dateChanged.connect(self._load)
        ranges = {tr("Week"): 7, tr("Month"): 30, tr("Year"): 365}
        shortcuts = [button(text, partial(self.show_days, days)) for text, days in ranges.items()]
        self.figures = [
            (label(role="faint"), label(role="title"), label(role="faint", wrap=True))
            for _ in range(4)
        ]
        titles = {
            tr("By day and hour"): charts.heat_map,
            tr("Episodes per observed hour"): charts.daily_rates,
            tr("Length in seconds"): charts.durations,
        }
        self._charts = [named(Chart(app, draw), title) for title, draw in titles.items()]
        heat, rates, lengths = (card(chart.accessibleName(), (chart, 1)) for chart in self._charts)
        self._care = QGridLayout()
        self._care.setVerticalSpacing(2)
        controls = row(self.person, self.first, label("–"), self.last, *shortcuts, None)
        figures = [(frame(column(*each, None, spacing=0), "card", 10), 1) for each in self.figures]
        left = column((heat, 1), card(tr("Episodes per observed hour around care"), self._care))
        plots = row((left, 3), (column((rates, 3), (lengths, 2)), 2))
        self.setLayout(column(controls, row(*figures), (plots, 1)))
        app.changed.connect(self._fill)

    @property
    def selection(self) -> Selection:
        first, last = sorted(cast(date, edit.date().toPython()) for edit in (self.first, self.last))
        return Selection(self.person.currentData(), None, first, last)

    def scopes(self) -> dict[str, Selection]:
        chosen = self.selection
        who = chosen.person or tr("Everybody")
        return {f"{who}, {chosen.first_day} – {chosen.last_day}": chosen}

    def show_days(self, days: int) -> None:
        self.first.setDate(self.last.date().addDays(1 - days))

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        if self.person.count():
            refill(self.person, self._app.person_options(), self.person.currentData())
        else:
            # The first visit shows the latest week that has anything in it.
            with self._app.journal() as journal:
                known = recordings.everything(journal)
            latest = max(known, key=lambda recording: recording.ended, default=None)
            day = date.fromtimestamp(latest.ended) if latest else date.today()
            self.last.setDate(QDate(day.year, day.month, day.day))
            self.show_days(7)
            refill(self.person, self._app.person_options(), latest and latest.person)
        self._load()

    def _load(self) -> None:
        if self.person.count():
            selection = self.selection
            self._app.in_background(partial(_read, selection), partial(self._show, selection))

    def _show(self, selection: Selection, history: History) -> None:
        if selection != self.selection:
            return
        self.history = history
        for parts, texts in zip(self.figures, summary.headlines(history), strict=True):
            for part, text in zip(parts, texts, strict=True):
                part.setText(text)
        for chart in self._charts:
            chart.history = history
            chart.update()
        while (old := self._care.takeAt(0)) and (widget := old.widget()):
            widget.hide()
            widget.deleteLater()
        table = summary.care_table(history)
        for y, cells in enumerate(table if table[1:] else [[tr("No care notes on these days.")]]):
            for x, cell in enumerate(cells):
                self._care.addWidget(label(cell, "" if y else "faint"), y, x)


def _read(selection: Selection) -> History:
    with Journal() as journal:
        return history_of(of_person(gather(journal, selection), selection.person))
