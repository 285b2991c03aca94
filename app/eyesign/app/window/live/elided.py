"""A label for names of any length."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy


class Elided(QLabel):
    """It drops the middle of what does not fit, since either end may tell two beds apart."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.whole = ""

    def show_text(self, text: str) -> None:
        self.whole, middle = text, Qt.TextElideMode.ElideMiddle
        self.setText(self.fontMetrics().elidedText(text, middle, self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self.whole)
