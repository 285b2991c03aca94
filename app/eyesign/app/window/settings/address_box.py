"""The box of notification addresses. One that is half typed must not be sent anything."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent
from PySide6.QtWidgets import QPlainTextEdit


class AddressBox(QPlainTextEdit):
    finished = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # They may only have gone to copy the rest of it from another window.
        away = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
        if event.reason() not in away:
            self.finished.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.finished.emit()
