"""Tonight's list, as the journal has it: alerts, marked signs, faults and care notes."""

from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from eyesign.app.present import night_words, status
from eyesign.app.qt import tr
from eyesign.app.services import episodes, tonight
from eyesign.app.window.common import seen
from eyesign.app.window.common.pictures import eyes_picture, untinted
from eyesign.app.window.common.widgets import Listing, while_shown
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.notes import NoteDialog
from eyesign.core.errors import JournalError
from eyesign.core.records import Episode, Happening, Note

# Phones give verdicts without telling the window.
_REREAD_MS = 15_000


@dataclass(frozen=True)
class _Line:
    key: object
    text: str
    what: Happening | None = None
    eyes: bytes | None = None


class Activity(Listing[_Line]):
    """The list. A click on an episode asks about it, and a double click on a note corrects it."""

    opened = Signal(str, object)
    """With the title of a camera, and its episode."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(tr("Tonight"), lambda line: line.text, lambda line: line.key)
        self._app, self._reading = app, Latest(app, self)
        self._stored: list[_Line] = []
        self.about: object = None
        """The newest row. Another one moves them all."""
        seen.guard(self)
        self.setWordWrap(True)
        self.itemClicked.connect(self._ask)
        self.itemActivated.connect(self._activate)
        while_shown(self, _REREAD_MS, self.reload)
        for signal in (app.changed, app.tried):
            signal.connect(self.reload)
        self.reload()

    def reload(self) -> None:
        self._reading.run(self._read, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    @property
    def _pointed_at(self) -> Happening | None:
        """What the current row is about, unless the rows have only just come or moved."""
        return self.current.what if self.current and seen.is_read(self) else None

    def _read(self) -> list[_Line]:
        monitor = self._app.monitor
        monitor.writer.catch_up(2)
        waiting = monitor.writer.waiting if monitor.writer.problem else []
        # A journal that cannot be read has a warning of its own.
        with suppress(JournalError):
            eyes = {line.key: line.eyes for line in self._stored}
            self._stored = [_line(entry, eyes) for entry in tonight.read(monitor).entries]
        said = tr("Not stored yet")
        lacking = (each for each in reversed(waiting) if not each.note)
        return [*(_Line(s, f"{said}\n{status.subject(s)}") for s in lacking), *self._stored]

    def _show(self, lines: list[_Line]) -> None:
        is_news = bool(lines) and self.row_of(lines[0]) < 0
        self.fill(lines)
        for index, line in enumerate(lines):
            self.item(index).setIcon(untinted(eyes_picture(line.eyes)))
        if is_news:
            self.select(-1)
            self.scrollToTop()
            self.about = lines[0].key

    def _ask(self) -> None:
        if isinstance(episode := self._pointed_at, Episode):
            self.opened.emit(night_words.name(episode.who), episode)

    def _activate(self) -> None:
        if isinstance(note := self._pointed_at, Note):
            NoteDialog(self.window(), self._app, note)
        self._ask()


def _line(what: Happening, eyes: dict[object, bytes | None]) -> _Line:
    key, picture = tonight.key_of(what), None
    if isinstance(what, Episode):
        picture = eyes.get(key) or episodes.eyes_of(what.clearest)[1]
    said = night_words.entry(what, brief=True), night_words.verdict_or_question(what)
    return _Line(
        key, "\n".join([*filter(None, said), night_words.when_and_who(what)]), what, picture
    )
