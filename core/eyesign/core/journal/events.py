"""A recording's events as the detector found them, and with people's annotations laid over."""

import uuid
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from enum import StrEnum
from functools import partial

from eyesign.core.journal.database import Journal
from eyesign.core.journal.recordings import Recording
from eyesign.core.types import Event, EventKind, GapReason

# Analysis ends within a step or two of the length in a file's header.
_UNFINISHED_S = 0.5
COMPUTER = "computer"
"""The device that acknowledged an alarm, unless a phone did. A phone is given by its name."""


class Verdict(StrEnum):
    REAL = "real"
    FALSE = "false"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Annotation:
    """What a person said of an episode.

    It belongs to whichever episodes overlap its anchor, so it outlives any one analysis.
    """

    id: str
    recording_id: str
    anchor_start_s: float
    anchor_end_s: float
    start_s: float
    end_s: float
    verdict: Verdict | None = None
    note: str = ""
    added: bool = False
    """A person found the episode, and the detector had not."""


@dataclass(frozen=True, kw_only=True)
class ReviewedEvent(Event):
    """An event of the journal, with the edges that its annotation gives it."""

    recording_id: str
    acknowledged: float | None = None
    acknowledged_by: str | None = None
    held_back: bool = False
    """The person's alarm rule kept it from sounding."""
    sounded_s: float | None = None
    """Where it sounded, if the rule made it wait until it had lasted long enough."""
    detected_s: float | None = None
    """Where the detector's event starts, or None if only a person saw this episode."""
    annotation: Annotation | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.annotation.verdict if self.annotation else None

    @property
    def note(self) -> str:
        return self.annotation.note if self.annotation else ""

    @property
    def id(self) -> str:
        """The same before and after review."""
        start_s = self.annotation.anchor_start_s if self.annotation else self.start_s
        return f"{self.recording_id[:12]}-{self.kind[0]}{round(start_s * 1000)}"

    def as_annotation(self) -> Annotation:
        return self.annotation or new_annotation(self.recording_id, self.start_s, self.end_s)


def new_annotation(recording_id: str, start_s: float, end_s: float) -> Annotation:
    return Annotation(uuid.uuid4().hex, recording_id, start_s, end_s, start_s, end_s)


def save(journal: Journal, recording_id: str, event: Event) -> None:
    journal.run(
        "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, NULL, NULL, 0, NULL) "
        "ON CONFLICT DO UPDATE SET end_s = excluded.end_s, peak_score = excluded.peak_score",
        recording_id,
        *astuple(event),
    )


def acknowledge(
    journal: Journal, recording_id: str, until_s: float, moment: float, by: str
) -> None:
    unanswered = "recording = ? AND kind = 'closure' AND start_s < ? AND acknowledged IS NULL"
    query = f"UPDATE events SET acknowledged = ?, acknowledged_by = ? WHERE {unanswered}"
    journal.run(f"{query} AND NOT held_back", moment, by, recording_id, until_s)


def hold_back(journal: Journal, recording_id: str, start_s: float, until_s: float | None) -> None:
    """An alarm rule kept this episode from sounding until then, or altogether."""
    episode = "recording = ? AND kind = 'closure' AND start_s = ?"
    query = f"UPDATE events SET held_back = ?, sounded_s = ? WHERE {episode}"
    journal.run(query, until_s is None, until_s, recording_id, start_s)


def detected(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """The detector's own output, in order. What it has not reached is unobserved."""
    event = partial(ReviewedEvent, recording_id=recording.id)
    rows = journal.run("SELECT * FROM events WHERE recording = ? ORDER BY start_s", recording.id)
    found = [
        event(
            *(EventKind(kind), a, b, peak, why and GapReason(why)),
            acknowledged=seen,
            acknowledged_by=by,
            held_back=bool(held_back),
            sounded_s=sounded_s,
            detected_s=a,
        )
        for _, kind, a, b, peak, why, seen, by, held_back, sounded_s in rows
    ]
    if recording.owner and recording.length_s > recording.covered_s + _UNFINISHED_S:
        rest = (recording.covered_s, recording.length_s)
        found.append(event(EventKind.UNOBSERVED, *rest, reason=GapReason.NOT_ANALYSED))
    return found


def reviewed(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """The detector's output with people's verdicts, moved edges and added episodes, in order."""
    events = detected(journal, recording)
    episodes = [event for event in events if event.kind is EventKind.CLOSURE]
    added = ReviewedEvent(EventKind.CLOSURE, 0, 0, recording_id=recording.id)
    annotated, taken = [], set()
    for a in _annotations(journal, recording.id):
        under = [e for e in episodes if e.start_s < a.anchor_end_s and a.anchor_start_s < e.end_s]
        taken.update(under)
        base = under[0] if under else added
        if recording.live and not a.added and a.end_s == a.anchor_end_s < base.end_s:
            # The verdict came while the squeeze was still going on.
            a = replace(a, end_s=base.end_s, anchor_end_s=base.end_s)
        annotated.append(replace(base, start_s=a.start_s, end_s=a.end_s, annotation=a))
    if not annotated:
        return events
    return sorted(annotated + [e for e in events if e not in taken], key=lambda e: e.start_s)


def annotation_now(journal: Journal, event: ReviewedEvent) -> Annotation | None:
    """Another device may have given a verdict since `event` was read."""
    for a in _annotations(journal, event.recording_id):
        over = event.start_s < a.anchor_end_s and a.anchor_start_s < event.end_s
        if a.id == event.annotation.id if event.annotation else over:
            return a
    return event.annotation


def save_annotation(journal: Journal, annotation: Annotation) -> None:
    journal.run(
        "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL) ON CONFLICT (id) "
        "DO UPDATE SET (anchor_start_s, anchor_end_s, start_s, end_s, verdict, note) "
        "= (?3, ?4, ?5, ?6, ?7, ?8)",
        *astuple(annotation),
    )


def delete_annotation(journal: Journal, annotation: Annotation) -> None:
    journal.run("DELETE FROM marks WHERE id = ?", annotation.id)


def move_annotations(journal: Journal, from_id: str, to_id: str) -> None:
    journal.run("UPDATE marks SET recording = ? WHERE recording = ?", to_id, from_id)


def kept_example(journal: Journal, annotation: Annotation, key: str) -> bytes | None:
    """What `keep_example` was last given for this annotation, if that was under `key`."""
    query = "SELECT example FROM marks WHERE id = ? AND example_source = ?"
    return next((row["example"] for row in journal.run(query, annotation.id, key)), None)


def keep_example(journal: Journal, annotation: Annotation, key: str, packed: bytes) -> None:
    query = "UPDATE marks SET example_source = ?, example = ? WHERE id = ?"
    journal.run(query, key, packed, annotation.id)


def _annotations(journal: Journal, recording_id: str) -> Iterator[Annotation]:
    for row in journal.run("SELECT * FROM marks WHERE recording = ?", recording_id):
        verdict = row["verdict"] and Verdict(row["verdict"])
        yield replace(Annotation(*row[:8]), verdict=verdict, added=bool(row["added"]))
