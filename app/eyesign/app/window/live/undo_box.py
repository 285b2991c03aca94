"""Says what was last done, for a minute: a care note, a verdict or a marked sign."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from eyesign.app.present import moments, strings
from eyesign.app.qt import tr
from eyesign.app.services import recordings
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.verdicts import EyesPair
from eyesign.app.window.common.widgets import button, label, timer
from eyesign.app.window.context import AppContext
from eyesign.app.window.similar import SimilarDialog
from eyesign.core.monitor.marks import Mark
from eyesign.core.records import ReviewedEvent

# After this, a stray Ctrl+Z would take back what nobody has in mind any more.
_SHOWN_MS = 60_000
_LONGEST = 160


class UndoBox(QFrame):
    """Takes back the one thing that it shows. A mark comes with its eyes, and can be moved."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self.mark: Mark | None = None
        self._take_back: Callable[[], object] | None = None
        self.text, self.eyes = label(wrap=True), EyesPair(124)
        self.undo = button(tr("Undo"), self.take_back)
        self.other = button(tr("Not that one"), self._choose_next)
        self.more = button(tr("Find more like this…"), self._find_more)
        self._found = frame(column(self.eyes, row(self.other, self.more, spacing=4), spacing=4))
        self._timer = timer(self, _SHOWN_MS, self.offer, once=True)
        said = row((self.text, 1), self.undo)
        self.setLayout(column(said, self._found, spacing=4, margins=(8, 4, 4, 4)))
        self.setProperty("role", "notice")
        self.hide()

    def offer(self, said: str = "", take_back: Callable[[], object] | None = None) -> None:
        """Show what was done, or with no words go away."""
        self.mark, self._take_back, self.undo.about = None, take_back, take_back
        self.text.setText(strings.short(said, _LONGEST))
        self.undo.setVisible(take_back is not None)
        self._found.hide()
        self.setVisible(bool(said))
        self._timer.start()

    def show_mark(self, mark: Mark | None, otherwise: str = "") -> None:
        if not mark:
            self.offer(otherwise)
            return
        self.offer(moments.marked(mark), partial(self._app.monitor.marks.undo, mark.id))
        self.mark = mark
        self.other.setEnabled(len(mark.choices) > 1)
        self.eyes.before.show_eyes(mark.choice.eyes_before)
        self.eyes.during.show_eyes(mark.choice.eyes)
        self._found.show()

    def refresh(self) -> None:
        """Follow a mark that a phone has moved or undone."""
        if self.mark and (now := self._app.monitor.marks.get(self.mark.id)) != self.mark:
            self.show_mark(now)

    def take_back(self) -> None:
        if self._take_back:
            self._app.attempt(self._take_back)
        self.offer()

    def _choose_next(self) -> None:
        if self.mark:
            self.show_mark(self._app.monitor.marks.choose(self.mark.id, self.mark.chosen + 1))

    def _find_more(self) -> None:
        if mark := self.mark:
            # The bed may have been given its person since.
            name = (recordings.get(mark.recording.id) or mark.recording).person
            span = (mark.choice.start_s, mark.choice.end_s)
            example = ReviewedEvent(*span, recording_id=mark.recording.id)
            SimilarDialog(self.window(), self._app, name, [example])
