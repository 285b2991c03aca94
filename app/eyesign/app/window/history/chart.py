"""A widget that shows one of the charts."""

from typing import Generic

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from eyesign.app.present import charts
from eyesign.app.present.charts import Shown
from eyesign.app.window.context import AppContext


class Chart(QWidget, Generic[Shown]):
    def __init__(self, app: AppContext, draw: charts.Chart[Shown]) -> None:
        super().__init__()
        self._app, self._draw = app, draw
        self._shown: Shown | None = None
        self.setMinimumHeight(70)

    def present(self, shown: Shown | None) -> None:
        self._shown = shown
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is not None:
            with QPainter(self) as painter:
                self._draw(painter, QRectF(self.rect()), self._shown, self._app.colours)
