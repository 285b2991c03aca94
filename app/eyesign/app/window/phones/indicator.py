"""Above every page, while phones are switched on: whether one of them would ring."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from eyesign.app.phone.unit import ParentUnit
from eyesign.app.qt import tr
from eyesign.app.window.context import AppContext
from eyesign.core.monitor.states import State

_WIDEST = 260


class PhoneIndicator(QLabel):
    def __init__(self, app: AppContext, unit: ParentUnit) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._app, self._unit = app, unit

    def refresh(self) -> None:
        names = ", ".join(phone.name for phone in self._unit.listening)
        text = (
            tr("Listening: {names}").format(names=names) if names else tr("No phone is listening")
        )
        self.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST))
        self.setVisible(self._unit.is_on)
        wash, ink = self._app.colours.of_state(State.WATCHING if names else State.FACE_NOT_VISIBLE)
        style = f"background: {wash}; color: {ink}; border-radius: 7px; padding: 0 8px"
        if style != self.styleSheet():
            self.setStyleSheet(style)
