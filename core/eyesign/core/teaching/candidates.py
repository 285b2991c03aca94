"""Goes through one person's recordings for the moments that may be like some examples."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from eyesign.core.detection import peaks
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.journal import events, evidence, face_clips, looks, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.face_clips import QuietClip
from eyesign.core.journal.looks import Looks
from eyesign.core.records import Recording, ReviewedEvent, Verdict
from eyesign.core.system.intervals import Interval, overlaps
from eyesign.core.teaching import excerpts, replay
from eyesign.core.teaching.examples import comparable
from eyesign.core.teaching.excerpts import said_of
from eyesign.core.types import FeatureLayout, Floats

LATEST_HOURS = 100
"""Of video. The older is not searched."""
_ALIKE_KEPT, _DOUBTED_KEPT, _DENIED_KEPT = 1500, 200, 300
_LEAST_LIKENESS, LEAST_DOUBT = 0.2, 0.3
# The usual look follows the night: it is the median of about a minute.
_USUAL_LOOKS = 240
_LONGEST_S = 6.0
# Scoring face clips for a new model is slow, so each search does only so much of it.
_RENEWED = 60


@dataclass(frozen=True, eq=False)
class Candidate:
    """A moment that may be the sign, in its recording's seconds."""

    recording: Recording
    start_s: float
    end_s: float
    look: Floats
    unusual: float
    """The distance of that look from the face's usual one at the time."""
    doubt: float
    """The detector's, 0-1."""
    episode: ReviewedEvent | None = None
    """The one that was detected there."""

    @property
    def interval(self) -> Interval:
        return self.start_s, self.end_s


@dataclass
class Found:
    """The candidates, and how much could not be searched."""

    candidates: list[Candidate] = field(default_factory=list)
    denied: list[Floats] = field(default_factory=list)
    """Looks that were said not to be the sign."""
    outdated: list[Recording] = field(default_factory=list)
    """Files that this model has not indexed."""
    gone: int = 0
    """Files that are no longer where they were analysed."""
    unkept: int = 0
    """Spells of live watching of which nothing was kept."""
    waiting: int = 0
    """Face clips that this model has not looked at yet."""
    older: int = 0
    """Files beyond `LATEST_HOURS`."""


def _likeness(looks: Floats, unlike: Floats, examples: Floats, layout: FeatureLayout) -> Floats:
    """Score 1 on an example, and 0.5 midway to what is not the sign, `unlike` away."""
    return np.asarray(unlike / (unlike + layout.distances(looks, examples).min(1) + 1e-6))


def ranked(
    every: list[Candidate], examples: Floats, layout: FeatureLayout, denied: Sequence[Floats] = ()
) -> dict[Candidate, float]:
    """Return each one's likeness, the highest first. `denied` looks are not the sign."""
    seen, unlike = np.array([c.look for c in every]), np.array([c.unusual for c in every])
    if denied:
        unlike = np.minimum(unlike, layout.distances(seen, np.array(denied)).min(1))
    alike = _likeness(seen, unlike, examples, layout)
    return {every[n]: float(alike[n]) for n in np.argsort(-alike, kind="stable")}


def gather(journal: Journal, pipeline: Pipeline, examples: Floats) -> Found:
    """Find candidates with no verdict, holding one recording's features at a time."""
    found, indexed = Found(), looks.indexed(journal)
    renewals, searched_s = iter(range(_RENEWED)), 0.0
    for recording in reversed(recordings.everything(journal)):
        if recording.person != pipeline.person.name:
            continue
        if not recording.path:
            new = _of_camera(journal, recording, pipeline, found, renewals)
        elif searched_s >= LATEST_HOURS * 3600:
            found.older += 1
            continue
        elif not recording.has_file:
            found.gone += 1
            continue
        elif recording.id in indexed and comparable(recording, pipeline):
            searched_s += recording.covered_s
            new = _of_file(journal, recording, pipeline, examples, found)
        else:
            found.outdated += [recording] * _could_be_indexed(journal, recording)
            continue
        found.candidates = _best([*found.candidates, *new], examples, pipeline.layout)
    del found.denied[_DENIED_KEPT:]
    return found


def look_of(journal: Journal, pipeline: Pipeline, event: ReviewedEvent) -> Floats | None:
    """Return an episode's typical look, or None if nothing is left of it to see."""
    if not (recording := recordings.get(journal, event.recording_id)):
        return None
    start_s, end_s = event.start_s, min(event.end_s, event.start_s + _LONGEST_S)

    def typical(seen: Looks) -> Floats | None:
        slack_s = 0 if len(seen.between(start_s, end_s)) else looks.EVERY_S / 2
        during = seen.between(start_s - slack_s, end_s + slack_s)
        return np.asarray(np.median(during.looks, axis=0)) if len(during) else None

    stored = comparable(recording, pipeline)
    look = typical(looks.of(journal, recording.id, start_s - 1, end_s + 1)) if stored else None
    if look is None and (excerpt := excerpts.around(journal, recording, event)):
        samples = replay.tracked(replace(excerpt, end_s=end_s, warm_up_s=0), pipeline)
        look = typical(Looks.of_steps(pipeline.score(samples)))
    packed = evidence.of_episode(journal, recording.id, event.detected_s)[2]
    if look is None and stored and packed:
        return np.asarray(np.median(pipeline.layout.looks(evidence.unpack(packed)[0]), axis=0))
    return look


def _could_be_indexed(journal: Journal, recording: Recording) -> bool:
    """Return whether another analysis would index it, which takes a face in view."""
    unseen_s = events.unobserved_s(journal, recording)
    return not (recording.live or recording.owner) and recording.covered_s - unseen_s > 1


def _of_file(
    journal: Journal, recording: Recording, pipeline: Pipeline, examples: Floats, found: Found
) -> list[Candidate]:
    seen, layout = looks.of(journal, recording.id), pipeline.layout
    minutes = np.array_split(seen.looks, max(1, len(seen) // _USUAL_LOOKS))
    unusual = np.concatenate([peaks.departures(each, each, layout) for each in minutes])
    said = said_of(journal, recording)
    for event in (e for e in said if e.verdict is Verdict.FALSE):
        if len(during := seen.between(event.start_s, event.end_s)):
            found.denied.append(np.median(during.looks, axis=0))
    alike = _likeness(seen.looks, unusual, examples, layout)
    doubts = peaks.doubt(seen.scores, recording.threshold)
    like, doubted = (
        islice(peaks.peaks(seen.times, measure, strength, floor), most)
        for measure, strength, floor, most in (
            # A wink may be caught by one look only. One doubtful look is a blink.
            (alike, alike, _LEAST_LIKENESS, _ALIKE_KEPT),
            (doubts, peaks.held(seen.times, doubts, 2), LEAST_DOUBT, _DOUBTED_KEPT),
        )
    )
    taken, new = np.zeros(len(seen), bool), []
    # Where two overlap, doubt gives way only to what is more like the examples than not.
    for peak in sorted(
        chain(like, (replace(each, strength=0.5) for each in doubted)), key=lambda p: -p.strength
    ):
        span = slice(*np.searchsorted(seen.times, (peak.start_s, peak.end_s)))
        if not taken[span].any():
            taken[span] = True
            look, apart = seen.looks[peak.looks.start], float(unusual[peak.looks.start])
            end_s, unsure = min(peak.end_s, recording.duration_s), float(doubts[peak.looks].min())
            new.append(Candidate(recording, peak.start_s, end_s, look.copy(), apart, unsure))
    return list(_unanswered(new, said))


def _of_camera(
    journal: Journal,
    recording: Recording,
    pipeline: Pipeline,
    found: Found,
    renewals: Iterator[int],
) -> list[Candidate]:
    stored, new = face_clips.of_recording(journal, recording.id), []
    found.unkept += not stored
    source = face_clips.source_of(pipeline.model, pipeline.person.eyes)
    for each in stored:
        if each.source != source and next(renewals, None) is None:
            found.waiting += 1
        elif now := each if each.source == source else _renewed(journal, each, pipeline, source):
            unsure = float(peaks.doubt(np.array([now.score], np.float32), recording.threshold)[0])
            new.append(Candidate(recording, now.start_s, now.end_s, now.look, now.unusual, unsure))
    said = said_of(journal, recording) if new else []
    wrong = [event.interval for event in said if event.verdict is Verdict.FALSE]
    found.denied += [
        each.look for each in new if any(overlaps(each.interval, span) for span in wrong)
    ]
    return list(_unanswered(new, said))


def _renewed(
    journal: Journal, moment: QuietClip, pipeline: Pipeline, source: str
) -> QuietClip | None:
    clip = face_clips.get(journal, moment.id)
    seen = Looks.of_steps(pipeline.score(replay.samples_of(clip, pipeline) if clip else []))
    before, during = seen.between(0, moment.start_s), seen.between(moment.start_s, moment.end_s)
    if not (len(before) and len(during)):
        return None
    look = np.median(during.looks, axis=0)
    unusual = float(peaks.departures(look[None], before.looks, pipeline.layout)[0])
    score = float(np.median(during.scores))
    face_clips.renew(
        journal, new := replace(moment, source=source, look=look, unusual=unusual, score=score)
    )
    return new


def _unanswered(candidates: Iterable[Candidate], said: list[ReviewedEvent]) -> Iterator[Candidate]:
    """Leave out those with a verdict. One on a detected episode stands for it, once."""
    starts, ends = np.array([(event.start_s, event.end_s) for event in said]).reshape(-1, 2).T
    asked = set[int]()
    for each in candidates:
        under = np.flatnonzero((starts < each.end_s) & (each.start_s < ends)).tolist()
        if not under:
            yield each
        elif not any(said[n].verdict or n in asked for n in under):
            asked.add(under[0])
            event = said[under[0]]
            yield replace(each, start_s=event.start_s, end_s=event.end_s, episode=event)


def _best(every: list[Candidate], examples: Floats, layout: FeatureLayout) -> list[Candidate]:
    if len(every) <= 2 * (_ALIKE_KEPT + _DOUBTED_KEPT):
        return every
    like = islice(ranked(every, examples, layout), _ALIKE_KEPT)
    return list(dict.fromkeys([*like, *heapq.nlargest(_DOUBTED_KEPT, every, lambda c: c.doubt)]))
