"""The Review page: the study, player, timeline, episodes and labels, with their keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from eyesign.app.qt import tr
from eyesign.app.services import notes, recordings
from eyesign.app.services.episodes import Editor
from eyesign.app.window.common.fields import Views
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.verdicts import KEYS
from eyesign.app.window.common.widgets import bind, button, toggle
from eyesign.app.window.context import AppContext
from eyesign.app.window.notes import NoteDialog, show_notes
from eyesign.app.window.review.analyser import Analyser
from eyesign.app.window.review.details import Details
from eyesign.app.window.review.episode_panel import EpisodePanel
from eyesign.app.window.review.grid import EpisodeGrid
from eyesign.app.window.review.label_panel import LabelPanel
from eyesign.app.window.review.player import Player
from eyesign.app.window.review.study import StudyPanel
from eyesign.app.window.review.timeline import Timeline
from eyesign.core.records import Care, Note, Recording, ReviewedEvent, Verdict
from eyesign.core.requests import Selection
from eyesign.core.system.intervals import Interval

_LEAD_S = 1.0


class ReviewPage(QWidget):
    def __init__(self, app: AppContext, analyser: Analyser) -> None:
        super().__init__()
        self._app, self._editor = app, Editor()
        self._recording: Recording | None = None
        self.recordings, self.details = StudyPanel(app, analyser), Details(app, analyser)
        self.player, self.timeline = Player(app), Timeline(app)
        self.episodes, self.grid = EpisodePanel(app, self._editor), EpisodeGrid(app, self._editor)
        self.labels = LabelPanel(app, analyser)
        self.undo = button(tr("Undo"), self._undo)
        self.add_note = button(tr("Care note (C)"), self._add_note)
        self.all_notes = button(tr("All notes…"), self._list_notes)
        self.in_grid = toggle(tr("Grid (G)"))
        self._lay_out()
        self._connect()
        self._bind()
        self._lists = (self.recordings.list, self.episodes.list, self.labels.list)
        for each in (self, *self._lists, *self.findChildren(QPushButton)):
            each.installEventFilter(self)

    def _lay_out(self) -> None:
        names = (tr("Videos"), tr("Episodes"), tr("Labels"))
        panels = dict(zip(names, (self.recordings, self.episodes, self.labels), strict=True))
        self._panels = Views(panels, self._focus_panel)
        moves = row(button(tr("Next (N)"), self._next), self.in_grid, self.undo, spacing=4)
        foot = column(self.recordings.foot, moves, spacing=2)
        side = column(row(*self._panels.tabs, spacing=2), (self._panels, 1), foot, spacing=6)
        keys = tr(
            "N, P: next, previous episode    ←, →: frame    [, ]: move edges here    +, −: zoom"
        )
        self.timeline.setToolTip(keys)
        notes = column(self.add_note, self.all_notes, None, spacing=4)
        timeline = row((frame(column(self.timeline), "card", 4), 1), notes, spacing=6)
        self._stage = QStackedWidget()
        self._stage.addWidget(frame(column(self.details, (self.player, 1), timeline, spacing=6)))
        self._stage.addWidget(self.grid)
        self.setLayout(row(frame(side, width=300), (self._stage, 1), spacing=12))

    def _connect(self) -> None:
        app = self._app
        self.recordings.opened.connect(self._open)
        self.recordings.list.itemClicked.connect(lambda: self.in_grid.setChecked(False))
        self.recordings.list.itemActivated.connect(lambda: self.show_panel(self.episodes))
        self.labels.selected.connect(self._go_to_disagreement)
        self.labels.scored.connect(self._show_events)
        self.labels.unanalysed.connect(self.recordings.add)
        self.in_grid.toggled.connect(self._show_grid)
        self.grid.judged.connect(lambda: self._reload())
        self.grid.judged.connect(self._show_events)
        self.player.moved.connect(self.timeline.set_playhead)
        self.player.view.targeted.connect(self.details.analyse)
        self.details.choosing.toggled.connect(self._target)
        self.timeline.sought.connect(self.player.seek)
        self.timeline.edges_moved.connect(self.episodes.set_edges)
        self.timeline.note_opened.connect(partial(NoteDialog, self, app))
        self.episodes.selected.connect(self._go_to)
        self.episodes.edited.connect(self._show_events)
        self.episodes.add.clicked.connect(lambda: self.episodes.add_at(self.player.position_s))
        app.changed.connect(self._reload)
        app.deleting.connect(self._close_recording)

    def _bind(self) -> None:
        player, episodes = self.player, self.episodes
        of_the_video: dict[str, Callable[[], object]] = {
            "Left": partial(player.step, -1),
            "Right": partial(player.step, 1),
            "Shift+Left": partial(self._skip, -1),
            "Shift+Right": partial(self._skip, 1),
            "K": player.playing.toggle,
            "L": player.looping.toggle,
            "S": player.muted.toggle,
            "<": partial(player.change_speed, -1),
            ">": partial(player.change_speed, 1),
            "+": partial(self.timeline.zoom, 2),
            "=": partial(self.timeline.zoom, 2),
            "-": partial(self.timeline.zoom, 0.5),
            "N": self._next,
            "P": partial(self._jump, -1),
            "D": partial(self._disagreement, 1),
            "Shift+D": partial(self._disagreement, -1),
            "A": episodes.add.click,
            "M": episodes.more.click,
            "C": self.add_note.click,
            "[": lambda: episodes.set_edges(start_s=player.position_s),
            "]": lambda: episodes.set_edges(end_s=player.position_s),
            "T": self._type_note,
        }
        self._video_keys = bind(self, of_the_video, once="ACMS")
        of_both: dict[str, Callable[[], object]] = {
            **{key: partial(self._judge, verdict) for verdict, key in KEYS.items()},
            "Ctrl+Z": self._undo,
            "G": self.in_grid.toggle,
        }
        self._shortcuts = bind(self, of_both, once="RFUG") + self._video_keys

    def scopes(self) -> dict[str, Selection]:
        """Return what Export offers: the selected recordings, or else the open one."""
        chosen = self.recordings.chosen or list(filter(None, [self._recording]))
        several = tr("{count} recordings").format(count=len(chosen))
        selection = Selection(recording=tuple(each.id for each in chosen))
        return {several if chosen[1:] else chosen[0].name: selection} if chosen else {}

    def show_panel(self, panel: QWidget) -> None:
        self._panels.tabs[self._panels.indexOf(panel)].setChecked(True)
        self._focus_panel()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload(at_once=True)
        self._focus_panel()

    def hideEvent(self, event: QHideEvent) -> None:
        self.in_grid.setChecked(self.in_grid.isChecked() and event.spontaneous())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Play on Space. A waiting alarm's shortcut takes the key before it gets here."""
        pressed = event.type() is QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event
        if not pressed or pressed.key() != Qt.Key.Key_Space or self.in_grid.isChecked():
            return False
        if not pressed.isAutoRepeat():
            self.player.playing.toggle()
        return True

    def _focus_panel(self) -> None:
        self._lists[self._panels.currentIndex()].setFocus()

    def _reload(self, at_once: bool = False) -> None:
        if self.isVisible():
            self.recordings.reload(at_once)
            self.episodes.refresh()
            self._show_notes()

    def _open(self, recording: Recording | None) -> None:
        if recording and recording == self._recording:
            self._recount()
            return
        self._recording = recording
        trace = recordings.trace_of(recording)
        self.timeline.load(recording, trace)
        self._show_notes()
        self.details.open(recording)
        self.player.open(recording)
        self.episodes.open(recording, trace)

    def _close_recording(self) -> None:
        self.in_grid.setChecked(False)
        self._open(None)
        self._app.in_background(partial(self.player.loader.close_file().wait, 10), lambda _: None)

    def _show_notes(self) -> None:
        theirs: list[tuple[float, Note]] = []
        if shown := self._recording:
            near = notes.between(self._app.monitor, shown.started, shown.ended + 1)
            theirs = [(n.moment - shown.started, n) for n in near if n.is_during(shown)]
        self.timeline.set_notes(theirs)
        self.add_note.setEnabled(shown is not None)

    def _draft(self) -> Note:
        """Return an empty note at the playhead."""
        if not (shown := self._recording):
            return Note(None, self._app.monitor.clock.wall(), Care.OTHER)
        moment = shown.started + self.player.position_s
        return Note(shown.person, moment, Care.OTHER, bed=shown.name if shown.live else None)

    def _add_note(self) -> None:
        NoteDialog(self, self._app, self._draft(), new=True)

    def _list_notes(self) -> None:
        draft, shown = self._draft(), self._recording
        start, end = (shown.started, shown.ended) if shown else (draft.moment, draft.moment)
        show_notes(self, self._app, start, end, draft)

    def _skip(self, direction: int) -> None:
        self.player.seek(self.player.position_s + direction * self.timeline.width_s / 20)

    def _judge(self, verdict: Verdict) -> None:
        if self.in_grid.isChecked():
            self.grid.judge(verdict)
            return
        if self.recordings.isVisible():
            self.show_panel(self.episodes)
        self.episodes.give_verdict(verdict)

    def _undo(self) -> None:
        """Take back the latest change, and go to it, whichever recording it is in."""
        if not self._editor.history:
            return
        if self.in_grid.isChecked():
            self.grid.undo()
            return
        self.recordings.open(self._editor.history[-1][0][1].recording_id)
        self.episodes.undo()
        self._reload()

    def _type_note(self) -> None:
        self.show_panel(self.episodes)
        self.episodes.note.setFocus()

    def _next(self) -> None:
        """Go to the next episode with no verdict, in any recording. With none, to the next."""
        self.in_grid.setChecked(False)
        self.show_panel(self.episodes)
        left = self.episodes.rows_left
        later = [index for index in left if index > self.episodes.list.currentRow()]
        elsewhere = [e for e in self.recordings.with_episodes_left() if e != self._recording]
        if elsewhere and not later:
            self.recordings.open(elsewhere[0].id)
        elif left:
            self.episodes.list.setCurrentRow((later or left)[0])
        else:
            self._jump(1)

    def _jump(self, by: int) -> None:
        """Go to the next or previous episode, in another recording if this one has no more."""
        self.show_panel(self.episodes)
        if not self.episodes.list.move_by(by):
            self.recordings.move_by(by)

    def _disagreement(self, by: int) -> None:
        self.show_panel(self.labels)
        self.labels.move_by(by)

    def _go_to_disagreement(self, recording_id: str, span: Interval) -> None:
        self.in_grid.setChecked(False)
        self.recordings.open(recording_id)
        self.episodes.select_over(span)
        self._play(span)

    def _go_to(self, event: ReviewedEvent | None) -> None:
        self._show_events()
        if event:
            self._play(event.interval)

    def _play(self, span: Interval) -> None:
        self.player.loop_interval = loop = _with_lead(span)
        # While playing, the moment before says as much as the squeeze does.
        self.player.seek(loop[0] if self.player.playing.isChecked() else sum(span) / 2)

    def _show_events(self) -> None:
        event = self.episodes.current
        found = [each for each in self.episodes.events if not each.quietened]
        self.timeline.set_events(found, event, self.labels.of(self._recording))
        self.undo.setEnabled(bool(self._editor.history))
        self.player.loop_interval = _with_lead(event.interval) if event else None
        self._recount()

    def _recount(self) -> None:
        if self._recording:
            reviewed = sum(bool(e.verdict) for e in self.episodes.events if not e.quietened)
            self.recordings.recount(self._recording.id, len(self.episodes.rows_left), reviewed)

    def _show_grid(self, shown: bool) -> None:
        self._stage.setCurrentIndex(shown)
        for shortcut in self._video_keys:
            shortcut.setEnabled(not shown)
        if shown:
            self.grid.open(self.recordings.with_episodes_left())
            self.grid.list.setFocus()
        elif self.isVisible():
            self.player.seek(self.player.position_s)
            self._focus_panel()

    def _target(self, choosing: bool) -> None:
        """Start or stop choosing a face, during which the keys move a pointer over the picture."""
        self.player.view.set_choosing(choosing)
        (self.player.view.setFocus if choosing else self._focus_panel)()
        for shortcut in self._shortcuts:
            shortcut.setEnabled(not choosing)


def _with_lead(span: Interval) -> Interval:
    return span[0] - _LEAD_S, span[1] + _LEAD_S
