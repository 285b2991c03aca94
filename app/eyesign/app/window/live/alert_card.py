"""An alert from its ring to its end: the replay, "Was it real?" and "What did you do?"."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from eyesign.app.present import night_words, status, strings
from eyesign.app.qt import tr
from eyesign.app.services import episodes
from eyesign.app.window.common import seen
from eyesign.app.window.common.layouts import column, row
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.verdicts import KEYS, EyesPair
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.common.widgets import (
    Elided,
    button,
    label,
    tell,
    timer,
    toggle,
    while_shown,
)
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.notes import NoteDialog
from eyesign.core.errors import RefusedError
from eyesign.core.monitor.replay import REPLAY_HZ
from eyesign.core.monitor.snapshot import CameraSnapshot, Health
from eyesign.core.records import Care, Episode, Note, Verdict
from eyesign.core.types import Frame

# After this, what is left of the questions waits in tonight's list, and Night view goes dark again.
ASKED_S = 600.0
_CHECK_MS = 2000
_REPLAY_MS = 500 // REPLAY_HZ
_LISTED = ""


class AlarmStage(Enum):
    RINGING = auto()
    VERDICT = auto()
    CARE = auto()


@dataclass(eq=False)
class OpenAlarm:
    """An alarm that is not finished with. `listed` is its episode, if it is from tonight's list."""

    title: str
    ids: list[str]
    began: float
    stage: AlarmStage
    camera_id: int = 0
    rang: float = 0.0
    """When it last did, or was opened, on the monitor's clock."""
    listed: Episode | None = None
    verdict: Verdict | None = None


class AlertCard(QFrame):
    """Shows the most pressing alert that rings, or else the selected bed's next question."""

    judged = Signal(str, object)
    """With what to say of it, and the function that takes it back."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._checks = app, Latest(app, self)
        self.shown: OpenAlarm | None = None
        self._open: dict[str, OpenAlarm] = {}
        """By its camera's title, which a person's cameras share, or by `_LISTED`."""
        self._shown_since = 0.0
        self.title, self.caption = Elided("brand"), label(role="faint", wrap=True)
        self.replay, self.eyes = VideoView(app), EyesPair(124)
        self.replay.setMaximumHeight(194)
        self.question, self.scope = label(role="question"), label(wrap=True)
        self.verdicts = {
            verdict: toggle(strings.verdict(verdict), partial(self._judge, verdict), "answer")
            for verdict in (Verdict.REAL, Verdict.FALSE)
        }
        for verdict, made in self.verdicts.items():
            made.bind(KEYS[verdict])
        self.back_date = button(tr("Add a note…"), self._back_date, "answer")
        self.later = button(tr("Later"), lambda: self._finish(self.shown), "answer")
        self.later.bind("Escape")
        answers = row(*self.verdicts.values(), self.back_date, self.later, spacing=6)
        parts = (self.title, (self.replay, 100), self.eyes, self.caption, None)
        asking = (self.question, self.scope, answers)
        self.setLayout(column(*parts, *asking, spacing=4, margins=(10, 6, 10, 10)))
        self.setProperty("role", "card")
        timer(self, _CHECK_MS, self.check).start()
        while_shown(
            self.replay, lambda: self.shown and self._replay(self.shown), every_ms=_REPLAY_MS
        )
        app.tried.connect(self.check)
        self.hide()

    @property
    def looks(self) -> object:
        """What the user can change of it, to tell when it must be drawn again."""
        return [(each, each.stage, each.verdict) for each in self._open.values()]

    def asks(self, camera: CameraSnapshot) -> bool:
        """Return whether a bed's answered alarm waits for a verdict."""
        return camera.title in self._open and self._open[camera.title].stage is AlarmStage.VERDICT

    def refresh(self, health: Health, selected: CameraSnapshot | None) -> None:
        now = self._app.monitor.clock.now()
        ringing = [each for each in health.ranked(selected.id if selected else None) if each.alerts]
        for camera in reversed(ringing):
            ids, alarm = episodes.ringing_ids(health, camera), self._open.get(camera.title)
            if not alarm or alarm.stage is not AlarmStage.RINGING:
                alarm = OpenAlarm(camera.title, ids, camera.alerted or 0, AlarmStage.RINGING)
            # One press may reach a person's cameras a tick apart.
            alarm.ids = list(dict.fromkeys([*alarm.ids, *ids]))
            alarm.camera_id, alarm.rang, self._open[camera.title] = camera.id, now, alarm
        titles = [each.title for each in ringing]
        for alarm in list(self._open.values()):
            if alarm.stage is AlarmStage.RINGING and alarm.title not in titles:
                alarm.stage = AlarmStage.VERDICT
            if now - alarm.rang > ASKED_S or (alarm.listed and ringing):
                self._finish(alarm)
        first = ringing[0] if ringing else selected
        self._show(self._open.get(_LISTED) or (self._open.get(first.title) if first else None))

    def open_listed(self, title: str, episode: Episode) -> None:
        """Ask about an alarm of tonight's list."""
        ids, cameras = [episodes.id_of(*episode.rows[0])], self._app.monitor.health().cameras
        id = next((each.id for each in cameras if each.title == title), 0)
        now = self._app.monitor.clock.now()
        alarm = OpenAlarm(title, ids, episode.start, AlarmStage.VERDICT, id, now, episode)
        self._open[_LISTED] = alarm
        # The list may be old, and shows the verdict of one episode, not of its whole alarm.
        self._app.attempt(lambda: setattr(alarm, "verdict", episodes.alarm_verdict(ids)))
        self._app.attempt(partial(self.eyes.open, episode.clearest))

    @property
    def awaits_care_of(self) -> str | None:
        """Whom "What did you do?" is being asked about."""
        return self.shown.title if self.shown and self.shown.stage is AlarmStage.CARE else None

    def cared(self) -> None:
        """End that question, since a care note has answered it."""
        if self.awaits_care_of:
            self._finish(self.shown)

    def check(self) -> None:
        """Stop asking about alarms that were judged on a phone, or deleted."""
        rung = (each for each in self._open.values() if not each.listed)
        if asked := [each for each in rung if each.stage is AlarmStage.VERDICT]:
            self._checks.run(lambda: list(filter(_is_settled, asked)), self._drop, lambda _: None)

    def _drop(self, settled: list[OpenAlarm]) -> None:
        for alarm in (each for each in settled if each.stage is AlarmStage.VERDICT):
            self._finish(alarm)

    def _show(self, alarm: OpenAlarm | None) -> None:
        if alarm is not self.shown:
            self.shown, self._shown_since = alarm, time.monotonic()
            seen.act_on(self, alarm)
        self.setVisible(alarm is not None)
        if not alarm:
            return
        self.title.show_text(alarm.title)
        replayed = tr("The last seconds") if self._replay(alarm) else ""
        self.eyes.setVisible(bool(alarm.listed and not replayed))
        self.replay.setVisible(bool(replayed))
        tell(self.caption, night_words.alarm(alarm.listed) if alarm.listed else replayed)
        question, scope = {
            AlarmStage.RINGING: ("", ""),
            AlarmStage.VERDICT: (tr("Was it real?"), status.verdict_scope(alarm.began)),
            AlarmStage.CARE: (tr("What did you do?"), tr("Press a care button, or type a note.")),
        }[alarm.stage]
        tell(self.question, question)
        tell(self.scope, "" if alarm.listed and alarm.stage is AlarmStage.CARE else scope)
        for verdict, made in self.verdicts.items():
            made.setVisible(alarm.stage is AlarmStage.VERDICT)
            made.setChecked(verdict is alarm.verdict)
        self.back_date.setVisible(bool(alarm.listed) and alarm.stage is AlarmStage.CARE)
        self.later.setVisible(alarm.stage is not AlarmStage.RINGING)

    def _replay(self, alarm: OpenAlarm) -> bool:
        """Show the picture that is due, and return whether memory still has this alarm's."""
        replay = self._app.monitor.replay(alarm.camera_id)
        if not replay or not replay.pictures or episodes.live_id(*replay.episode) not in alarm.ids:
            return False
        due = int((time.monotonic() - self._shown_since) * REPLAY_HZ) % len(replay.pictures)
        if not self.replay.shown or self.replay.shown.frame.image is not replay.pictures[due]:
            self.replay.present(Shown(Frame.of(replay.pictures[due])))
        return True

    def _judge(self, verdict: Verdict) -> None:
        if not (alarm := self.shown):
            return
        editor, was = episodes.Editor(), alarm.verdict
        if self._app.attempt(partial(editor.judge_alarm, alarm.ids, verdict, was)):
            alarm.stage, alarm.verdict = AlarmStage.CARE, verdict
            said = f"{alarm.title} · {strings.verdict(verdict)}"
            self.judged.emit(said, partial(self._take_back, alarm, was, editor.undo))
            if verdict is Verdict.FALSE:
                self._finish(alarm)
        elif alarm.listed:
            self.open_listed(alarm.title, alarm.listed)

    def _take_back(self, alarm: OpenAlarm, was: Verdict | None, undo: Callable[[], object]) -> None:
        undo()
        alarm.stage, alarm.verdict = AlarmStage.VERDICT, was
        if alarm.listed:
            self._open[_LISTED] = alarm
        else:
            self._open.setdefault(alarm.title, alarm)

    def _back_date(self) -> None:
        if (alarm := self.shown) and alarm.listed:
            recording = alarm.listed.rows[0][0]
            draft = Note(recording.person, alarm.began, Care.OTHER, bed=recording.name)
            NoteDialog(self.window(), self._app, draft, new=True)
            self._finish(alarm)

    def _finish(self, alarm: OpenAlarm | None) -> None:
        self._open = {title: each for title, each in self._open.items() if each is not alarm}


def _is_settled(alarm: OpenAlarm) -> bool:
    with suppress(RefusedError):
        return episodes.alarm_verdict(alarm.ids) is not None
    return True
