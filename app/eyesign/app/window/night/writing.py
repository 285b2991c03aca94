"""What caregivers write of a night: its care notes, and the handover note."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from eyesign.app.present import night_words, strings
from eyesign.app.qt import tr
from eyesign.app.services import notes
from eyesign.app.window.common.layouts import card, column, row
from eyesign.app.window.common.widgets import Listing, button, label, named, timer
from eyesign.app.window.context import AppContext
from eyesign.app.window.notes import NoteDialog
from eyesign.core.errors import EyesignError
from eyesign.core.records import Care, Handover, Note
from eyesign.core.stats.night import Night

_SAVE_MS = 1000
# The window's thread also plays the alarm, so it tries again later and does not wait.
_WAIT_S = 0.2


class CareList(QWidget):
    """Lists the night's care notes, to correct one or add a forgotten one."""

    selected = Signal(object)
    """With a `Note`."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._night: Night | None = None
        self.list = Listing[Note](tr("Care notes"), night_words.care, lambda note: note.id)
        self.list.setWordWrap(True)
        self.list.currentRowChanged.connect(self._go)
        self.list.itemActivated.connect(self.correct)
        self.add, self.edit = button(tr("Add…"), self._add), button(tr("Edit…"), self.correct)
        self.setLayout(column(card(tr("Care notes"), (self.list, 1), row(self.add, self.edit))))

    def show_night(self, night: Night | None) -> None:
        self._night = night
        self.list.fill(night.notes if night else [])
        self.add.setEnabled(night is not None)
        self.edit.setEnabled(self.list.current is not None)

    def go_to(self, note: Note) -> None:
        self.list.setCurrentRow(self.list.row_of(note))
        self.list.setFocus()

    def correct(self) -> None:
        if note := self.list.current:
            NoteDialog(self, self._app, note)

    def _go(self) -> None:
        self.edit.setEnabled(self.list.current is not None)
        self.selected.emit(self.list.current)

    def _add(self) -> None:
        if night := self._night:
            # The shift's last moment belongs to the next one.
            moment = max(night.shift.start, night.until - 60)
            draft = Note(night.who.person, moment, Care.OTHER, bed=night.who.bed)
            NoteDialog(self, self._app, draft, new=True)


class HandoverNote(QWidget):
    """The handover note, which saves itself."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._note: Handover | None = None
        """The one on show, as the journal last had it."""
        self._unsaved: dict[Handover, str] = {}
        """What has been typed over each."""
        self.text = named(QPlainTextEdit(tabChangesFocus=True), tr("Handover note"))
        self.text.setPlaceholderText(tr("What should the next person know?"))
        self.text.textChanged.connect(self._typed)
        self.others, self.status = label(wrap=True), label(role="faint", wrap=True)
        self._timer = timer(self, _SAVE_MS, self.save)
        self.setLayout(column(card(tr("Handover note"), (self.text, 1), self.others, self.status)))

    def show_night(self, night: Night | None) -> None:
        self._open(night.handover if night else None)
        self.text.setEnabled(night is not None)
        others = "\n".join(note.text for note in night.other_handovers) if night else ""
        shortened = strings.short(others, 300)
        self.others.setText(tr("Written for other hours: {text}").format(text=shortened))
        self.others.setVisible(bool(others))

    def save(self) -> bool:
        """Save what was typed, and return whether that worked. If not, it is tried again."""
        problem = None
        for was, text in list(self._unsaved.items()):
            try:
                saved = notes.save_handover(was, text, _WAIT_S)
                del self._unsaved[was]
                if was == self._note:
                    self._show(saved, saved.text)
                self.status.setText(tr("Saved."))
            except EyesignError as error:
                problem = str(error)
        if problem:
            self.status.setText(tr("Not saved. {cause}").format(cause=problem))
        else:
            self._timer.stop()
        return not problem

    def hideEvent(self, event: QHideEvent) -> None:
        if not self.save():
            self._app.noticed.emit(f"{tr('Handover note')}: {self.status.text()}")

    def _open(self, note: Handover | None) -> None:
        if not self._unsaved and not (note and self._note and _is_same(note, self._note)):
            self.status.setText(tr("It saves itself."))
        if not note:
            self._show(None, "")
        elif waiting := next((was for was in self._unsaved if _is_same(was, note)), None):
            self._show(waiting, self._unsaved[waiting])
        else:
            # The night may have been read just before the last words were saved.
            with suppress(EyesignError):
                note = notes.read_handover(note)
            self._show(note, note.text)

    def _show(self, note: Handover | None, text: str) -> None:
        self._note = note
        if text != self.text.toPlainText():
            cursor = self.text.textCursor()
            position = cursor.position()
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
            cursor.setPosition(min(position, self.text.document().characterCount() - 1))
            self.text.setTextCursor(cursor)

    def _typed(self) -> None:
        if self._note:
            self._unsaved[self._note] = self.text.toPlainText()
            if not self._timer.isActive():
                self.status.setText(tr("Saving…"))
                self._timer.start()


def _is_same(note: Handover, other: Handover) -> bool:
    return replace(note, text=other.text) == other
