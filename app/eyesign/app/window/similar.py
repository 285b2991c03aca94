"""Find more like this: a grid of moments to answer with yes or no."""

import html
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QWidget

from eyesign.app.present import moments, strings
from eyesign.app.qt import tr
from eyesign.app.services import similar
from eyesign.app.services.similar import Search
from eyesign.app.window.common.dialogs import Dialog, ask_to_keep
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.pictures import EyesLabel
from eyesign.app.window.common.widgets import bind, button, label, named, toggle
from eyesign.app.window.context import AppContext
from eyesign.core.records import ReviewedEvent
from eyesign.core.system.dates import local
from eyesign.core.system.intervals import Interval
from eyesign.core.teaching.candidates import Candidate
from eyesign.core.teaching.eye_loops import EyeLoop

_COLUMNS, _ROWS = 5, 2
# An answer stays in view for this long, which also spends the second half of a double click.
_SHOWN_MS = 450


class CandidateTile(QFrame):
    """One moment in the grid: its eyes in a loop, when it was, and its two answers."""

    answered = Signal(bool)

    def __init__(self, unsure: bool) -> None:
        super().__init__()
        self.unsure = unsure
        """It is for the moments that the model is least sure of."""
        self.candidate: Candidate | None = None
        self.eyes, self._when = EyesLabel("", 200), label(role="faint")
        self.yes, self.no = (
            toggle(text, partial(self.answered.emit, yes))
            for text, yes in ((tr("Yes"), True), (tr("No"), False))
        )
        for each in (self.yes, self.no):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setProperty("role", "card")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        answers = row(self.yes, self.no)
        self.setLayout(column(self.eyes, self._when, answers, spacing=3, margins=(6, 6, 6, 6)))
        fixed = QSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        fixed.setRetainSizeWhenHidden(True)
        self.setSizePolicy(fixed)
        self.setFixedWidth(214)
        self.show_loop(None)

    @property
    def is_open(self) -> bool:
        """Whether it can be answered, which is only once its pictures are shown."""
        return self.yes.isEnabled()

    def ask(self, candidate: Candidate | None) -> None:
        self.candidate = candidate
        self.setVisible(candidate is not None)
        self.show_loop(None)
        if candidate:
            recording = candidate.recording
            began = recording.started + candidate.start_s
            when = f"{strings.day(local(began).date())} {strings.time_of_day(began)}"
            self._when.setText(when)
            self.setToolTip(f"<p>{html.escape(recording.name)}</p>")
            named(self, when)

    def show_loop(self, loop: EyeLoop | None) -> None:
        self.eyes.show_loop(loop)
        self.show_answer(None)

    def show_answer(self, yes: bool | None) -> None:
        for each, means in ((self.yes, True), (self.no, False)):
            each.setChecked(yes is means)
            each.setEnabled(yes is None and bool(self.eyes.pictures))
        self.yes.setText(tr("Yes") + " ✓" * (yes is True))
        self.no.setText(tr("No") + " ✓" * (yes is False))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.palette().accent(), 3))
                painter.drawRoundedRect(self.rect().adjusted(2, 2, -2, -2), 9, 9)


class SimilarDialog(Dialog):
    """Asks about the moments most like `examples`, or the person's latest confirmed episodes."""

    def __init__(
        self,
        parent: QWidget | None,
        app: AppContext,
        name: str | None,
        examples: list[ReviewedEvent] | None = None,
    ) -> None:
        super().__init__(parent, app, f"{tr('Find more like this')} · {strings.person(name)}")
        self._closed = False
        # While cameras are watched, the processor is left to them.
        self._reading = threading.Semaphore(1 if app.monitor.health().is_watching else 3)
        self.search: Search | None = None
        self._asked_at: dict[Candidate, CandidateTile] = {}
        self.examples = [EyesLabel("", 110), EyesLabel("", 110)]
        self.status, self.left_out = label(tr("Searching…"), wrap=True), label("", "faint", True)
        self.tiles = [CandidateTile(n % _COLUMNS == _COLUMNS - 1) for n in range(_COLUMNS * _ROWS)]
        grid = QGridLayout()
        self._headings = [label(text, "heading") for text in (tr("Most alike"), tr("Least sure"))]
        grid.addWidget(self._headings[0], 0, 0)
        grid.addWidget(self._headings[1], 0, _COLUMNS - 1)
        for n, tile in enumerate(self.tiles):
            grid.addWidget(tile, 1 + n // _COLUMNS, n % _COLUMNS)
            tile.answered.connect(partial(self._answer, tile))
        self.undo = button(tr("Undo"), self._undo)
        self.again = button(tr("Analyse them again"), self._analyse)
        self.keep = button(tr("Keep live moments…"), self._offer_keeping)
        title = label(tr("Is this the sign of {name}?").format(name=name), "title")
        title.setText(title.text() if name else tr("Is this the sign?"))
        keys = label(tr("Y: yes    N: no    Arrows: move    Ctrl+Z: undo"), "faint")
        self.lay_out(
            row((column(title, self.status), 1), label(tr("Looking for"), "faint"), *self.examples),
            grid,
            None,
            row((self.left_out, 1), self.again, self.keep),
            row(keys, None, self.undo, button(tr("Done"), self.close, "primary")),
            spacing=8,
        )
        for each in (*self.tiles, *self.examples, *self._headings, self.again, self.keep):
            each.hide()
        self.undo.setEnabled(False)
        self._bind()
        self.finished.connect(self._finish)
        self.appear()
        work = partial(similar.search, app.config, name, examples)
        app.in_background(work, self._begin, self.status.setText, self)

    def _bind(self) -> None:
        moves = {"Left": -1, "Right": 1, "Up": -_COLUMNS, "Down": _COLUMNS}
        actions: dict[str, Callable[[], object]] = {
            "Y": partial(self._answer_focused, True),
            "N": partial(self._answer_focused, False),
            "Ctrl+Z": self._undo,
            **{key: partial(self._move, by) for key, by in moves.items()},
        }
        bind(self, actions, once="YN")

    def _begin(self, search: Search) -> None:
        self.search = search
        # The places for doubt are filled last, so that they take none of the most alike.
        for tile in sorted(self.tiles, key=lambda tile: tile.unsure):
            self._refill(tile)
        for view, event in zip(self.examples, search.examples, strict=False):
            view.show_loop(None)
            view.show()
            self._read(event.recording_id, event.interval, view.show_loop)
        self.tiles[0].setFocus()
        self._describe()

    def _refill(self, tile: CandidateTile) -> None:
        assert self.search
        shown = [each.candidate for each in self.tiles if each.candidate]
        had_focus = tile.hasFocus()
        self._ask(tile, self.search.pick(shown, tile.unsure))
        if had_focus and not tile.candidate:
            self._focus_after(tile, 1)
        self._describe()

    def _ask(self, tile: CandidateTile, candidate: Candidate | None) -> None:
        def show(loop: EyeLoop) -> None:
            if tile.candidate is candidate and loop.pictures:
                tile.show_loop(loop)
            elif self.search and candidate and tile.candidate is candidate:
                self.search.drop(candidate)
                self._refill(tile)

        tile.ask(candidate)
        if candidate:
            self._read(candidate.recording.id, candidate.interval, show)

    def _read(self, recording_id: str, span: Interval, then: Callable[[EyeLoop], object]) -> None:
        def read() -> EyeLoop:
            with self._reading:
                return (
                    EyeLoop([], range(0)) if self._closed else similar.loop_of(recording_id, span)
                )

        self._app.in_background(read, then, owner=self)

    def _answer_focused(self, yes: bool) -> None:
        for tile in [each for each in self.tiles if each is self.focusWidget()]:
            self._answer(tile, yes)

    def _answer(self, tile: CandidateTile, yes: bool) -> None:
        def replace() -> None:
            # The answer may have been undone meanwhile.
            if search and tile.candidate is asked and asked in search.answers:
                self._refill(tile)

        if not ((search := self.search) and (asked := tile.candidate) and tile.is_open):
            return
        saved = self._attempt(partial(search.answer, candidate=asked, yes=yes))
        tile.show_answer(yes if saved else None)
        if saved:
            self._asked_at[asked] = tile
            self._focus_after(tile, 1)
            QTimer.singleShot(_SHOWN_MS, self, replace)

    def _undo(self) -> None:
        if self.search and self.search.answers:
            candidate = next(reversed(self.search.answers))
            if self._attempt(self.search.undo):
                self._ask(tile := self._asked_at[candidate], candidate)
                tile.setFocus()

    def _analyse(self) -> None:
        if self.search and self._attempt(self.search.analyse_outdated):
            self._app.queued.emit()
            self.status.setText(tr("They are being analysed. Search again once Review has them."))

    def _offer_keeping(self) -> None:
        if ask_to_keep(self, self._app):
            self._describe()

    def _attempt(self, action: Callable[[], object]) -> bool:
        """Call a service, and say any failure here: the main window's notices may be hidden."""
        if worked := self._app.attempt(action, self.status.setText):
            self._describe()
        return worked

    def _describe(self) -> None:
        assert self.search
        found, answers = self.search.found, list(self.search.answers.values())
        self.status.setText(moments.progress(answers, bool(self.search.ranked)))
        self.left_out.setText(moments.left_out(found))
        for heading, unsure in zip(self._headings, (False, True), strict=True):
            heading.setVisible(any(t.candidate for t in self.tiles if t.unsure is unsure))
        self.again.setVisible(bool(found.outdated))
        self.keep.setVisible(bool(found.unkept) and not self._app.settings.moments)
        self.undo.setEnabled(bool(answers))

    def _move(self, by: int) -> None:
        focused = next((each for each in self.tiles if each is self.focusWidget()), self.tiles[-by])
        self._focus_after(focused, by)

    def _focus_after(self, tile: CandidateTile, by: int) -> None:
        index, count = self.tiles.index(tile), len(self.tiles)
        later = (self.tiles[(index + n * by) % count] for n in range(1, count + 1))
        next((each for each in later if each.candidate), self.undo).setFocus()

    def _finish(self) -> None:
        self._closed = True
        self._app.changed.emit()
