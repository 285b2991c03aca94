"""The History page: one person's charts over a range of days, and whether a change helped."""

import time
from datetime import date
from functools import partial

from PySide6.QtWidgets import QWidget

from eyesign.app.present import charts, history_words, night_words
from eyesign.app.qt import tr
from eyesign.app.services import nights
from eyesign.app.window.common.fields import Chart, DayEdit, Views
from eyesign.app.window.common.layouts import card, column, frame, grid, row, tabulate
from eyesign.app.window.common.widgets import button, choice, label, named, refill, while_shown
from eyesign.app.window.comparison import ComparisonPanel
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.records import Who
from eyesign.core.requests import Selection
from eyesign.core.stats.history import History


class HistoryPage(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._reads = app, Latest(app, self)
        self.history: History | None = None
        self._last_seen: dict[Who, float | None] = {}
        self.person = choice(tr("Person"), {}, self._load)
        self.sign = choice(tr("Sign"), {}, self._draw)
        self.sign.hide()
        self.first = DayEdit(tr("First day"), self._load)
        self.last = DayEdit(tr("Last day"), self._load)
        ranges = {tr("Week"): 7, tr("Month"): 30, tr("Year"): 365}
        shortcuts = [button(text, partial(self.show_days, days)) for text, days in ranges.items()]
        self.figures = [
            (label(role="faint"), label(role="title"), label(role="faint", wrap=True))
            for _ in range(4)
        ]
        titles: dict[str, charts.Chart[History]] = {
            tr("By day and hour"): charts.heat_map,
            tr("Episodes per observed hour"): charts.daily_rates,
            tr("Length in seconds"): charts.durations,
        }
        self._charts = [named(Chart(app, draw), title) for title, draw in titles.items()]
        heat, rates, lengths = (card(chart.accessibleName(), (chart, 1)) for chart in self._charts)
        self._care = grid()
        self._days = frame(row(self.sign, self.first, label("–"), self.last, *shortcuts))
        figures = [(frame(column(*each, None, spacing=0), "card", 10), 1) for each in self.figures]
        left = column((heat, 1), card(tr("Episodes per observed hour around care"), self._care))
        plots = row((left, 3), (column((rates, 3), (lengths, 2)), 2))
        self.comparison = ComparisonPanel(app)
        charted = frame(column(row(*figures), (plots, 1)))
        self.views = Views({tr("Charts"): charted, tr("Did it help?"): self.comparison}, self._load)
        controls = row(self.person, *self.views.tabs, None, self._days)
        self.setLayout(column(controls, (self.views, 1)))
        while_shown(self, self._fill, app.changed)

    @property
    def _asked(self) -> tuple[Who, date, date]:
        first, last = sorted((self.first.day, self.last.day))
        return self.person.currentData() or Who(), first, last

    def scopes(self) -> dict[str, Selection]:
        who, first, last = self._asked
        charted = Selection(who.person, None, first, last)
        chosen = self.comparison.selection if self.comparison.isVisible() else charted
        name = chosen.person or tr("Everybody")
        return {f"{name}, {chosen.first_day} – {chosen.last_day}": chosen}

    def show_days(self, days: int) -> None:
        self.first.setDate(self.last.date().addDays(1 - days))

    def _fill(self) -> None:
        self._last_seen = seen = nights.last_seen()
        if not (who := self.person.currentData()):
            # The first visit shows the latest week that has anything in it.
            who = max(seen, key=lambda each: seen[each] or 0)
            self.last.day = date.fromtimestamp(seen[who] or time.time())
            self.show_days(7)
        refill(self.person, {night_words.option(each): each for each in seen}, who)
        self._load()

    def _load(self) -> None:
        asked, comparing = self._asked, self.views.currentWidget() is self.comparison
        self._days.setVisible(not comparing)
        if comparing:
            self.comparison.show_person(asked[0], self._last_seen.get(asked[0]) or time.time())
        elif self.person.count():
            self._reads.run(partial(nights.history, *asked), self._show)

    def _show(self, history: History) -> None:
        self.history = history
        signs = {night_words.fired(sign, in_full=True): sign for sign in history.apart}
        refill(self.sign, {tr("All signs"): None, **signs}, self.sign.currentData())
        self.sign.setVisible(bool(signs))
        self._draw()

    def _draw(self) -> None:
        if not self.history:
            return
        history = self.history.apart.get(self.sign.currentData(), self.history)
        for parts, texts in zip(self.figures, history_words.headlines(history), strict=True):
            for part, text in zip(parts, texts, strict=True):
                part.setText(text)
        for chart in self._charts:
            chart.present(history)
        table = history_words.care_table(history)
        tabulate(self._care, table if table[1:] else [[tr("No care notes on these days.")]])
