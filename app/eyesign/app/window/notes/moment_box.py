"""A day and a time of day, which on two nights a year is not enough to name a moment."""

from datetime import datetime, time

from PySide6.QtCore import QTime
from PySide6.QtWidgets import QTimeEdit, QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common.fields import DayEdit
from eyesign.app.window.common.layout import column, row
from eyesign.app.window.common.widgets import choice, named


class MomentBox(QWidget):
    def __init__(self, moment: float) -> None:
        super().__init__()
        self._given, local = moment, datetime.fromtimestamp(moment)
        self.day = DayEdit(tr("Day"), self._offer_fold, local.date())
        self.time = named(QTimeEdit(QTime(local.hour, local.minute)), tr("Time"))
        self.time.setDisplayFormat("HH:mm")
        self.time.setWrapping(True)
        passes = [tr("Before the clocks went back"), tr("After the clocks went back")]
        self.fold = choice(tr("Time"), dict.fromkeys(passes), lambda: None)
        self.fold.setCurrentIndex(local.fold)
        self.setLayout(column(row((self.day, 1), (self.time, 1)), self.fold))
        self.time.timeChanged.connect(self._offer_fold)
        self._offer_fold()

    @property
    def moment(self) -> float | None:
        """None for a time that the clocks skipped. One left as it was keeps its seconds."""
        if self._at(0) > self._at(1):
            return None
        moment = self._at(self.fold.currentIndex())
        return self._given if 0 <= self._given - moment < 60 else moment

    def _at(self, fold: int) -> float:
        clock = time(self.time.time().hour(), self.time.time().minute(), fold=fold)
        return datetime.combine(self.day.day, clock).timestamp()

    def _offer_fold(self) -> None:
        self.fold.setVisible(self._at(0) < self._at(1))
