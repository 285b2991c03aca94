"""A quick pass: a grid of looping episodes, of which many get one verdict at once."""

import threading
from collections.abc import Callable
from functools import partial
from itertools import count

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QIcon
from PySide6.QtWidgets import QAbstractItemView, QListView, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import episodes, similar
from eyesign.app.services.episodes import Editor
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.pictures import pixmap_of
from eyesign.app.window.common.verdicts import VerdictButtons
from eyesign.app.window.common.widgets import Listing, button, label, timer
from eyesign.app.window.context import AppContext
from eyesign.core.records import Recording, Row, Verdict
from eyesign.core.system.dates import clock
from eyesign.core.teaching import eye_loops
from eyesign.core.teaching.eye_loops import EyeLoop
from eyesign.core.types import Image

_TILES = 12
_PICTURE = QSize(214, 128)
_SEEN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class EpisodeGrid(QWidget):
    judged = Signal()

    def __init__(self, app: AppContext, editor: Editor) -> None:
        super().__init__()
        self._app, self._editor = app, editor
        self._among: list[Recording] = []
        self._skipped: set[str] = set()
        self._loops: dict[str, list[QIcon] | None] = {}
        """By the id of each episode that is shown. None while it is being read."""
        self._reading, self._ticks = threading.Lock(), count()
        self.list = Listing[Row](tr("Episodes"), self._caption, lambda each: each[1].id)
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setIconSize(_PICTURE)
        self.list.setStyleSheet(
            "::item { border: 3px solid transparent } ::item:focus { border-color: palette(mid) } "
            "::item:selected { border-color: palette(accent) }"
        )
        self.list.itemSelectionChanged.connect(self._offer)
        self.status, self.verdicts = label(role="faint"), VerdictButtons(self.judge)
        everything = button(tr("Select all (Ctrl+A)"), self.list.selectAll)
        buttons = (everything, self.verdicts, button(tr("Skip these"), self._skip))
        foot = row((self.status, 1), *buttons, spacing=4)
        self.setLayout(column((self.list, 1), foot, spacing=6))
        self._timer = timer(self, 1000 // eye_loops.RATE_HZ, self._advance)

    def open(self, among: list[Recording]) -> None:
        """Go through the episodes of these recordings that have no verdict."""
        self._among, self._skipped = among, set()
        self._fill()
        self._timer.start()

    def judge(self, verdict: Verdict) -> None:
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        if chosen := [self.list.values[index][1] for index in rows]:
            self._change(partial(self._editor.judge_all, chosen, verdict))

    def undo(self) -> None:
        self._change(self._editor.undo)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._timer.stop()
            self._loops = {}

    def _change(self, edit: Callable[[], object]) -> None:
        self._app.attempt(edit)
        self._fill()
        self.judged.emit()

    def _skip(self) -> None:
        self._skipped.update(self._loops)
        self._fill()

    def _fill(self) -> None:
        rows = episodes.unreviewed(self._among, _TILES, self._skipped)
        known, self._loops = self._loops, {e.id: self._loops.get(e.id) for _, e in rows}
        self._show(rows)
        self.list.clearSelection()
        for shown in (each for each in rows if each[1].id not in known):
            take = partial(self._take, shown[1].id)
            self._app.in_background(partial(self._read, shown), take, owner=self)
        self._offer()

    def _show(self, rows: list[Row]) -> None:
        self.list.fill(rows)
        for index, (_, event) in enumerate(rows):
            item = self.list.item(index)
            item.setSizeHint(_PICTURE + QSize(16, 18 + 2 * self.fontMetrics().height()))
            # What has not been seen cannot be judged.
            item.setFlags(_SEEN if self._loops[event.id] else Qt.ItemFlag.ItemIsEnabled)
        self._advance()

    def _read(self, shown: Row) -> EyeLoop | None:
        # One at a time, so that analysis and watching keep the other cores.
        with self._reading:
            wanted = shown[1].id in self._loops
            return similar.loop_of(shown[0].id, shown[1].interval) if wanted else None

    def _take(self, key: str, loop: EyeLoop | None) -> None:
        if loop and key in self._loops:
            self._loops[key] = [_icon(picture) for picture in loop.pictures]
            self._show(self.list.values)

    def _caption(self, shown: Row) -> str:
        recording, event = shown
        blank = tr("No picture") if self._loops.get(event.id) == [] else None
        about = strings.dotted(strings.person(recording.person), clock(event.start_s), blank)
        return f"{recording.name}\n{about}"

    def _advance(self) -> None:
        tick = next(self._ticks)
        for index, (_, event) in enumerate(self.list.values):
            icons = self._loops.get(event.id) or [QIcon()]
            self.list.item(index).setIcon(icons[tick % len(icons)])

    def _offer(self) -> None:
        self.verdicts.open(bool(self.list.selectedIndexes()), None)
        hint, done = tr("Click episodes, then give them one verdict."), tr("No more episodes.")
        self.status.setText(hint if self.list.values else done)


def _icon(image: Image) -> QIcon:
    return QIcon(pixmap_of(image).scaled(_PICTURE, mode=Qt.TransformationMode.SmoothTransformation))
