"""A recording's events as the detector found them, and with people's annotations laid over."""

import sqlite3
from dataclasses import replace
from datetime import date
from operator import attrgetter

from eyesign.core.detection.alarm_rules import Sighting
from eyesign.core.detection.episodes import MERGE_S
from eyesign.core.journal import recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Annotation, Recording, ReviewedEvent, Verdict
from eyesign.core.system.intervals import Interval, overlaps
from eyesign.core.types import Event, GapReason, TaughtSign

# Analysis ends within a step or two of the length in a file's header.
_UNFINISHED_S = 0.5
_SELECT = (
    "SELECT start_s, end_s, peak_score, reason, acknowledged, acknowledged_by, held_back, "
    "sounded_s, on_duty, sign, sign_taught FROM events"
)
_PLAIN_GAP = "kind = 'unobserved' AND sounded_s IS NULL AND acknowledged IS NULL"
REASONS: dict[str | None, GapReason | None] = {r and r.value: r for r in [None, *GapReason]}
# The finder closes an episode once MERGE_S have passed, so a gap that begins sooner cut it short,
# as did the end of its recording.
_SIGHTINGS = f"""
    SELECT id, started + start_s, started + end_s,
        covered_s < end_s + {MERGE_S} + 0.001 OR coalesce((
            SELECT gap.end_s FROM events AS gap
            WHERE gap.recording = id AND gap.kind = 'unobserved'
                AND gap.start_s < episode.end_s + {MERGE_S} - 0.001
            ORDER BY gap.start_s DESC LIMIT 1), 0) > end_s + 0.001,
        NOT held_back
    FROM recordings CROSS JOIN events AS episode ON recording = id AND kind = 'closure'
    WHERE person = ?1 AND started + covered_s >= ?2 AND started + start_s BETWEEN ?2 AND ?3
        AND (live OR NOT ?4)
    ORDER BY 2
"""
_DISPROVE = """
    UPDATE lessons SET lesson = json_set(lesson, '$.disproved', json('true')), unasked = 1
    WHERE json_valid(lesson) AND person = (SELECT person FROM recordings WHERE id = ?1)
        AND EXISTS (SELECT 1 FROM events
            WHERE recording = ?1 AND kind = 'quietened' AND end_s > ?2 AND start_s < ?3)
        AND NOT EXISTS (SELECT 1 FROM marks WHERE id = ?4 AND verdict = 'real')
"""


def save(journal: Journal, recording_id: str, event: Event) -> None:
    sign = event.sign
    journal.run(
        "INSERT INTO events (recording, kind, start_s, end_s, peak_score, reason, sign, "
        "sign_taught) VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET (end_s, peak_score, sign, sign_taught) = (?4, ?5, ?7, ?8)",
        *(recording_id, event.kind, *event.interval, event.peak_score, event.reason),
        *(sign and sign.name, sign and sign.taught and sign.taught.isoformat()),
    )


def hold_back(journal: Journal, recording_id: str, start_s: float, until_s: float | None) -> None:
    """Record that an alarm rule kept this episode from sounding until then, or altogether."""
    episode = "recording = ? AND kind = 'closure' AND start_s = ?"
    query = f"UPDATE events SET held_back = ?, sounded_s = ? WHERE {episode}"
    journal.run(query, until_s is None, until_s, recording_id, start_s)


def detected(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return the detector's own events, in order. What it has not reached is unobserved."""
    return _with_plain_gaps(journal, recording, _notable(journal, recording))


def plain_gaps(journal: Journal, recording: Recording) -> list[sqlite3.Row]:
    """Return the start, end and reason of each gap that raised no alarm, in order.

    Nine events in ten are such, and they are read much faster without the columns of the rest.
    """
    query = f"SELECT start_s, end_s, reason FROM events WHERE recording = ? AND {_PLAIN_GAP}"
    return journal.run(f"{query} ORDER BY start_s", recording.id)


def _with_plain_gaps(
    journal: Journal, recording: Recording, others: list[ReviewedEvent]
) -> list[ReviewedEvent]:
    gaps = [
        ReviewedEvent(a, b, None, REASONS[why], recording_id=recording.id, detected_s=a)
        for a, b, why in plain_gaps(journal, recording)
    ]
    return sorted(others + gaps, key=attrgetter("start_s"))


def _notable(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return the detector's events other than `plain_gaps`."""
    found = _read(journal, recording, f"kind != 'quietened' AND NOT ({_PLAIN_GAP})")
    if _unfinished_s(recording):
        rest = (recording.covered_s, recording.length_s, None, GapReason.NOT_ANALYSED)
        found.append(ReviewedEvent(*rest, recording_id=recording.id))
    return found


def quietened(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return what a lesson held back, in order. A real or false verdict makes one an episode."""
    found = _read(journal, recording, "kind = 'quietened'")
    said = _annotations(journal, recording.id) if found else []
    for event in found:
        event.quietened = True
        event.annotation = next((a for a in said if overlaps(a.anchor, event.interval)), None)
    return found


def sign_of(name: str | None, day: str | None) -> TaughtSign | None:
    """Read the columns `sign` and `sign_taught`."""
    return None if name is None else TaughtSign(name, date.fromisoformat(day) if day else None)


def _read(journal: Journal, recording: Recording, where: str) -> list[ReviewedEvent]:
    rows = journal.run(f"{_SELECT} WHERE recording = ? AND {where} ORDER BY start_s", recording.id)
    return [
        ReviewedEvent(
            start_s,
            end_s,
            peak,
            REASONS[why],
            sign_of(sign, day),
            recording_id=recording.id,
            acknowledged=seen,
            acknowledged_by=by,
            on_duty=on_duty,
            held_back=bool(held_back),
            sounded_s=sounded_s,
            detected_s=start_s,
        )
        for start_s, end_s, peak, why, seen, by, held_back, sounded_s, on_duty, sign, day in rows
    ]


def unobserved_s(journal: Journal, recording: Recording) -> float:
    gaps = "recording = ? AND kind = 'unobserved'"
    [(total_s,)] = journal.run(
        f"SELECT total(end_s - start_s) FROM events WHERE {gaps}", recording.id
    )
    return float(total_s + _unfinished_s(recording))


def _unfinished_s(recording: Recording) -> float:
    rest_s = recording.length_s - recording.covered_s
    return rest_s if recording.owner and rest_s > _UNFINISHED_S else 0


def reviewed(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return the events with people's verdicts, moved edges and added episodes, in order.

    A squeeze across a recorder's cut is given once and whole, by the file in which it starts.
    """
    return _with_plain_gaps(journal, recording, without_plain_gaps(journal, recording))


def without_plain_gaps(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return what `reviewed` does, less what `plain_gaps` does."""
    events = _annotated(journal, recording)
    if recording.live:
        return events
    if begins_mid_episode(journal, recording):
        events = [event for event in events if event.reason or event.detected_s != 0]
    query = "SELECT start_s FROM events WHERE recording = ? AND kind = 'closure' AND end_s >= ?"
    last = [] if recording.owner else journal.run(query, recording.id, recording.covered_s)
    return [
        _whole(journal, recording, event)
        if last and not event.reason and event.detected_s == last[0]["start_s"]
        else event
        for event in events
    ]


def in_video(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return what is to be seen in this one video, with its own part of a squeeze across a cut."""
    found = filter(None, [continued(journal, recording), *reviewed(journal, recording)])
    return [replace(event, end_s=min(event.end_s, recording.duration_s)) for event in found]


def sightings(
    journal: Journal, person: str | None, start: float, end: float, only_live: bool = False
) -> list[Sighting]:
    """Return a person's episodes in order, as an alarm rule takes them: without annotations."""
    rows = journal.run(_SIGHTINGS, person, start, end, only_live)
    return [Sighting(id, a, b, bool(cut), bool(sounded)) for id, a, b, cut, sounded in rows]


def denied(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return the moments that somebody said were not the sign. They teach, but are no episodes."""
    said = [a for a in _annotations(journal, recording.id) if a.is_denial]
    episodes = [e for e in _annotated(journal, recording) if not e.reason] if said else []
    return [
        ReviewedEvent(a.start_s, a.end_s, recording_id=recording.id, annotation=a)
        for a in sorted(said, key=lambda a: a.start_s)
        if not any(overlaps(e.interval, (a.start_s, a.end_s)) for e in episodes)
    ]


def begins_mid_episode(journal: Journal, recording: Recording) -> bool:
    return bool(recording.follows and _joint(journal, "later = ?", recording.id))


def continued(journal: Journal, recording: Recording) -> ReviewedEvent | None:
    """Return this file's part of an episode that began in an earlier one, in its own seconds."""
    id, start_s, ago_s = recording.id, 0.0, 0.0
    while start_s == 0 and (joint := _joint(journal, "later = ?", id)):
        id, start_s, ago_s = joint["earlier"], joint["start_s"], ago_s + joint["cut_s"]
    first = recordings.get(journal, id) if ago_s else None
    for event in reviewed(journal, first) if first else []:
        if not event.reason and event.detected_s == start_s and event.end_s > ago_s:
            return replace(event, start_s=0.0, end_s=event.end_s - ago_s)
    return None


def _joint(journal: Journal, where: str, recording_id: str) -> sqlite3.Row | None:
    rows = journal.run(f"SELECT * FROM {recordings.JOINTS} WHERE {where}", recording_id)
    return rows[0] if rows else None


def _whole(journal: Journal, recording: Recording, event: ReviewedEvent) -> ReviewedEvent:
    """Extend the episode at a file's end through the later files, unless its end was moved."""
    end_s, peak, said = recording.covered_s, event.peak_score or 0, event.annotation
    if not (joint := _joint(journal, "earlier = ?", recording.id)):
        return replace(event, end_s=min(event.end_s, end_s))
    while joint:
        end_s, peak = end_s + joint["rest_s"], max(peak, joint["rest_score"])
        joint = _joint(journal, "earlier = ? AND start_s = 0", joint["later"])
    if said and said.end_s != said.anchor_end_s:
        return replace(event, peak_score=peak)
    said = said and replace(said, end_s=end_s, anchor_end_s=end_s)
    return replace(event, end_s=end_s, peak_score=peak, annotation=said)


def _annotated(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """Return one recording's events, each annotation in place of the episodes that it overlaps."""
    events = _notable(journal, recording)
    episodes = [event for event in events if not event.reason]
    added = ReviewedEvent(0, 0, recording_id=recording.id)
    annotated, taken = [], set[float | None]()
    for a in sorted(_annotations(journal, recording.id), key=lambda a: a.is_denial):
        under = [e for e in episodes if e.start_s < a.anchor_end_s and a.anchor_start_s < e.end_s]
        if a.is_denial:
            under = [e for e in under if e.detected_s not in taken]
        if not (under or a.stands_alone):
            continue
        taken.update(e.detected_s for e in under)
        base = under[0] if under else added
        if recording.live and a.end_s == a.anchor_end_s < base.end_s:
            # The verdict or the mark came while the squeeze was still going on.
            a = replace(a, end_s=base.end_s, anchor_end_s=base.end_s)
        annotated.append(replace(base, start_s=a.start_s, end_s=a.end_s, annotation=a))
    if not annotated:
        return events
    rest = [e for e in events if e.reason or e.detected_s not in taken]
    return sorted(annotated + rest, key=attrgetter("start_s"))


def annotation_now(journal: Journal, event: ReviewedEvent) -> Annotation | None:
    """Read an event's annotation again, since another device may have changed it."""
    for a in _annotations(journal, event.recording_id):
        if a.id == event.annotation.id if event.annotation else overlaps(event.interval, a.anchor):
            return a
    return event.annotation


def annotations_over(journal: Journal, recording_id: str, span: Interval) -> list[Annotation]:
    return [a for a in _annotations(journal, recording_id) if overlaps(span, a.anchor)]


def stretch_annotations(journal: Journal, recording_id: str, factor: float) -> None:
    """Scale annotations' times, to keep them on their frames at another frame rate."""
    edges = ("anchor_start_s", "anchor_end_s", "start_s", "end_s")
    stretched = ", ".join(f"{edge} = {edge} * ?1" for edge in edges)
    journal.run(f"UPDATE marks SET {stretched} WHERE recording = ?2", factor, recording_id)


def save_annotation(journal: Journal, annotation: Annotation) -> None:
    """Store it. Calling a quietened moment real also disproves that person's lessons."""
    if annotation.verdict is Verdict.REAL:
        journal.run(_DISPROVE, annotation.recording_id, *annotation.anchor, annotation.id)
    row = vars(annotation).copy()
    row["recording"] = row.pop("recording_id")
    journal.put("marks", row, keeping=("id", "recording", "added", "asked"))


def delete_annotation(journal: Journal, annotation: Annotation) -> None:
    journal.run("DELETE FROM marks WHERE id = ?", annotation.id)


def take_back(journal: Journal, before: Annotation | None, after: Annotation) -> None:
    """Undo the saving of `after`."""
    if before:
        save_annotation(journal, before)
    else:
        delete_annotation(journal, after)


def move_annotations(journal: Journal, from_id: str, to_id: str) -> None:
    journal.run("UPDATE marks SET recording = ? WHERE recording = ?", to_id, from_id)


def kept_example(journal: Journal, annotation: Annotation, key: str) -> bytes | None:
    """Return what `keep_example` last stored for this annotation, if that was under `key`."""
    query = "SELECT example FROM marks WHERE id = ? AND example_source = ?"
    return next((row["example"] for row in journal.run(query, annotation.id, key)), None)


def keep_example(journal: Journal, annotation: Annotation, key: str, packed: bytes) -> None:
    query = "UPDATE marks SET example_source = ?, example = ? WHERE id = ?"
    journal.run(query, key, packed, annotation.id)


def _annotations(journal: Journal, recording_id: str) -> list[Annotation]:
    query = "SELECT *, recording AS recording_id FROM marks WHERE recording = ?"
    return journal.read(Annotation, query, recording_id)
