"""Teaches one person or sets their sensitivity, after a preview, and renews stale lessons."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from eyesign.app.present.preview import Preview
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.services.previewer import Previewer
from eyesign.app.services.storage import changing
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError
from eyesign.core.exports.rows import Progress
from eyesign.core.journal import job_queue, people, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.lessons import Stale
from eyesign.core.records import Recording
from eyesign.core.requests import Job
from eyesign.core.teaching import excerpts
from eyesign.core.teaching.excerpts import Reviews
from eyesign.core.teaching.replay import Replay
from eyesign.core.types import TaughtSign
from eyesign.models import loading
from eyesign.models.detectors.lesson import Lesson

if TYPE_CHECKING:
    from eyesign.core.monitor.service import MonitorService

MAX_SIGN_NAME = 40
# While a camera is watched, a preview rests for as long as it has worked. If the camera's own
# pipeline is busier than this, it rests this many times as long.
_BUSY, _BUSY_REST = 0.7, 9.0


class TeachingService:
    """Previews and applies one person's lesson and sensitivity.

    Making one reads only the journal, but its previews read video and may take minutes. `reviews`
    stand in for the journal's verdicts. Without `keep`, a preview writes nothing. `replay` may
    have tracked some videos.
    """

    def __init__(
        self,
        config: PipelineConfig,
        name: str,
        reviews: Reviews | None = None,
        keep: bool = True,
        replay: Replay | None = None,
    ) -> None:
        self._running = running = pipeline_for(config, name)
        self.name, self.person, self.stale = (
            running.person.name or name,
            running.person,
            running.stale,
        )
        with Journal() as journal:
            reviews = excerpts.reviews_of(journal, self.name) if reviews is None else reviews
            lessons = people.lessons_of(journal, self.name)
            queued = {job.path for job in job_queue.waiting(journal)}
        self.lesson, self.can_go_back = _readable(running.lesson), running.model in lessons
        # Another detector's lesson is not in use, but its sign keeps its name.
        unused = self.stale is Stale.UNUSED
        named = _readable([*filter(None, lessons.values())][-1]) if unused else self.lesson
        self.sign = named.sign.called if named and named.sign else None

        # A stale or damaged lesson is learned again from nothing, on the current detector.
        afresh = self.stale or (running.lesson and not self.lesson)
        self._learner = loading.load_pipeline(config, self.person) if afresh else running
        self.previewer = Previewer(self._learner, reviews, keep and not self.stale, replay)
        self.tuner = (
            Previewer(running, reviews, False) if afresh and self.lesson else self.previewer
        )
        """Previews a sensitivity, with the lesson that is in use."""

        said = [event for each in reviews.values() for event in each if event.verdict]
        self.has_verdicts = any(map(excerpts.is_decided, said))
        videos = {(recording.id, recording.path) for recording in reviews if not recording.live}
        profile = (self.name, self.person.eyes, self.person.sensitivity, running.model)
        marks = [event.annotation for event in said]
        self.basis: object = (profile, running.lesson, self.can_go_back, marks, videos)
        """While this stays the same, so do its previews."""
        files = [r for r in reviews if not r.live and r.has_file and r.file not in queued]
        self.outdated = [each for each in files if not running.made(each.model, each.settings)]
        """Their videos that were analysed with another lesson, profile or model."""

    def set_sensitivity(self, sensitivity: int) -> None:
        with changing() as journal:
            self._check_unchanged(journal)
            people.save(journal, replace(self.person, sensitivity=sensitivity))

    def is_new(self, preview: Preview, sign: str | None = None) -> bool:
        return self._stored(preview, sign) != self._running.lesson

    def teach(self, preview: Preview, sign: str | None = None) -> None:
        """Apply a lesson, and call its sign by this name or else by the one that it has.

        The lesson in use is not stored twice, so that one step goes back. In place of a stale one,
        a refused lesson leaves nothing taught.
        """
        assert self.stale or not preview.refusal
        with changing() as journal:
            self._check_unchanged(journal)
            if (lesson := self._stored(preview, sign)) != self._running.lesson:
                people.add_lesson(journal, self.name, self._learner.model, lesson)

    def go_back(self) -> None:
        with changing() as journal:
            people.drop_lesson(journal, self.name, self._running.model)

    def _stored(self, preview: Preview, sign: str | None) -> str:
        """Return the lesson as it would be stored. A sign keeps its day while it keeps its name."""
        if preview.refusal or not preview.lesson:
            return ""
        called = self.sign or TaughtSign("", date.today())
        name = called.name if sign is None else storable(" ".join(sign.split()))[:MAX_SIGN_NAME]
        day = called.taught if called.name in ("", name) else date.today()
        return preview.lesson.called(TaughtSign(name, day)).to_json()

    def _check_unchanged(self, journal: Journal) -> None:
        now, then = people.find(journal, self.name), self.person
        lesson = people.lessons_of(journal, self.name).get(self._running.model) or None
        same = now and (now.eyes, now.sensitivity) == (then.eyes, then.sensitivity)
        if not same or lesson != self._running.lesson:
            raise EyesignError(
                "This person's profile was changed elsewhere during the preview. Try it again."
            )


def _readable(stored: str | None) -> Lesson | None:
    """Read a lesson. One that is damaged counts as none, so that teaching can replace it."""
    with suppress(EyesignError):
        return Lesson.from_json(stored) if stored else None
    return None


def analyse_again(videos: Iterable[Recording]) -> None:
    """Queue these videos to be analysed afresh, the newest first. Their verdicts are kept."""
    with changing() as journal:
        for each in sorted(videos, key=lambda each: -each.started):
            if (now := recordings.get(journal, each.id)) and now.path:
                recordings.outdate(journal, now.id)
                job_queue.add(journal, Job(now.file, now.person, fps=now.fps))


def rest_share(monitor: "MonitorService") -> float:
    """Return the seconds for which a preview rests, for each second that it works."""
    loads = [camera.load for camera in monitor.health().cameras if not camera.finished]
    return 0.0 if not loads else _BUSY_REST if max(loads) > _BUSY else 1.0


def stale_lessons(config: PipelineConfig) -> list[tuple[str, Stale, bool]]:
    """Return whose lesson is stale, why, and whether to `relearn` it without being asked."""
    with Journal() as journal:
        taught = people.taught(journal)
    return [
        (name, why, taught[name]) for name in taught if (why := pipeline_for(config, name).stale)
    ]


def relearn(config: PipelineConfig, name: str, progress: Progress = lambda _: None) -> bool:
    """Learn a stale lesson again, which may take minutes, and return whether it was replaced.

    Nobody sees the preview, so every verdict must have been tried and every real episode must ring.
    Otherwise it is left to the caregiver.
    """
    service = TeachingService(config, name)
    preview = service.previewer.lesson(progress)
    sound = all(each.example and (each.after or not each.real) for each in preview.cases)
    if sound and not preview.refusal and (preview.has_sign or not service.sign):
        service.teach(preview)
        return True
    with changing() as journal:
        people.leave_lessons(journal, name)
    return False
