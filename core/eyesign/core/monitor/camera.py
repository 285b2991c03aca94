"""One running camera: from its worker's steps to its log, its state and its two alarms.

Every moment of it is either a scored step or a gap. `tick` is the way in, and the methods after it
follow a step in order.
"""

import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from eyesign.core.detection.alarm_rules import RuleCounter, rule_at
from eyesign.core.journal import evidence, notes, places, recorder, recordings
from eyesign.core.journal.places import EpisodeKey
from eyesign.core.monitor.alarms import EpisodeAlarm, GapAlarm
from eyesign.core.monitor.clip_recorder import ClipRecorder
from eyesign.core.monitor.recording import LiveRecording
from eyesign.core.monitor.replay import Replayer
from eyesign.core.monitor.snapshot import Alert, CameraSnapshot, Notice, Publish
from eyesign.core.monitor.states import Coverage
from eyesign.core.monitor.wanted import WantedCamera
from eyesign.core.monitor.worker import CameraWorker
from eyesign.core.monitor.writer import Writer
from eyesign.core.person import AlarmRules
from eyesign.core.records import Recording, Subject
from eyesign.core.settings import Camera, Settings
from eyesign.core.system import dates
from eyesign.core.system.clock import Clock
from eyesign.core.system.owners import this_process
from eyesign.core.types import QUESTIONS, EventKind, Frame, GapReason, Step, TrackedFace
from eyesign.core.video.freeze import FROZEN_S
from eyesign.core.video.sources import place_of

PLOTTED_S = 30
# However steadily steps come, a judged picture older than this says nothing of the present.
_OLDEST_S = 3.0
# Steps are this late at most, so the watchdog leaves the latest time for them to claim.
_LATENCY_S = 0.7
_CLOCK_CHANGE_S = 2.0
_RENAMING_S = 0.5
_LONGEST_RECORDING_S = 12 * 3600
_HOLES = (GapReason.CAMERA_LOST, GapReason.TOO_SLOW, GapReason.FEW_FRAMES)
# An alert is in the outbox before it is shown. It waits this long to be in the journal too.
_STORING_S = 0.2
# With neither a window nor a phone, nobody can acknowledge an alarm, so it ends by itself.
_LAPSE_S = 120.0


class CameraMonitor:
    """One running camera. Only the alarm loop calls its methods.

    Times in seconds are the worker's. The journal's count from where the present recording began.
    """

    def __init__(
        self,
        id: int,
        wanted: WantedCamera,
        counter: RuleCounter,
        writer: Writer,
        clock: Clock,
        publish: Publish,
        tell_rooms: Callable[[Camera, Alert], None],
    ) -> None:
        self.id, self.wanted, camera = id, wanted, wanted.camera
        self.worker = CameraWorker(camera.address, wanted.pipeline, camera.target, clock)
        self.alarm, self.fault = EpisodeAlarm(), GapAlarm()
        self.clips: ClipRecorder | None = None
        self.replayer = Replayer()
        self.reason: GapReason | None = GapReason.STARTING
        self.finished = False
        self.tracked: TrackedFace | None = None
        self.until_s = 0.0
        """All time before this is accounted for."""
        self.trace: deque[evidence.TraceRow] = deque(maxlen=PLOTTED_S * 30)
        self.recordings: tuple[LiveRecording, ...] = ()
        """The present one, after the one before if that was of the same person."""
        self._place, self._writer, self._clock = place_of(camera.address), writer, clock
        self._publish, self._tell_rooms = publish, tell_rooms
        self._coverage = Coverage()
        self._now, self._paused_until = clock.now(), 0.0
        self._silent: GapReason | None = GapReason.STARTING
        """What the watchdog has blamed since the last step."""
        self._last_reason: GapReason | None = None
        self._unnamed: list[str] = []
        """The ids of its recordings that name nobody yet."""
        self._retargeted = False
        self._fault_gap: EpisodeKey | None = None
        """The gap at which the present fault sounded."""
        self._begin_recording(counter)
        self.worker.on_frame = self._offer

    @property
    def camera(self) -> Camera:
        return self.wanted.camera

    @property
    def rules(self) -> AlarmRules:
        return self.wanted.pipeline.person.alarm_rules

    @property
    def recording(self) -> LiveRecording:
        return self.recordings[-1]

    def tick(
        self, now: float, interruption: GapReason | None, settings: Settings, latching: bool
    ) -> None:
        """Take in the worker's steps or account for their absence, and keep up the alarms.

        `interruption` is why the last tick was long ago, if it was.
        """
        self._now, worker = now, self.worker
        if not self.finished:
            worker.paused = now < self._paused_until
            self._keep_clips(settings.clips)
            finished = worker.finished
            for _ in range(worker.steps.qsize()):
                self._take(worker.steps.get_nowait(), interruption)
            if finished:
                self.stop()
        if not self.finished:
            self._account(now, interruption, settings)
            self._log_fault()
            if self._is_outdated():
                self._end_recording()
                self._begin_recording(self.recording.counter)
        if alert := self.recording.sounding:
            self.alarm.hold(now, self._clock.wall(), {alert.episode: alert.sign})
        if not latching and self.alarm.episodes and now - self.alarm.latest > _LAPSE_S:
            self.end_alarm()

    def _take(self, step: Step, interruption: GapReason | None) -> None:
        """Record one of the worker's steps, after a gap for any time that it skips."""
        if step.reason in _HOLES and (interruption or self._silent):
            # The watchdog has already named the cause of this hole.
            step = Step(step.time_s, interruption or self._silent or step.reason)
        else:
            self.tracked = step.tracked
        if step.time_s < self.until_s - self._step_s / 2:
            return
        self._fill(step.time_s, self._silent or self._last_reason or GapReason.STARTING)
        self._record(step)
        self._silent = self._silent if step.reason in (self._silent, *_HOLES) else None
        recording = self.recording
        if self.clips and (episode := recording.recorder.episode):
            self.clips.cover(recording.row.id, recording.origin_s, episode)

    def _fill(self, to_s: float, reason: GapReason) -> None:
        """Record the time up to `to_s` as a gap."""
        start_s, missed = self.until_s, int((to_s - self.until_s) / self._step_s + 0.5)
        for step in sorted({0, missed - 1}) if missed > 0 else []:
            self._record(Step(start_s + step * self._step_s, reason))

    def _record(self, step: Step) -> None:
        self.until_s, self._last_reason = step.time_s + self._step_s, step.reason
        self.trace.append(evidence.trace_row(step))
        logged = replace(step, time_s=max(0.0, step.time_s - self.recording.origin_s))
        for news in self.recording.add(logged, self.rules, self._clock.wall()):
            self._announce(news)
        self._coverage.add(self.until_s, self.recording.gap)

    def _announce(self, news: Alert) -> None:
        """Put an episode on the disk, then show it, and ring if it sounds."""
        if news.sounds:
            self._writer.put(places.raise_alarm, self._place, news.episode[0], news.start_s)
            self.replayer.begin(news.episode, self.until_s)
        what = "taught sign" if news.sign else "strong eye closure"
        subject = Subject(what, self.camera.title, news.moment)
        self._writer.promise(subject, recorder.save, self.recording.recorder.take())
        self._writer.catch_up(_STORING_S)
        self._publish(replace(news, camera_id=self.id, title=self.camera.title))
        episode = {news.episode: news.sign}
        if news.sounds and self.alarm.ring(self._now, news.moment, episode):
            self._tell_rooms(self.camera, news)

    def _account(self, now: float, interruption: GapReason | None, settings: Settings) -> None:
        """Log the time that brought no steps, read the state from the log, and raise any fault."""
        worker, coverage = self.worker, self._coverage
        if self._retargeted:
            self._retargeted, self._last_reason = False, None
            if coverage.reason in QUESTIONS:
                # The time that the question waited must not count as a start that is overdue.
                self.fault = GapAlarm()
            coverage.answered()
        was_failing = worker.problem is not None
        silent = worker.watch_over(now, interruption is not None)
        # A file that is played late loses nothing, so its own time does not pass meanwhile.
        origin = now - self.until_s if worker.is_file else worker.origin
        if not silent and now - origin - self.until_s > _OLDEST_S:
            silent = GapReason.TOO_SLOW
        if interruption is GapReason.TOO_SLOW and was_failing:
            # A camera that is known to be failing is the cause, stall or no stall.
            interruption = None
        if silent:
            silent = interruption or (GapReason.PAUSED if worker.paused else silent)
            self._silent, self.tracked = silent, None
            self._fill(now - origin - _LATENCY_S, silent)
        self.reason, since = coverage.reason, origin + coverage.since_s
        if silent and worker.is_file:
            self.reason, since = silent, now
        since -= FROZEN_S if self.reason is GapReason.FROZEN else 0
        graces = (settings.face_grace_s, settings.camera_grace_s)
        self.fault.see(self.reason, since, now, *graces, coverage.is_mending and not silent)

    def _log_fault(self) -> None:
        recorder, row = self.recording.recorder, self.recording.row
        if not self.fault.raised:
            self._fault_gap = None
        elif recorder.gap and not (self._fault_gap or self.fault.acknowledged):
            self._fault_gap = (row.id, row.started + recorder.gap.start_s)
            self.log()
            self._writer.put(places.raise_fault, self._fault_gap, recorder.covered_s)

    def snapshot(self, now: float) -> CameraSnapshot:
        worker, signs = self.worker, list(self.alarm.episodes.values())
        rule = rule_at(self.rules, moment := self._clock.wall())
        return CameraSnapshot(
            id=self.id,
            number=self.camera.number,
            name=self.camera.bed,
            person=self.camera.person,
            target=self.camera.target,
            reason=None if self.finished else self.reason,
            problem=worker.problem,
            alerted=self.alarm.raised_at,
            episodes=tuple(self.alarm.episodes),
            rule=rule,
            held=self.recording.counter.held(rule, moment),
            fault=self.fault.raised and not self.fault.acknowledged,
            pause_left_s=max(0.0, self._paused_until - now),
            threshold=self.wanted.pipeline.threshold,
            load=0.0 if self.finished else worker.load,
            finished=self.finished,
            named=bool(self.camera.chosen),
            delay_s=worker.delay_s,
            retry_in_s=None if (retry_at := worker.retry_at) is None else max(0.0, retry_at - now),
            failed=bool(worker.problem) if worker.is_file else not worker.has_delivered,
            sign=signs[-1] if signs and all(signs) else None,
        )

    def log(self) -> None:
        self._writer.put(recorder.save, self.recording.recorder.take())

    def change(self, wanted: WantedCamera, counter: RuleCounter) -> None:
        """Carry on with another name, person, target, lesson or rule, without reopening."""
        before, camera = self.wanted, wanted.camera
        afresh = wanted.scoring != before.scoring and not self.finished
        if camera.bed != before.camera.bed:
            # The present recording takes the name, and so do its notes. Earlier ones keep theirs.
            self.recording.recorder.rename(camera.bed)
            self.log()
            started = self.recording.row.started
            self._writer.put(notes.rename_bed, before.camera.bed, started, camera.bed)
            # Screens read the notes again when they see the new name.
            self._writer.catch_up(_RENAMING_S)
        if afresh:
            self._end_recording()
        self.wanted = wanted
        self._retargeted |= camera.target != before.camera.target
        if afresh:
            self.worker.restart(wanted.pipeline, camera.target)
            self._begin_recording(counter)
        # What was filmed before they were named is theirs, and goes when they are deleted.
        while camera.person and not camera.is_demo and self._unnamed:
            self._writer.put(recordings.assign_unnamed, self._unnamed.pop(), camera.person)

    def pause(self, seconds: float) -> None:
        self._paused_until = self._clock.now() + seconds

    def acknowledge(self, by: str, only: EventKind | None) -> None:
        waiting = EventKind.CLOSURE if self.alarm.episodes else EventKind.UNOBSERVED
        if only not in (None, waiting):
            return
        now, moment = self._clock.now(), self._clock.wall()
        if waiting is EventKind.UNOBSERVED:
            self.fault.acknowledge(now)
            if self._fault_gap:
                self._writer.put(places.answer_fault, self._fault_gap, moment, by)
        else:
            answer = Subject("answer", self.camera.title, moment)
            episodes = self.alarm.end(now)
            self._writer.promise(answer, places.answer_alarm, self._place, episodes, moment, by)

    def restore_alarm(self, latching: bool) -> None:
        """Ring for what an earlier run left unanswered, unless that would have lapsed by now."""
        if not (episodes := self.alarm.first_heard_of(self.wanted.unanswered)):
            return
        starts, moment = [start for _, start in episodes], self._clock.wall()
        if latching or moment - starts[-1] <= _LAPSE_S:
            self.alarm.restore(episodes, self._clock.now(), moment)
            about = {"name": self.camera.title, "time": dates.date_and_time(starts[0], True)}
            self._publish(Notice("{name}: the alarm of {time} was never answered.", about))
        elif not self.alarm.episodes:
            self.end_alarm()

    def end_alarm(self) -> None:
        """End it without an answer, so that its episodes stay unanswered for good."""
        self.alarm.end(self._clock.now())
        self._writer.put(places.end_alarm, self._place)

    def stop(self) -> None:
        if not self.finished:
            self.finished, self.fault = True, GapAlarm()
            self.worker.stop()
            self._end_recording(self.worker.problem if self.worker.is_file else None)
            if self.clips:
                self.clips.stop()

    def join(self, timeout_s: float) -> None:
        self.worker.join(timeout_s)
        if self.clips:
            self.clips.join(timeout_s)

    def _offer(self, frame: Frame) -> None:
        """Hand a frame to what holds the last seconds. The capture thread calls this."""
        self.replayer.offer(frame, self.tracked)
        if clips := self.clips:
            clips.offer(frame)

    def _keep_clips(self, wanted: bool) -> None:
        if wanted and not self.clips:
            self.clips = ClipRecorder()
        elif self.clips and not wanted:
            self.clips.stop()
            self.clips = None

    def _wall_at(self, time_s: float) -> float:
        return self._clock.wall() - self._clock.now() + self.worker.origin + time_s

    def _is_outdated(self) -> bool:
        """Return whether a new recording is due: the clock was set, or this one is very long."""
        recording = self.recording
        if self.worker.is_file or recording.recorder.episode:
            return False
        moved_s = abs(self._wall_at(recording.origin_s) - recording.row.started)
        return moved_s > _CLOCK_CHANGE_S or self.until_s - recording.origin_s > _LONGEST_RECORDING_S

    def _begin_recording(self, counter: RuleCounter) -> None:
        pipeline, is_file = self.wanted.pipeline, self.worker.is_file
        # A file's recording keeps the file's own times, so that review finds the right frames.
        origin_s = 0.0 if is_file else self.until_s
        self._step_s: float = 1 / pipeline.rate_hz
        row = Recording(
            id=uuid.uuid4().hex,
            name=self.camera.bed,
            person=pipeline.person.name,
            started=self._wall_at(origin_s),
            live=True,
            path=self.camera.address if is_file else None,
            model=pipeline.model,
            settings=pipeline.settings(self.camera.target),
            owner=this_process(),
        )
        new = LiveRecording(row, pipeline, origin_s, counter)
        if self.until_s > origin_s:
            for time_s in (0.0, self.until_s - self._step_s):
                new.recorder.add(Step(time_s, GapReason.NOT_ANALYSED))
        # Other threads may mark a moment in it as soon as they can see it.
        self._writer.put(recorder.save, new.recorder.take())
        theirs = [each for each in self.recordings[-1:] if each.row.person in (None, row.person)]
        self.recordings = (*theirs, new)
        if row.person is None:
            self._unnamed.append(row.id)

    def _end_recording(self, problem: str | None = None) -> None:
        for news in self.recording.finish(self.rules, problem):
            self._announce(news)
        self.log()
