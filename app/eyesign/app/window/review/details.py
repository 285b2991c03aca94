"""Above the player: whose recording this is and when it started, both of which can be corrected."""

from pathlib import Path

from PySide6.QtCore import QDateTime
from PySide6.QtWidgets import QDateTimeEdit, QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.widgets import (
    button,
    choice,
    column,
    confirm,
    label,
    named,
    row,
    toggle,
)
from eyesign.app.window.context import Desk
from eyesign.app.window.review.analyser import Analyser
from eyesign.core.journal import backup, recordings
from eyesign.core.journal.job_queue import Job
from eyesign.core.journal.recordings import Entry
from eyesign.core.types import Aim


class Details(QWidget):
    def __init__(self, desk: Desk, analyser: Analyser) -> None:
        super().__init__()
        self._desk, self._analyser = desk, analyser
        self._entry: Entry | None = None
        self.person = choice(tr("Person in this recording"), {}, self._assign)
        self.person.setMinimumContentsLength(6)
        self.started = named(QDateTimeEdit(), tr("Start time"))
        self.started.setDisplayFormat("yyyy-MM-dd HH:mm:ss")
        self.started.setMinimumDateTime(QDateTime.fromSecsSinceEpoch(365 * 86400))
        self.started.editingFinished.connect(self._set_start)
        self.aiming = toggle(tr("Choose face"), lambda: None)
        self.again = button(tr("Analyse again"), self.analyse)
        self.remove = button(tr("Remove"), self._remove)
        self._problem = label(role="heading", wrap=True)
        controls = row(
            (self.person, 1), self.started, self.aiming, self.again, self.remove, spacing=4
        )
        self.setLayout(column(controls, self._problem, spacing=4))

    def open(self, entry: Entry | None) -> None:
        self._entry = entry
        self.setEnabled(entry is not None)
        self._problem.setText(entry.problem or "" if entry else "")
        self._problem.setVisible(bool(self._problem.text()))
        if entry:
            dialogs.fill_people(self.person, self._desk, entry.person)
            if not self.started.hasFocus():
                self.started.setDateTime(QDateTime.fromSecsSinceEpoch(int(entry.started)))
            busy = bool(entry.owner and recordings.is_running(entry.owner))
            self.remove.setEnabled(not busy)
            self.started.setEnabled(not (busy and entry.live))
            for control in (self.aiming, self.again):
                control.setEnabled(not entry.live)

    def analyse(self, aim: Aim | None = None) -> None:
        """It is quickly over if neither the file nor the model, profile or aim has changed."""
        self.aiming.setChecked(False)
        if self._entry and self._entry.path:
            self._analyser.add([Path(self._entry.path)], Job(Path(), aim=aim))

    def _assign(self) -> None:
        assert self._entry
        entry = self._entry
        name = dialogs.picked_person(self.person, self._desk, entry.person)
        with self._desk.journal() as journal:
            recordings.assign(journal, entry.id, name)
        self._desk.changed.emit()

    def _set_start(self) -> None:
        started = self.started.dateTime().toSecsSinceEpoch()
        if self._entry and started != int(self._entry.started):
            with self._desk.journal() as journal:
                recordings.set_start(journal, self._entry.id, started)
            self._desk.changed.emit()

    def _remove(self) -> None:
        assert self._entry
        entry = self._entry
        question = tr(
            "Remove {name} from the log, with its verdicts and clips? Your video file stays."
        )
        if confirm(self, question.format(name=entry.name), tr("Remove")):
            with self._desk.journal() as journal:
                backup.erase_recording(journal, entry.id)
            self._desk.changed.emit()
