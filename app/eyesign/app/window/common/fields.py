"""A box for a day, and a small table of texts."""

from collections.abc import Callable
from datetime import date
from typing import cast

from PySide6.QtCore import QDate, QSignalBlocker
from PySide6.QtWidgets import QDateEdit, QGridLayout

from eyesign.app.window.common.widgets import label


class DayEdit(QDateEdit):
    def __init__(
        self, name: str, action: Callable[[], object] = lambda: None, day: date | None = None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("yyyy-MM-dd")
        self.setKeyboardTracking(False)
        self.setDateRange(QDate(1971, 1, 1), QDate(2999, 1, 1))
        self.day = day or date.today()
        self.dateChanged.connect(lambda: action())

    @property
    def day(self) -> date:
        """Setting it does not run the action."""
        return cast(date, self.date().toPython())

    @day.setter
    def day(self, day: date) -> None:
        with QSignalBlocker(self):
            self.setDate(QDate(day.year, day.month, day.day))


class Table(QGridLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setVerticalSpacing(2)

    def fill(self, rows: list[list[str]]) -> None:
        """The first row is the header."""
        while (old := self.takeAt(0)) and (widget := old.widget()):
            widget.hide()
            widget.deleteLater()
        for y, cells in enumerate(rows):
            for x, cell in enumerate(cells):
                self.addWidget(label(cell, "" if y else "faint"), y, x)
