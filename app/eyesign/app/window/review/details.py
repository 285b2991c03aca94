"""The open recording's name, and corrections to whose it is and when it began."""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QSignalBlocker
from PySide6.QtWidgets import QDateTimeEdit, QInputDialog, QSpinBox, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import recordings, storage
from eyesign.app.window.common import dialogs
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.widgets import (
    Elided,
    button,
    confirm,
    label,
    named,
    tell,
    tick_box,
    toggle,
)
from eyesign.app.window.context import AppContext
from eyesign.app.window.review.analyser import Analyser
from eyesign.core.analysis import retiming
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.system import dates
from eyesign.core.types import Target
from eyesign.core.video.reader import MAX_FPS

_MOST_HOURS = 999_999


def show_times(parent: QWidget, app: AppContext, chosen: list[Recording]) -> None:
    """Ask for these recordings' start, or a shift of it. Each of the two follows the other."""
    dialog, was = Dialog(parent, app, tr("Set times")), int(min(each.started for each in chosen))

    def first() -> int:
        return start.dateTime().toSecsSinceEpoch()

    def follow_start() -> None:
        left_s = first() - was
        for unit_s, box in shift.items():
            with QSignalBlocker(box):
                box.setValue(int(left_s / unit_s))
            left_s -= box.value() * unit_s
        preview()

    def follow_shift() -> None:
        shift_s = sum(unit_s * box.value() for unit_s, box in shift.items())
        with QSignalBlocker(start):
            start.setDateTime(QDateTime.fromSecsSinceEpoch(was + shift_s))
        preview()

    def preview() -> None:
        starts = retiming.starts_for(chosen, first(), in_turn.isChecked())
        last = max(began + each.duration_s for began, each in zip(starts, chosen, strict=True))
        since, until = (dates.date_and_time(moment, seconds=True) for moment in (first(), last))
        outcome.setText(tr("Filmed from {start} to {end}").format(start=since, end=until))

    def save() -> None:
        if app.attempt(partial(recordings.set_starts, chosen, first(), in_turn.isChecked())):
            dialog.accept()
            app.changed.emit()

    start = named(QDateTimeEdit(displayFormat="yyyy-MM-dd HH:mm:ss"), tr("Start time"))
    start.setMinimumDateTime(QDateTime.fromSecsSinceEpoch(365 * 86400))
    start.dateTimeChanged.connect(follow_start)
    units = ((3600, tr("hours"), _MOST_HOURS), (60, tr("minutes"), 999), (1, tr("seconds"), 999))
    shift: dict[int, QSpinBox] = {}
    for unit_s, name, most in units:
        shift[unit_s] = named(QSpinBox(minimum=-most, maximum=most, suffix=f" {name}"), name)
        shift[unit_s].valueChanged.connect(follow_shift)
    in_turn = tick_box(tr("Each of the others starts where the one before ends"))
    in_turn.clicked.connect(preview)
    outcome = label(role="faint", wrap=True)
    count = tr("{count} recordings").format(count=len(chosen))
    dialog.lay_out(
        label(count if chosen[1:] else chosen[0].name, "heading", wrap=True),
        label(tr("The first one starts at") if chosen[1:] else tr("Start time")),
        start,
        label(tr("Or shift by (a minus makes it earlier)")),
        row(*shift.values()),
        in_turn,
        outcome,
        dialog.cancel_or(button(tr("Set times"), save, "primary")),
    )
    in_turn.setVisible(len(chosen) > 1)
    follow_shift()
    dialog.appear()


class Details(QWidget):
    """The open recording's name and person, and what is doubtful of it, above the player."""

    def __init__(self, app: AppContext, analyser: Analyser) -> None:
        super().__init__()
        self._app, self._analyser = app, analyser
        self._recording: Recording | None = None
        self.person = dialogs.person_box(app, tr("Person in this recording"), self._assign)
        self.person.setMinimumContentsLength(7)
        self.choosing = toggle(tr("Choose face"))
        self.again = button(tr("Analyse again"), self.analyse)
        self.remove = button(tr("Remove"), self._remove)
        self._problem = label(role="heading", wrap=True)
        self.title, self.timing = Elided("heading"), Elided("faint")
        self.rate = button(tr("Frame rate…"), self._ask_rate)
        controls = (self.person, self.rate, self.choosing, self.again, self.remove)
        heading = row((column(self.title, self.timing, spacing=0), 1), *controls, spacing=4)
        self.setLayout(column(heading, self._problem, spacing=4))

    def open(self, recording: Recording | None) -> None:
        self._recording = recording
        self.setEnabled(recording is not None)
        tell(self._problem, *(_troubles(recording) if recording else []))
        self.title.show_text(recording.name if recording else "")
        self.timing.show_text(_timing(recording) if recording else "")
        self.timing.setToolTip(f"<p>{html.escape(self.timing.whole)}</p>")
        self.rate.setVisible(bool(recording and (recording.fps or recording.assumed_fps)))
        if recording:
            dialogs.fill_people(self.person, self._app, recording.person)
            self.remove.setEnabled(not recording.is_being_written)
            for control in (self.choosing, self.again):
                control.setEnabled(not recording.live)

    def analyse(self, target: Target | None = None) -> None:
        """Queue it again. That is quickly over if its file, model and settings are the same."""
        self.choosing.setChecked(False)
        if self._recording and self._recording.path:
            self._analyser.add([self._recording.file], Job(Path(), target=target))

    def _ask_rate(self) -> None:
        assert self._recording
        path, now = self._recording.file, self._recording.fps or self._recording.assumed_fps
        question = tr("Frames a second")
        fps, given = QInputDialog.getDouble(self, "eyesign", question, now or 1, 1, MAX_FPS, 2)
        if given:
            self._analyser.add([path], Job(Path(), fps=fps))

    def _assign(self) -> None:
        assert self._recording
        self._app.attempt(partial(recordings.assign, self._recording, self.person.currentData()))
        self._app.changed.emit()

    def _remove(self) -> None:
        assert self._recording
        recording = self._recording
        question = tr(
            "Remove {name} from the log, with its verdicts and clips? Your video file stays."
        )
        if confirm(self, question.format(name=recording.name), tr("Remove")):
            work = partial(storage.erase_recording, recording_id=recording.id)
            self._app.with_files_closed(work, self._app.tell_if_left)


def _timing(recording: Recording) -> str:
    before = recordings.get(recording.follows or "")
    follows = tr("It goes on from {name}.").format(name=before.name) if before else ""
    return f"{strings.time_source(recording)} {follows}".strip()


def _troubles(recording: Recording) -> list[str]:
    problem = recording.problem or ""
    if not (problem or recording.live or recording.owner) and recordings.needs_a_face(recording):
        problem = tr("Cannot tell who is who. Press Choose face, then click the face to watch")
    return [problem, *strings.time_warnings(recording)]
