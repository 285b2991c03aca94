"""Finds episodes, and saves what people say of them. Every screen's verdicts come through here."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Literal

from eyesign.app.services.storage import changing, with_journal
from eyesign.core.errors import RefusedError
from eyesign.core.journal import events, evidence, face_clips, recordings
from eyesign.core.journal.database import Journal, storable
from eyesign.core.monitor.snapshot import CameraSnapshot, Health
from eyesign.core.records import (
    Annotation,
    Episode,
    Recording,
    ReviewedEvent,
    Row,
    Verdict,
    new_annotation,
    standing,
)
from eyesign.core.stats.counting import PersonLog
from eyesign.core.system.intervals import Interval

_ADDED_S = 1.0
_SHORTEST_S = 0.05
# One press reaches each of a person's cameras within this time.
_ONE_ANSWER_S = 1.0

Edit = tuple[Annotation | None, Annotation]
"""An annotation as it was, if there was one, and as it is to be."""
Shown = Verdict | Literal[""] | None

jpeg = evidence.jpeg
continued = with_journal(events.continued)
eyes_of = with_journal(face_clips.eyes_of)


@with_journal
def of_recording(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return its episodes and gaps, with any other moments that a lesson held back, in order."""
    found = events.reviewed(journal, recording)
    said = {event.annotation.id for event in found if event.annotation}
    held = (e for e in events.quietened(journal, recording) if e.as_annotation().id not in said)
    return sorted([*found, *held], key=lambda event: event.start_s)


@with_journal
def unreviewed(
    journal: Journal, among: Iterable[Recording], most: int, skipped: Container[str]
) -> list[Row]:
    """Return the first episodes that have no verdict, passing over those with these ids."""
    rows = ((each, event) for each in among for event in events.reviewed(journal, each))
    left = ((r, e) for r, e in rows if not (e.reason or e.verdict or e.id in skipped))
    return list(islice(left, most))


def live_id(recording_id: str, began: float) -> str:
    """Name an episode as its alarm can, before the journal has it."""
    return f"{recording_id}-{round(began * 1000)}"


def id_of(recording: Recording, event: ReviewedEvent) -> str:
    """Return a row's `live_id`, which moving a detected episode's edges does not change."""
    start_s = event.start_s if event.detected_s is None else event.detected_s
    return live_id(recording.id, recording.started + start_s)


def ringing_ids(health: Health, camera: CameraSnapshot) -> list[str]:
    """Return the `live_id` of each episode that one answer to this camera would be to."""
    theirs = (each for each in health.cameras if each.id in health.answered_with(camera))
    return [live_id(*episode) for each in theirs for episode in each.episodes]


@with_journal
def find_live(journal: Journal, id: str) -> ReviewedEvent:
    """Return the row with this `live_id`. Those of analysed videos are never found."""
    return _live_row(journal, id)[1]


@with_journal
def alarm_verdict(journal: Journal, ids: Sequence[str]) -> Verdict | None:
    """Return what has been said of the alarm that these live episodes belong to."""
    return _alarm(journal, ids).verdict


class Editor:
    """Saves each change at once and whole, and can take them back in turn.

    Each method returns the second of its recording at which the changed row now starts.
    """

    def __init__(self) -> None:
        self.history: list[list[Edit]] = []

    def judge(self, event: ReviewedEvent, verdict: Verdict | None, was: Shown = None) -> float:
        """Give a verdict to this row's episode, in every recording that holds it.

        `was` is the verdict that the screen showed, or empty for none. If it is given, refuse to
        overwrite one that somebody has given since.
        """
        return self._save(lambda journal: _judged(journal, _rows(journal, event), verdict, was))

    def judge_all(self, chosen: list[ReviewedEvent], verdict: Verdict) -> float:
        """Give one verdict to several episodes as one change, unless one has been judged since."""

        def edits(journal: Journal) -> list[Edit]:
            for shown in chosen:
                _judged(journal, [shown], verdict, shown.verdict or "")
            rows = {row.id: row for event in chosen for row in _rows(journal, event)}
            return _judged(journal, rows.values(), verdict, None)

        return self._save(edits)

    def judge_alarm(
        self, ids: Sequence[str], verdict: Verdict | None, was: Verdict | None
    ) -> float:
        """Give one verdict to all the episodes of the alarm that these belong to, on every camera.

        `was` is the verdict that the screen showed. Refuse if somebody has given another since.
        """

        def edits(journal: Journal) -> list[Edit]:
            return _judged(journal, (e for _, e in _alarm(journal, ids).rows), verdict, was or "")

        return self._save(edits)

    def judge_undetected(self, recording_id: str, span: Interval, real: bool) -> float:
        """Say whether a moment that did not alert was the sign. Only a yes makes an episode."""

        def edits(journal: Journal) -> list[Edit]:
            # Another search, or a phone, may have spoken of it meanwhile.
            said = events.annotations_over(journal, recording_id, span)
            before = next((each for each in said if each.is_denial != real), None)
            after = before or replace(new_annotation(recording_id, *span), added=real, asked=True)
            return [(before, replace(after, verdict=Verdict.REAL if real else Verdict.FALSE))]

        return self._save(edits)

    def note(self, event: ReviewedEvent, text: str) -> float:
        return self._save(lambda journal: [_edit(journal, event, note=storable(text))])

    def add(self, recording: Recording, time_s: float) -> float:
        """Add an episode that the detector missed."""
        start_s = max(0.0, min(time_s, recording.duration_s - _ADDED_S))
        new = new_annotation(recording.id, start_s, min(start_s + _ADDED_S, recording.duration_s))
        return self._save(lambda _: [(None, replace(new, verdict=Verdict.REAL, added=True))])

    def move(self, event: ReviewedEvent, start_s: float | None, end_s: float | None) -> float:
        """Move the edges that are given. The anchor stays on the detector's episode, if any."""
        start_s = event.start_s if start_s is None else start_s
        end_s = event.end_s if end_s is None else end_s
        if end_s - start_s < _SHORTEST_S:
            raise RefusedError("An episode must end after it starts.")
        edges = {"start_s": start_s, "end_s": end_s}
        if event.detected_s is None:
            edges |= {"anchor_start_s": start_s, "anchor_end_s": end_s}
        return self._save(lambda journal: [_edit(journal, event, **edges)])

    def undo(self) -> float:
        """Take back the latest change. If somebody has changed it since, only forget it."""
        with changing() as journal:
            if untouched := all(_is_stored(journal, after) for _, after in self.history[-1]):
                for edit in self.history[-1]:
                    events.take_back(journal, *edit)
        before, after = self.history.pop()[0]
        if not untouched:
            raise RefusedError("This episode has been changed since, so nothing was undone.")
        return before.start_s if before else after.anchor_start_s

    def _save(self, make: Callable[[Journal], list[Edit]]) -> float:
        with changing() as journal:
            edits = make(journal)
            for _, after in edits:
                if not recordings.get(journal, after.recording_id):
                    raise RefusedError("That recording has been deleted.")
                events.save_annotation(journal, after)
        self.history.append(edits)
        return edits[0][1].start_s


def _edit(journal: Journal, event: ReviewedEvent, **changes: Any) -> Edit:
    before = events.annotation_now(journal, event)
    return before, replace(before or event.as_annotation(), **changes)


def _judged(
    journal: Journal, rows: Iterable[ReviewedEvent], verdict: Verdict | None, was: Shown
) -> list[Edit]:
    """Return the edits that give these rows a verdict, or refuse if `was` no longer stands."""
    edits = [_edit(journal, row, verdict=verdict) for row in rows]
    stands = standing(before.verdict if before else None for before, _ in edits)
    if was is not None and stands not in (was or None, verdict):
        raise RefusedError("Somebody has judged this alarm since, so nothing was changed.")
    return edits


def _live_row(journal: Journal, id: str) -> Row:
    recording = recordings.get(journal, id.rpartition("-")[0])
    if recording and recording.live:
        for event in events.reviewed(journal, recording) + events.quietened(journal, recording):
            if not event.reason and id_of(recording, event) == id:
                return recording, event
    raise RefusedError("This episode is not in the journal.")


def _alarm(journal: Journal, ids: Sequence[str]) -> Episode:
    """Join these live episodes with all that were answered by the same press."""
    given = [_live_row(journal, id) for id in ids]
    answers = [event.acknowledged for _, event in given if event.acknowledged]
    times = [recording.started + event.start_s for recording, event in given] + answers

    def belongs(row: Row) -> bool:
        moment = row[1].acknowledged or 0
        return id_of(*row) in ids or any(abs(moment - each) < _ONE_ANSWER_S for each in answers)

    log = PersonLog.read(journal, given[0][0].who, [(min(times), max(times))])
    rows = [row for each in log.episodes if any(map(belongs, each.rows)) for row in each.rows]
    return Episode(min(times), max(times), rows or given)


def _rows(journal: Journal, event: ReviewedEvent) -> list[ReviewedEvent]:
    """Return this row, and then the others of its episode."""
    if recording := recordings.get(journal, event.recording_id):
        near = (recording.started + event.start_s, recording.started + event.end_s)
        for episode in PersonLog.read(journal, recording.who, [near]).episodes:
            others = [row for _, row in episode.rows if not _is_same(row, event)]
            if len(others) < len(episode.rows):
                return [event, *others]
    return [event]


def _is_same(row: ReviewedEvent, earlier: ReviewedEvent) -> bool:
    """Return whether these are two readings of one row."""
    if row.annotation and earlier.annotation:
        return row.annotation.id == earlier.annotation.id
    detected = row.detected_s is not None and row.detected_s == earlier.detected_s
    return detected and row.recording_id == earlier.recording_id


def _is_stored(journal: Journal, said: Annotation) -> bool:
    return said in events.annotations_over(journal, said.recording_id, said.anchor)
