"""Boxes for a day, a time and a setting, a chart, and views under tabs."""

import re
from collections.abc import Callable
from datetime import date, time
from typing import Generic, cast

from PySide6.QtCore import QDate, QRectF, QSignalBlocker, QTime
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDateEdit,
    QLineEdit,
    QStackedWidget,
    QTimeEdit,
    QWidget,
)

from eyesign.app.present import charts
from eyesign.app.present.charts import Data
from eyesign.app.qt import tr
from eyesign.app.window.common.seen import guard
from eyesign.app.window.common.widgets import entry, named, tick_box, toggle
from eyesign.app.window.context import AppContext


class DayEdit(QDateEdit):
    def __init__(
        self, name: str, action: Callable[[], object] = lambda: None, day: date | None = None
    ) -> None:
        super().__init__()
        named(self, name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setKeyboardTracking(False)
        self.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
        self.day = day or date.today()
        self.dateChanged.connect(lambda: action())
        self._typed = ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Qt makes the calendar only when it is asked for, which is slow.
        for part in self.calendarWidget().findChildren(QWidget):
            guard(part)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take a whole date as it is typed. Qt would fit it in wherever the cursor was."""
        self._typed = self._typed[-9:] + event.text()
        if whole := re.search(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)$", self._typed):
            self.setDate(QDate(*map(int, whole.groups())))
        else:
            super().keyPressEvent(event)

    @property
    def day(self) -> date:
        """The chosen day. Setting it does not run the action."""
        return cast(date, self.date().toPython())

    @day.setter
    def day(self, day: date) -> None:
        with QSignalBlocker(self):
            self.setDate(QDate(day.year, day.month, day.day))


def clock_box(name: str, when: time = time()) -> QTimeEdit:
    """Make a box for a time of day."""
    made = named(QTimeEdit(), name)
    made.setDisplayFormat("HH:mm")
    made.setWrapping(True)
    set_clock(made, when)
    return made


def clock_of(box: QTimeEdit) -> time:
    return time(box.time().hour(), box.time().minute())


def set_clock(box: QTimeEdit, when: time) -> None:
    box.setTime(QTime(when.hour, when.minute))


def switch(app: AppContext, text: str, setting: str) -> QCheckBox:
    """Make a check box that shows and saves a setting."""
    return tick_box(
        text, lambda on: app.save_settings(**{setting: on}), getattr(app.settings, setting)
    )


def clips_switch(app: AppContext) -> QCheckBox:
    return switch(app, tr("Save a clip of each episode, with 5 s before and after"), "clips")


def setting_box(
    app: AppContext, name: str, setting: str, checked: Callable[[str], object] = str
) -> QLineEdit:
    """Make a text box that shows and saves a setting. `checked` may tidy or refuse the text."""

    def keep() -> None:
        app.attempt(lambda: app.save_settings(**{setting: str(checked(box.text().strip()))}))
        box.setText(getattr(app.settings, setting))

    box = entry(name, getattr(app.settings, setting))
    box.editingFinished.connect(keep)
    return box


class Chart(QWidget, Generic[Data]):
    def __init__(self, app: AppContext, draw: charts.Chart[Data]) -> None:
        super().__init__()
        self._app, self._draw = app, draw
        self._shown: Data | None = None
        self.setMinimumHeight(70)

    def present(self, shown: Data | None) -> None:
        self._shown = shown
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is not None:
            with QPainter(self) as painter:
                self._draw(painter, QRectF(self.rect()), self._shown, self._app.colours)


class Views(QStackedWidget):
    """Shows one of several views. Its `tabs` choose which, and then run `action`."""

    def __init__(self, views: dict[str, QWidget], action: Callable[[], object]) -> None:
        super().__init__()
        self.tabs = [toggle(name, action, "tab") for name in views]
        group = QButtonGroup(self)
        for index, (tab, view) in enumerate(zip(self.tabs, views.values(), strict=True)):
            group.addButton(tab, index)
            self.addWidget(view)
        self.tabs[0].setChecked(True)
        group.idToggled.connect(lambda: self.setCurrentIndex(group.checkedId()))
