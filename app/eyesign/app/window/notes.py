"""Dialogs that add, correct and list care notes, for any page."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import notes
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.fields import DayEdit, clock_box, clock_of
from eyesign.app.window.common.layouts import column, form, row
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    choice,
    entry,
    label,
    named,
    refill,
    remark,
    show_if,
    tell,
    tick_box,
    while_shown,
)
from eyesign.app.window.context import AppContext
from eyesign.core.errors import JournalError
from eyesign.core.records import MAX_NAME, MAX_NOTE, Care, Note, care_buttons
from eyesign.core.system import dates


class NoteDialog(Dialog):
    """Corrects, moves, deletes or restores a care note, or adds a `new` one at its time and place.

    `AppContext.changed` is emitted once the journal has been offered the change.
    """

    saved = Signal(Note)

    def __init__(self, parent: QWidget, app: AppContext, note: Note, new: bool = False) -> None:
        super().__init__(parent, app, tr("Add a care note") if new else tr("Care note"))
        note = Note(note.person, note.moment, note.care, bed=note.bed) if new else note
        self._note, self._new = note, new
        self._watched = [(camera.name, camera.person) for camera in app.monitor.health().cameras]
        known, earlier = self._look_up()
        cares = [*care_buttons(app.settings.care_buttons), Care.OTHER, note.care]
        self.care = choice(tr("Care"), {}, self._follow_care)
        refill(self.care, {strings.care(care): str(care) for care in cares}, note.care)
        self.text = entry(tr("Note"), note.text)
        if new:
            # An older note may be longer, and must not be cut by being opened.
            self.text.setMaxLength(MAX_NOTE)
        self.dose = entry(tr("Dose"), note.dose, longest=MAX_NAME)
        self.when = named(MomentBox(note.moment), tr("Time"))
        self.person = choice(tr("Person"), {}, self._follow_person)
        self._people = app.person_options() | {strings.person(note.person): note.person}
        refill(self.person, self._people, note.person)
        self.bed = choice(tr("Bed"), {}, self._follow_bed)
        beds = filter(None, [*(bed for bed, _ in self._watched), *known, note.bed])
        self._beds: dict[str, object] = {tr("No bed"): None, **{bed: bed for bed in beds}}
        refill(self.bed, self._beds, note.bed)
        self._form = form(self.care, self.text, self.dose, self.when, self.person, self.bed)
        self.problem = remark("heading")
        self.earlier = QPlainTextEdit("\n\n".join(earlier), readOnly=True, tabChangesFocus=True)
        self.earlier.setMaximumHeight(130)
        heading = label(tr("What it said before"), "heading")
        named(self.earlier, heading.text())
        self.save = button(tr("Restore") if note.deleted else tr("Save"), self._save, "primary")
        self.delete = button(tr("Delete"), self._delete)
        controls = self.cancel_or(self.save, self.delete)
        self.lay_out(self._form, self.problem, heading, self.earlier, controls)
        show_if(earlier, heading, self.earlier)
        self.delete.setVisible(not new and not note.deleted)
        self._follow_care()
        self.appear(460)
        (self.text if self.dose.isVisible() else self.care).setFocus()

    def _follow_care(self) -> None:
        is_medicine = self.care.currentData() == Care.MEDICINE
        self._form.setRowVisible(self.dose, is_medicine or bool(self.dose.text()))
        self.text.setPlaceholderText(tr("Name of the medicine") if is_medicine else "")

    def _look_up(self) -> tuple[list[str], list[str]]:
        """Return the names of beds, and this note's earlier wordings from the latest back."""
        with suppress(JournalError):
            said = [
                tr("Until {time}:").format(time=dates.date_and_time(replaced))
                + f"\n{strings.note_line(before)}"
                for replaced, before in reversed(notes.earlier_wordings(self._note.id))
            ]
            return notes.bed_names(), said
        return [], []

    def _follow_person(self) -> None:
        person = self.person.currentData()
        if (self.bed.currentData(), person) not in self._watched:
            theirs = next((bed for bed, other in self._watched if person and other == person), None)
            refill(self.bed, self._beds, self._note.bed if person == self._note.person else theirs)

    def _follow_bed(self) -> None:
        for bed, person in self._watched:
            if bed == self.bed.currentData():
                refill(self.person, self._people, person)

    def _save(self) -> None:
        if (moment := self.when.moment) is None:
            tell(self.problem, tr("The clocks went forward that night, and skipped this time."))
            return
        person, care, bed = (box.currentData() for box in (self.person, self.care, self.bed))
        note = Note(
            person, moment, care, self.text.text(), bed, self._note.id, dose=self.dose.text()
        )
        was = None if self._new else self._note
        self._finish(lambda: self.saved.emit(notes.save(self._app.monitor, note, was)))

    def _delete(self) -> None:
        self._finish(partial(notes.delete, self._app.monitor, self._note))

    def _finish(self, change: Callable[[], object]) -> None:
        if self._app.attempt(change, partial(tell, self.problem)):
            self._app.once_settled(self._app.changed.emit)
            self.accept()


def show_notes(parent: QWidget, app: AppContext, start: float, end: float, draft: Note) -> None:
    """List the care notes from `start` to `end`, to open any. A new one starts out as `draft`."""

    def reload() -> None:
        since, until = sorted((first.day, last.day))
        days = dates.start_of(since), dates.end_of(until)
        listed.fill(notes.between(app.monitor, *days, deleted.isChecked())[::-1], otherwise=0)
        none.setVisible(not listed.values)
        edit.setEnabled(bool(listed.values))

    def correct() -> None:
        # Closing this list must not take a half-made correction with it.
        if note := listed.current:
            NoteDialog(parent, app, note)

    dialog = Dialog(parent, app, tr("Care notes"))
    first = DayEdit(tr("First day"), reload, dates.local(start).date())
    last = DayEdit(tr("Last day"), reload, dates.local(end).date())
    deleted = tick_box(tr("Show deleted notes"))
    listed = Listing[Note](tr("Care notes"), strings.note_line, lambda note: note.id)
    listed.setWordWrap(True)
    listed.itemActivated.connect(correct)
    none = label(tr("There are no care notes on these days."), "faint")
    add = button(tr("Add a note…"), partial(NoteDialog, parent, app, draft, new=True))
    edit = button(tr("Edit…"), correct, "primary")
    buttons = row(add, edit, None, button(tr("Close"), dialog.reject))
    dialog.lay_out(row(first, label("–"), last, None, deleted), none, (listed, 1), buttons)
    while_shown(dialog, reload, app.changed, deleted.toggled)
    dialog.appear(600, 440)
    listed.setFocus()


class MomentBox(QWidget):
    """A day and a time, and which of the two it is in the hour that the clocks repeat."""

    def __init__(self, moment: float) -> None:
        super().__init__()
        self._given, local = moment, datetime.fromtimestamp(moment)
        self.day = DayEdit(tr("Day"), self._offer_fold, local.date())
        self.time = clock_box(tr("Time"), local.time())
        passes = [tr("Before the clocks went back"), tr("After the clocks went back")]
        self.fold = choice(tr("Time"), dict.fromkeys(passes))
        self.fold.setCurrentIndex(local.fold)
        self.setLayout(column(row((self.day, 1), (self.time, 1)), self.fold))
        self.time.timeChanged.connect(self._offer_fold)
        self._offer_fold()

    @property
    def moment(self) -> float | None:
        """The moment, or None if the clocks skipped it. One left unchanged keeps its seconds."""
        if self._at(0) > self._at(1):
            return None
        moment = self._at(self.fold.currentIndex())
        return self._given if 0 <= self._given - moment < 60 else moment

    def _at(self, fold: int) -> float:
        return datetime.combine(self.day.day, clock_of(self.time).replace(fold=fold)).timestamp()

    def _offer_fold(self) -> None:
        self.fold.setVisible(self._at(0) < self._at(1))
