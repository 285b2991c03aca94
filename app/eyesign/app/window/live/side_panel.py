"""Beside the video: the selected camera's person and controls, care notes and the alerts so far."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidgetItem, QPushButton, QWidget

from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.layout import column, row
from eyesign.app.window.common.widgets import (
    button,
    choice,
    confirm,
    eyes_picture,
    label,
    listing,
    named,
    toggle,
    untinted,
)
from eyesign.app.window.context import AppContext
from eyesign.core.journal.notes import Care, Note
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot

_LISTED = 200


class SidePanel(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.camera: CameraSnapshot | None = None
        self.person = choice(tr("Person"), {}, self._assign)
        self._placement = label(role="faint", wrap=True)
        self._placement.setMinimumHeight(2 * self.fontMetrics().height())
        self._placed_at = 0.0
        self.choosing = toggle(tr("Choose face"), lambda: None)
        self.pause = button("", self._pause)
        self.stop = button(tr("Stop"), self._stop)
        cares = QGridLayout()
        cares.setSpacing(6)
        self.cares = {
            care: button(strings.care(care), partial(self._note, care)) for care in list(Care)[:4]
        }
        for index, made in enumerate(self.cares.values()):
            cares.addWidget(made, *divmod(index, 2))
        self.note = named(QLineEdit(placeholderText=tr("Type a note, then Enter")), tr("Note"))
        self.note.returnPressed.connect(self._type_note)
        self.events = listing(tr("Alerts and notes"))
        # None of these keeps the keyboard after use, where a stray key would work it again.
        for control in (self.person, self.pause, self.stop, *self.cares.values()):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            used = control.clicked if isinstance(control, QPushButton) else self.person.activated
            used.connect(self._rest_keyboard)
        self.setLayout(
            column(
                row(label(tr("Person"), "heading"), (self.person, 1)),
                self._placement,
                row(self.choosing, self.pause, self.stop, spacing=6),
                label(tr("Care notes"), "heading"),
                cares,
                self.note,
                label(tr("Alerts and notes"), "heading"),
                (self.events, 1),
            )
        )
        app.changed.connect(self._fill_people)

    def refresh(self, camera: CameraSnapshot) -> None:
        before, self.camera = self.camera, camera
        if not before or before.person != camera.person:
            self._fill_people()
        # Advice that changed with every glance could not be read.
        if time.monotonic() - self._placed_at > 1:
            self._placed_at, (_, tracked) = time.monotonic(), self._app.monitor.picture(camera.id)
            self._placement.setText("" if camera.finished else status.placement(camera, tracked))
        self.pause.setText(tr("Resume") if camera.pause_left_s else tr("Pause"))
        self.stop.setText(tr("Close") if camera.finished else tr("Stop"))
        for control in (self.person, self.choosing, self.pause):
            control.setEnabled(not camera.finished)

    def add_alert(self, alert: Alert) -> None:
        item = self._list(tr("Strong eye closure"), alert.moment, alert.title)
        item.setIcon(untinted(eyes_picture(alert.eyes)))
        if isinstance(self.focusWidget(), QPushButton) and self.focusWidget().hasFocus():
            self._rest_keyboard()

    def add_note(self, note: Note) -> None:
        self._list(note.text or strings.care(note.care), note.moment, strings.person(note.person))

    def _rest_keyboard(self) -> None:
        self.events.setFocus()

    def _list(self, text: str, moment: float, who: str) -> QListWidgetItem:
        item = QListWidgetItem(f"{text}\n{strings.time_of_day(moment)} · {who}")
        self.events.insertItem(0, item)
        self.events.takeItem(_LISTED)
        return item

    def _fill_people(self) -> None:
        if self.camera:
            dialogs.fill_people(self.person, self._app, self.camera.person)

    def _assign(self) -> None:
        assert self.camera
        name = dialogs.picked_person(self.person, self._app, self.camera.person)
        if name != self.camera.person:
            self._app.monitor.change_camera(self.camera.id, person=name)

    def _pause(self) -> None:
        assert self.camera
        seconds = 0 if self.camera.pause_left_s else 60 * self._app.settings.watch_pause_min
        self._app.monitor.pause_watching(self.camera.id, seconds)

    def _stop(self) -> None:
        assert self.camera
        camera, question = self.camera, tr("Stop watching {name}? There will be no alerts.")
        if camera.finished or confirm(self, question.format(name=camera.title), tr("Stop")):
            self._app.monitor.remove_camera(camera.id)

    def _note(self, care: Care, text: str = "") -> None:
        assert self.camera
        self._app.monitor.add_note(Note(self.camera.person, time.time(), care, text))

    def _type_note(self) -> None:
        if text := self.note.text().strip():
            self._note(Care.OTHER, text)
            self.note.clear()
            # Left in the field, the space bar would type instead of acknowledging.
            self._rest_keyboard()
