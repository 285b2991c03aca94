"""Previews a lesson or a sensitivity, by running the person's own pipeline with it."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from eyesign.app.present.preview import Preview
from eyesign.core.config import GateKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.exports.rows import Progress
from eyesign.core.journal.database import Journal
from eyesign.core.lessons import Refusal
from eyesign.core.teaching import examples, excerpts, outcome
from eyesign.core.teaching.examples import Case, TeachingSet
from eyesign.core.teaching.excerpts import Reviews
from eyesign.core.teaching.replay import Replay, Runs, Tick
from eyesign.models import loading
from eyesign.models.detectors import teaching
from eyesign.models.detectors.lesson import Lesson

_QUICK_S = 60.0
# The first pass also tracks and encodes, and takes about this many times as long as a later one.
_FIRST_PASS = 5
# Of the confirmed episodes that ring now. Some may be lost: a few marks are mistaken, or faint.
_LEAST_KEPT = 0.75


class Previewer:
    """Runs one person's previews. The first follows the face, and later ones only score it.

    With `keep`, what was read of each verdict is stored with it.
    """

    def __init__(
        self, pipeline: Pipeline, reviews: Reviews, keep: bool, replay: Replay | None = None
    ) -> None:
        self._present, self._reviews, self._keep = pipeline, reviews, keep
        self._lesson = _lesson_of(pipeline)
        with Journal() as journal:
            self._planned = excerpts.plan(journal, reviews)
            self._planned += examples.to_read(journal, reviews, self._planned, pipeline)
        self._replay, self._busy = replay or Replay(), threading.Lock()
        self._runs: dict[object, Runs] = {}
        self._material: TeachingSet | None = None

    @property
    def length_s(self) -> float:
        """The length of the video that a preview runs."""
        return sum(excerpt.length_s for excerpt in self._planned)

    @property
    def is_quick(self) -> bool:
        """Whether a preview may start without being asked for."""
        return self.length_s <= _QUICK_S

    def go_on_from(self, earlier: "Previewer") -> None:
        """Reuse what an earlier one tracked, since a new verdict or lesson moves no face."""
        alike = [(s._present.config, s._present.model, s._planned) for s in (self, earlier)]
        if alike[0] == alike[1]:
            self._replay, self._busy = earlier._replay, earlier._busy

    def lesson(self, progress: Progress = lambda _: None) -> Preview:
        """Learn a lesson from the verdicts, and preview it."""
        with self._busy:
            material = self.material(tick := self._meter(progress))
            taught = {n: case.example for n, case in enumerate(material.cases) if case.example}
            proposal = teaching.teach(
                [*taught.values()], material.calm, self._lesson, self._present, material.unmarked
            )
            odd = {[*taught][n] for n in proposal.odd}
            cases = [replace(case, odd=n in odd) for n, case in enumerate(material.cases)]
            lesson = None if proposal.refusal else proposal.lesson
            present = _as_taught(self._present)
            changed = replace(present, lesson=lesson.to_json()) if lesson else None
            # A lesson replaces the one before it, so it answers for every alert that teaching adds.
            preview = self._compared(cases, present, changed, material.runs, tick)
        if changed and lesson and lesson.sign:
            scores = partial(lesson.scores, layout=changed.layout)
            with Journal() as journal:
                beyond = outcome.beyond(journal, self._reviews, self._planned, changed, scores)
            preview = replace(preview, beyond=beyond)
        refusal = proposal.refusal or _flaw(preview)
        return replace(preview, lesson=lesson, held_out=proposal.effect, refusal=refusal)

    def sensitivity(self, sensitivity: int, progress: Progress = lambda _: None) -> Preview:
        """Preview a sensitivity. Going back to the usual one is never refused."""
        person = self._present.person
        changed = replace(self._present, person=replace(person, sensitivity=sensitivity))
        with self._busy:
            material = self.material(tick := self._meter(progress))
            plain = self._run(self._present, tick)
            preview = self._compared(material.cases, self._present, changed, plain, tick)
        refusal = Refusal.WORSE if _is_worse(preview) else None
        keener = sensitivity > person.sensitivity
        if keener and teaching.alerts_in_sleep(material.calm, self._lesson, changed):
            refusal = Refusal.SLEEP
        return replace(preview, refusal=refusal if sensitivity else None)

    def material(self, tick: Tick = lambda _: None) -> TeachingSet:
        """Return what teaching learns from. The first call runs the video untaught."""
        if not self._material:
            untaught = replace(_as_taught(self._present), lesson=None)
            ungated = replace(untaught, config=replace(untaught.config, gate=GateKind.OFF))
            pair = (
                _sharing_networks(untaught, self._replay),
                _sharing_networks(ungated, self._replay),
            )
            given = (self._reviews, self._replay, self._planned, pair, tick, self._keep)
            with Journal() as journal:
                self._material = examples.gather(journal, *given)
            self._runs[_key(untaught)] = self._material.runs
        return self._material

    def _meter(self, progress: Progress) -> Tick:
        """Turn the seconds of video that are scored into the share of a preview that is done."""
        total = self.length_s * (1 + (0 if self._material else _FIRST_PASS + bool(self._lesson)))
        done = 0.0

        def tick(work: float) -> None:
            nonlocal done
            done += work * (1 if self._material else _FIRST_PASS)
            progress(min(1.0, done / total) if total else 1.0)

        return tick

    def _run(self, pipeline: Pipeline, tick: Tick) -> Runs:
        if (key := _key(pipeline)) not in self._runs:
            sharing = _sharing_networks(pipeline, self._replay)
            self._runs[key] = self._replay.run(self._planned, sharing, tick)
        return self._runs[key]

    def _compared(
        self, cases: list[Case], now: Pipeline, changed: Pipeline | None, plain: Runs, tick: Tick
    ) -> Preview:
        """Run the present pipeline and the changed one. An alert is new if `plain` lacks it."""
        then = changed or now
        before, after, lesson = self._run(now, tick), self._run(then, tick), _lesson_of(then)

        def tried(case: Case) -> Case:
            if (rings := outcome.alerts_on(case, before)) is not None:
                return replace(
                    case, before=rings, after=outcome.alerts_on(case, after), was_run=True
                )
            if not case.example:
                return case
            rings = teaching.alerts(case.example, self._lesson, self._present)
            return replace(case, before=rings, after=teaching.alerts(case.example, lesson, then))

        ran_on = [excerpt for excerpt, run in before.items() if run.reached]
        unmarked = outcome.on_unmarked(self._reviews, plain, before, after) if changed else None
        return Preview(ran_on, list(map(tried, cases)), unmarked=unmarked)


def sharing(replay: Replay, video: Path, pipeline: Pipeline) -> Pipeline:
    """Return a pipeline for analysing a video, which spares its preview doing the same again."""
    if pipeline.stale or not replay.has_room_for(video):
        return pipeline
    return replay.overhearing(video, _sharing_networks(_as_taught(pipeline), replay))


def _as_taught(pipeline: Pipeline) -> Pipeline:
    """Return a pipeline that tracks as one with a lesson does, to learn from what that will see."""
    return replace(pipeline, needs_blendshapes=True)


def _key(pipeline: Pipeline) -> object:
    return pipeline.threshold, pipeline.lesson, pipeline.needs_blendshapes


def _sharing_networks(pipeline: Pipeline, replay: Replay) -> Pipeline:
    """Give a pipeline the detector that its fields describe, which repeats no other's work."""
    given = (pipeline.config, pipeline.person.eyes, pipeline.lesson, replay.known)
    return replace(pipeline, make_detector=partial(loading.load_detector, *given))


def _lesson_of(pipeline: Pipeline) -> Lesson | None:
    stored = pipeline.lesson
    return Lesson.from_json(stored).judging(pipeline.person.eyes) if stored else None


def _is_worse(preview: Preview) -> bool:
    """Say whether the change makes more mistakes, leaving out verdicts that look mistaken."""
    trusted = replace(preview, cases=[each for each in preview.cases if not each.odd])
    return trusted.after.errors > trusted.before.errors


def _flaw(preview: Preview) -> Refusal | None:
    """Say why a lesson that was learned must not be used, now that it has been run."""
    # However many false verdicts outvote them, what the family confirmed goes on ringing.
    kept = [bool(each.after) for each in preview.trials if each.real and each.before]
    if sum(kept) < _LEAST_KEPT * len(kept):
        return Refusal.SILENCES
    if _is_worse(preview):
        return Refusal.WORSE
    after = preview.after
    useless = after.confirmed and not after.kept and after.errors >= preview.before.errors
    return Refusal.FINDS_NONE if useless else None
