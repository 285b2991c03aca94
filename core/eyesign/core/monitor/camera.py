"""Everything about one feed, seen from outside its threads: record, state and alarms."""

from queue import Empty

from eyesign.core.detection.spec import PipelineSpec
from eyesign.core.journal.writer import JournalWriter
from eyesign.core.monitor.alarms import Alarm, FaultAlarm
from eyesign.core.monitor.clip_recorder import ClipRecorder
from eyesign.core.monitor.session import Session
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, State, state_for
from eyesign.core.monitor.worker import CameraWorker
from eyesign.core.settings import Settings, SourceConfig
from eyesign.core.system.clock import Clock
from eyesign.core.types import GapReason, Step, TrackedFace
from eyesign.core.video.freeze import FROZEN_S

# A dropout shorter than this is logged, but the state does not flicker for it.
_FLICKER_S = 0.5
# Steps are this late at most, so the watchdog leaves the latest time for them to claim.
_LATENCY_S = 0.7
_CLOCK_CHANGE_S = 2.0
_LONGEST_ENTRY_S = 12 * 3600
_HOLES = (GapReason.CAMERA_LOST, GapReason.TOO_SLOW)


class CameraMonitor:
    """Only the station's thread calls its methods."""

    def __init__(
        self, source: SourceConfig, pipeline: PipelineSpec, writer: JournalWriter, clock: Clock
    ) -> None:
        self.source, self.pipeline, self._clock = source, pipeline, clock
        self.feed = CameraWorker(source.address, pipeline, source.target, clock)
        self.session = Session(writer)
        self.alarm, self.fault = Alarm(), FaultAlarm()
        self.recorder: ClipRecorder | None = None
        self.reason: GapReason | None = GapReason.STARTING
        self.finished = False
        self._blind: GapReason | None = GapReason.STARTING
        self._blind_since = self._reason_since = self.feed.origin
        self._paused_until = 0.0
        self._tracked: TrackedFace | None = None
        self._alerted: float | None = None
        self._begin()

    def retune(self, source: SourceConfig, pipeline: PipelineSpec) -> None:
        """Carry on with another person, aim or lesson, without reopening the camera."""
        self.source, self.pipeline = source, pipeline
        if not self.finished:
            self.feed.load_pipeline(pipeline, source.target)
            self._begin()

    def pause(self, seconds: float) -> None:
        self._paused_until = self._clock.now() + seconds

    def acknowledge(self) -> None:
        if self.alarm.since is None:
            self.fault.acknowledge(self._clock.now())
        else:
            self.alarm.acknowledge()
            self.session.acknowledge(self._clock.wall())

    def tick(self, now: float, woke: bool, settings: Settings) -> list[Alert]:
        """Take in the feed's steps or account for their absence, and return the new alerts."""
        if self.finished:
            return []
        self.feed.paused = now < self._paused_until
        self._keep_clips(settings)
        finished = self.feed.finished
        alerts = [alert for step in self._drain(woke) if (alert := self._take(step, now))]
        if finished:
            self.stop()
            return alerts
        if silent := self.feed.watch_over(now, woke):
            silent = GapReason.ASLEEP if woke else GapReason.PAUSED if self.feed.paused else silent
            self._see(silent, now if self.feed.is_file else self.feed.origin + self.session.until_s)
            if not self.feed.is_file:
                self.session.fill(now - self.feed.origin - _LATENCY_S, silent)
        if self._blind is None or self.reason or now - self._blind_since >= _FLICKER_S:
            self.reason = self._blind
        graces = (settings.face_grace_s, settings.camera_grace_s)
        self.fault.see(self.reason, self._reason_since, now, *graces)
        if self._is_outdated():
            self._begin()
        return alerts

    def stop(self) -> None:
        if not self.finished:
            self.finished, self.fault = True, FaultAlarm()
            self.feed.stop()
            self.session.finish(self.feed.problem if self.feed.is_file else None)
            if self.recorder:
                self.recorder.stop()

    def join(self, timeout_s: float) -> None:
        self.feed.join(timeout_s)
        if self.recorder:
            self.recorder.join(timeout_s)

    def status(self, now: float) -> CameraSnapshot:
        state = State.FINISHED if self.finished else state_for(self.reason)
        alerting = self.alarm.since is not None
        return CameraSnapshot(
            source=self.source,
            state=State.ALERT if alerting else state,
            reason=None if self.finished else self.reason,
            problem=self.feed.problem,
            alerts=self.alarm.count,
            alerted=self._alerted if alerting else None,
            insistent=self.alarm.is_insistent(now),
            fault=self.fault.raised and not self.fault.acknowledged,
            pause_left_s=max(0.0, self._paused_until - now),
            threshold=self.pipeline.threshold,
            tracked=self._tracked,
            finished=self.finished,
        )

    def _drain(self, woke: bool) -> list[Step]:
        steps = []
        try:
            while True:
                step = self.feed.steps.get_nowait()
                slept = woke and step.reason in _HOLES
                steps.append(Step(step.time_s, None, None, GapReason.ASLEEP) if slept else step)
        except Empty:
            return steps

    def _take(self, step: Step, now: float) -> Alert | None:
        if step.reason in _HOLES and self._blind and not self._tracked:
            # The watchdog has already named the cause of this hole.
            step = Step(step.time_s, None, None, self._blind)
        began = self.session.add(step, self._blind or GapReason.STARTING)
        self._see(step.reason, now - FROZEN_S if step.reason is GapReason.FROZEN else now)
        self._tracked = step.tracked
        if self.recorder and (episode := self.session.recorder.finder.episode):
            self.recorder.cover(self.session.recording.id, self.session.origin_s, episode)
        if began is None:
            return None
        moment = self._clock.wall()
        self._alerted = moment if self.alarm.since is None else self._alerted
        return Alert(self.source, moment, began.start_s, self.session.recorder.proof.during)

    def _see(self, reason: GapReason | None, since: float) -> None:
        if reason is not self._blind:
            self._blind_since = since if self._blind is None else self._blind_since
            self._blind, self._reason_since = reason, since
        if reason:
            self._tracked = None

    def _keep_clips(self, settings: Settings) -> None:
        if settings.clips and not self.recorder:
            self.recorder = ClipRecorder()
            self.feed.on_frame = self.recorder.offer
        elif self.recorder and not settings.clips:
            self.recorder.stop()
            self.recorder = self.feed.on_frame = None

    def _wall_at_zero(self) -> float:
        return self._clock.wall() - self._clock.now() + self.feed.origin

    def _is_outdated(self) -> bool:
        """An entry has one start time, so a changed clock needs a new one. So does a long night."""
        if self.feed.is_file or self.session.recorder.finder.episode:
            return False
        drift_s = self._wall_at_zero() + self.session.origin_s - self.session.recording.started
        too_long = self.session.until_s - self.session.origin_s > _LONGEST_ENTRY_S
        return too_long or abs(drift_s) > _CLOCK_CHANGE_S

    def _begin(self) -> None:
        self.session.begin(self.source, self.pipeline, self._wall_at_zero())
