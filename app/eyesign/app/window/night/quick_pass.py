"""A pass through the night's episodes: the eyes before and during, one key each, and undo."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from eyesign.app.present import night_words, strings
from eyesign.app.qt import tr
from eyesign.app.services.episodes import Editor
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import column, frame, row
from eyesign.app.window.common.verdicts import EyesPair, VerdictButtons
from eyesign.app.window.common.widgets import Listing, bind, button, label
from eyesign.app.window.context import AppContext
from eyesign.app.window.review.player import Player
from eyesign.core.analysis.playback import video_at
from eyesign.core.records import Episode, Row, Verdict
from eyesign.core.system import dates

_AROUND_S = 2.0


class QuickPass(QWidget):
    selected = Signal(object)
    """With an `Episode`, or None."""
    edited = Signal()
    """Whoever hears it reads the night again, and calls `show_episodes` at once."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._editor = Editor()
        self.list = Listing[Episode](tr("Episodes"), night_words.episode)
        self.list.setWordWrap(True)
        self.list.currentRowChanged.connect(self._explain)
        self.eyes, self.verdicts = EyesPair(176), VerdictButtons(self.judge)
        self.left, self.about = label(role="faint"), label(role="faint", wrap=True)
        self._undo = button(tr("Undo"), self.undo)
        self.play = button(tr("Play the clip (K)"), self._play)
        self._why = frame(column(self.eyes, row((self.about, 1), self.play), spacing=4))
        buttons = row((self.verdicts, 3), (self._undo, 1), spacing=4)
        listed = column(row(label(tr("Episodes"), "heading"), None, self.left), (self.list, 1))
        side = frame(column(self._why, None, buttons, spacing=4), width=380)
        self.setLayout(column(frame(row((listed, 1), side, spacing=12), "card", 14)))

    def show_episodes(self, episodes: list[Episode], same_night: bool) -> None:
        kept = self.list.current if same_night else None
        if not same_night:
            self._editor = Editor()
        self.list.fill(episodes)
        self.list.select(self._nearest(kept.start) if kept else self._next_unreviewed(0))
        self._explain()

    def go_to(self, episode: Episode) -> None:
        self.list.setCurrentRow(self._nearest(episode.start))
        self.list.setFocus()

    def judge(self, verdict: Verdict) -> None:
        if episode := self.list.current:
            judge = partial(self._editor.judge, episode.clearest, verdict, episode.verdict or "")
            saved = self._app.attempt(judge)
            self.edited.emit()
            if saved:
                self.list.setCurrentRow(self._next_unreviewed(self.list.currentRow()))

    def undo(self) -> None:
        """Go to the episode that was last judged, and take its verdict back."""
        if self._editor.history:
            _, said = self._editor.history[-1][0]
            for index, episode in enumerate(self.list.values):
                if any(event.as_annotation().id == said.id for _, event in episode.rows):
                    self.list.setCurrentRow(index)
            self._app.attempt(self._editor.undo)
            self.edited.emit()

    def _play(self) -> None:
        if filmed := _filmed(self.list.current):
            _show_clip(self.window(), self._app, filmed)

    def _nearest(self, moment: float) -> int:
        away = [abs(episode.start - moment) for episode in self.list.values]
        return away.index(min(away)) if away else -1

    def _next_unreviewed(self, index: int) -> int:
        """Find the next row with no verdict, from this one on and around. With none, stay."""
        waiting = [n for n, episode in enumerate(self.list.values) if not episode.verdict]
        stay = min(index, len(self.list.values) - 1)
        return next(iter([n for n in waiting if n >= index] or waiting), stay)

    def _explain(self) -> None:
        episode, waiting = self.list.current, sum(not each.verdict for each in self.list.values)
        left = tr("Left to review: {count}").format(count=waiting)
        # The list is also empty while a night is being read, and when it cannot be.
        self.left.setText(left if waiting else tr("Nothing left to review") * bool(episode))
        self._undo.setEnabled(bool(self._editor.history))
        self._why.setVisible(bool(episode))
        self.verdicts.open(bool(episode), episode.verdict if episode else None)
        self.play.setVisible(bool(_filmed(episode)))
        if episode:
            self.about.setText(strings.dotted(night_words.alarm(episode), *episode.remarks))
            self._app.attempt(partial(self.eyes.open, episode.clearest))
        self.selected.emit(episode)


def _show_clip(parent: QWidget, app: AppContext, filmed: Row) -> None:
    """Play an episode over and over, from its clip or its video."""
    recording, event = filmed
    when = dates.date_and_time(recording.started + event.start_s)
    dialog, player = Dialog(parent, app, f"{night_words.name(recording.who)} · {when}"), Player(app)
    dialog.finished.connect(player.stop)
    app.deleting.connect(dialog.reject)
    player.open(recording)
    player.loop_interval = (max(0, event.start_s - _AROUND_S), event.end_s + _AROUND_S)
    player.seek(player.loop_interval[0])
    dialog.lay_out((player, 1), row(None, button(tr("Close"), dialog.reject)))
    dialog.appear(720, 500, alone="clip")
    bind(dialog, {"K": player.playing.toggle, "L": player.looping.toggle}, once="KL")
    player.playing.setChecked(True)


def _filmed(episode: Episode | None) -> Row | None:
    """Return a row of the episode that has a video or a clip."""
    rows = episode.rows if episode else []
    return next(((r, event) for r, event in rows if video_at(r, event.start_s)), None)
