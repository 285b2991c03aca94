"""Tonight's list, as the journal has it: alerts, marked signs, faults and care notes."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Signal

from eyesign.app.present import night_words, status
from eyesign.app.qt import tr
from eyesign.app.services import episodes, tonight
from eyesign.app.window.common import seen
from eyesign.app.window.common.pictures import eyes_picture, untinted
from eyesign.app.window.common.widgets import Listing, while_shown
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.notes import NoteDialog
from eyesign.core.errors import JournalError
from eyesign.core.records import Episode, Happening, Note, Subject

# Phones give verdicts without telling the window.
_REREAD_MS = 15_000


class Activity(Listing[Happening | Subject]):
    """The list. A click on an episode asks about it, and a double click on a note corrects it."""

    opened = Signal(str, object)
    """With the title of a camera, and its episode."""

    def __init__(self, app: AppContext) -> None:
        super().__init__(tr("Tonight"), _describe, _key)
        self._app, self._reading = app, Latest(app, self)
        self._stored: Sequence[Happening] = []
        self.eyes: dict[object, bytes | None] = {}
        """The pictures of its episodes, by their keys."""
        self.about: object = None
        """The newest row. Another one moves them all."""
        seen.guard(self)
        self.setWordWrap(True)
        self.itemClicked.connect(self._ask)
        self.itemActivated.connect(self._activate)
        while_shown(self, self.reload, every_ms=_REREAD_MS)
        for signal in (app.changed, app.tried):
            signal.connect(self.reload)
        self.reload()

    def reload(self) -> None:
        self._reading.run(self._read, self._show)

    def _read(self) -> list[Happening | Subject]:
        """Return what the journal has yet to take, and then what it has."""
        monitor = self._app.monitor
        monitor.writer.catch_up(2)
        waiting = monitor.writer.waiting if monitor.writer.problem else []
        # A journal that cannot be read has a warning of its own.
        with suppress(JournalError):
            self._stored = stored = tonight.read(monitor).entries
            self.eyes = {
                _key(each): self.eyes.get(_key(each)) or episodes.eyes_of(each.clearest)[1]
                for each in stored
                if isinstance(each, Episode)
            }
        return [*(each for each in reversed(waiting) if not each.note), *self._stored]

    def _show(self, rows: list[Happening | Subject]) -> None:
        is_news = bool(rows) and self.row_of(rows[0]) < 0
        self.fill(rows)
        width = round(self.iconSize().width() * self.devicePixelRatio())
        for index, each in enumerate(rows):
            self.item(index).setIcon(untinted(eyes_picture(self.eyes.get(_key(each)), width)))
        if is_news:
            self.select(-1)
            self.scrollToTop()
            self.about = _key(rows[0])

    def _ask(self) -> None:
        if isinstance(episode := self.current, Episode) and seen.is_read(self):
            self.opened.emit(night_words.name(episode.who), episode)

    def _activate(self) -> None:
        if isinstance(note := self.current, Note) and seen.is_read(self):
            NoteDialog(self.window(), self._app, note)
        self._ask()


def _key(what: Happening | Subject) -> object:
    return what if isinstance(what, Subject) else tonight.key_of(what)


def _describe(what: Happening | Subject) -> str:
    if isinstance(what, Subject):
        return f"{tr('Not stored yet')}\n{status.subject(what)}"
    said = night_words.entry(what, brief=True), night_words.verdict_or_question(what)
    return "\n".join([*filter(None, said), night_words.when_and_who(what)])
