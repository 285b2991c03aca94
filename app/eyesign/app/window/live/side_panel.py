"""Beside the video: the selected feed's person and controls, care notes, and the alerts so far."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidgetItem, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.widgets import (
    button,
    choice,
    column,
    eyes_picture,
    label,
    listing,
    named,
    row,
    toggle,
    untinted,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.live.tile import placement
from eyesign.core.journal.notes import Care, Note
from eyesign.core.monitor.camera import CameraMonitor
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot

_LISTED = 200


class SidePanel(QWidget):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context = context
        self._selected: tuple[CameraMonitor, CameraSnapshot] | None = None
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
        context.changed.connect(self._fill_people)

    def refresh(self, watch: CameraMonitor, status: CameraSnapshot) -> None:
        before, self._selected = self._selected, (watch, status)
        if not before or before[1].source != status.source:
            self._fill_people()
        # Advice that changed with every glance could not be read.
        if time.monotonic() - self._placed_at > 1:
            self._placed_at = time.monotonic()
            self._placement.setText("" if status.finished else placement(status))
        self.pause.setText(tr("Resume") if status.pause_left_s else tr("Pause"))
        self.stop.setText(tr("Close") if status.finished else tr("Stop"))
        for control in (self.person, self.choosing, self.pause):
            control.setEnabled(not status.finished)

    def add_alert(self, alert: Alert) -> None:
        who = alert.source.person or alert.source.name
        item = QListWidgetItem(
            f"{tr('Strong eye closure')}\n{strings.time_of_day(alert.moment)} · {who}"
        )
        item.setIcon(untinted(eyes_picture(alert.eyes)))
        self._list(item)

    def _list(self, item: QListWidgetItem) -> None:
        self.events.insertItem(0, item)
        self.events.takeItem(_LISTED)

    def _fill_people(self) -> None:
        if self._selected:
            dialogs.fill_people(self.person, self._context, self._selected[1].source.person)

    def _assign(self) -> None:
        assert self._selected
        source = self._selected[1].source
        name = dialogs.picked_person(self.person, self._context, source.person)
        if name != source.person:
            self._context.watch(replace(source, person=name))

    def _pause(self) -> None:
        assert self._selected
        watch, status = self._selected
        seconds = 0 if status.pause_left_s else 60 * self._context.settings.watch_pause_min
        self._context.monitor.pause_watching(watch, seconds)

    def _stop(self) -> None:
        assert self._selected
        self._context.drop(self._selected[1].source)

    def _type_note(self) -> None:
        if text := self.note.text().strip():
            self._note(Care.OTHER, text)
            self.note.clear()
            # Left in the field, the space bar would type instead of acknowledging.
            self.events.setFocus()

    def _note(self, care: Care, text: str = "") -> None:
        assert self._selected
        status = self._selected[1]
        note = Note(status.source.person, time.time(), care, text)
        self._context.monitor.add_note(note)
        self._list(
            QListWidgetItem(
                f"{text or strings.care(care)}\n{strings.time_of_day(note.moment)} · {status.title}"
            )
        )
