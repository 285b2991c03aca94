"""The window's one rule for taps and keys: none does what the person did not see."""

import math
import time
from dataclasses import dataclass
from functools import cache
from typing import TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)
from shiboken6 import isValid

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
READING_S = 0.7
"""Longer than a double tap, and than it takes to notice that something has changed."""
now = time.monotonic
_MOVES = range(Qt.Key.Key_Home, Qt.Key.Key_PageDown + 1)
_MOST_NESTED = 4

Control = TypeVar("Control", bound=QWidget)
Dial = QAbstractSpinBox | QAbstractSlider | QComboBox
"""A control that holds a value, and that Qt would let the wheel turn."""


@dataclass
class _Sight:
    """How a control looks, and since when."""

    looks: object = None
    since: float = -math.inf


_sights = WeakKeyDictionary[QWidget, _Sight]()


def guard(control: Control) -> Control:
    """Make a control deaf for a moment after it appears, moves, changes or is pressed.

    A change of its attribute `about`, which says what it would act on, counts as a change.
    """
    if control not in _sights:
        _sights[control] = _Sight()
        control.installEventFilter(_guard())
        if isinstance(control, QComboBox):
            guard(guard(control.view()).viewport())
        if isinstance(control, QAbstractButton):
            # One that repeats when held, such as an arrow, may be pressed again at once.
            control.clicked.connect(lambda: None if control.autoRepeat() else _restart(control))
    return control


def is_read(control: QWidget) -> bool:
    """Return whether a guarded control has looked the same for long enough to have been read."""
    sight, place = _sights[control], control.mapTo(control.window(), QPoint())
    words = control.text() if isinstance(control, QAbstractButton) else ""
    looks = (place, words, control.isEnabled(), getattr(control, "about", None))
    if looks != sight.looks:
        sight.looks, sight.since = looks, now()
    return now() - sight.since >= READING_S


def look_again() -> None:
    """Notice which controls have changed. The window calls this often, so that none is missed."""
    for control in list(_sights):
        if isValid(control) and control.isVisible():
            is_read(control)


def act_on(parent: QWidget, subject: object) -> None:
    """Say what all the buttons in a widget would act on."""
    for each in parent.findChildren(Button):
        each.about = subject


def make_way() -> None:
    """Close the menus, lists and prompts that would take a new alarm's answer.

    A prompt that has been typed in stays, so that nothing typed is lost.
    """
    for _ in range(_MOST_NESTED):
        prompt = QApplication.activeModalWidget()
        if popup := QApplication.activePopupWidget():
            popup.close()
        elif isinstance(prompt, QDialog) and not _is_typed_in(prompt):
            prompt.reject()


def outwait_double_tap(parent: QWidget) -> bool:
    """Take no input until a second tap would have landed, before a prompt that cannot be guarded.

    Return False if a new alarm came meanwhile, since the prompt would then be in its way.
    """
    double_s = min(READING_S, QApplication.doubleClickInterval() / 1000)
    if not 0 <= (passed_s := now() - _guard().pressed_at) < double_s:
        return True
    unseen = QDialog(parent)
    unseen.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    unseen.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    QTimer.singleShot(round(1000 * (double_s - passed_s)), unseen, unseen.accept)
    return bool(unseen.exec())


class Button(QPushButton):
    """A guarded button. Enter presses it too, since the space bar may be taken by an alarm."""

    def __init__(self, text: str) -> None:
        super().__init__(text, autoDefault=False)
        self.about: object = None
        guard(self)

    def press(self) -> None:
        if self.isVisible() and is_read(self):
            self.click()

    def bind(self, key: str) -> None:
        """Let a key press it while it is in sight."""
        QShortcut(QKeySequence(key), self, self.press).setAutoRepeat(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.press()


class _Guard(QObject):
    """Filters the events of all guarded controls."""

    pressed_at = -math.inf

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind not in _FILTERED or not isinstance(control, QWidget) or control not in _sights:
            return False
        if kind is QEvent.Type.Show:
            is_read(control)
            _restart(control)
            return False
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress):
            self.pressed_at = now()
        if isinstance(event, QMouseEvent):
            return _refuses_tap(control, event)
        if isinstance(event, QKeyEvent):
            return _refuses_key(control, event)
        # A dial leaves the wheel to scroll the page.
        event.ignore()
        return isinstance(control, Dial)


_FILTERED = {
    QEvent.Type.Show,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.MouseButtonDblClick,
    QEvent.Type.MouseButtonRelease,
    QEvent.Type.KeyPress,
    QEvent.Type.ShortcutOverride,
    QEvent.Type.Wheel,
}
_guard = cache(_Guard)


def _restart(control: QWidget) -> None:
    _sights[control].since = now()


def _is_typed_in(prompt: QDialog) -> bool:
    return any(box.isModified() for box in prompt.findChildren(QLineEdit))


def _refuses_tap(control: QWidget, event: QMouseEvent) -> bool:
    # Only buttons, menus and lists act as they are let go of. Any other drag must be able to end.
    listed = isinstance(control.parent(), QAbstractItemView)
    picks = listed or isinstance(control, QAbstractButton | QMenu)
    ends_drag = event.type() is QEvent.Type.MouseButtonRelease and not picks
    # A tap beside a menu closes it.
    beside = not control.rect().contains(event.position().toPoint())
    if ends_drag or beside or is_read(control):
        return False
    if isinstance(control, QAbstractButton):
        control.setDown(False)
    return True


def _refuses_key(control: QWidget, event: QKeyEvent) -> bool:
    key, letter = event.key(), event.text().strip()
    if event.type() is QEvent.Type.ShortcutOverride:
        # A box for a date or a number would claim the space bar, which answers an alarm.
        if key == Qt.Key.Key_Space and isinstance(control, Dial):
            return True
    elif isinstance(control, QComboBox) and (key in _MOVES or (letter and letter.isprintable())):
        # Qt would pick another item at once, from a list that is not in sight.
        control.showPopup()
        return True
    return key in (*ENTER, Qt.Key.Key_Space) and not is_read(control)
