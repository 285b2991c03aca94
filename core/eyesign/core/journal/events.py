"""A recording's log as people read it: the detector's events with their marks laid over them."""

import sqlite3
import uuid
from dataclasses import astuple, dataclass, replace
from enum import StrEnum

from eyesign.core.journal.database import Journal
from eyesign.core.journal.recordings import Recording
from eyesign.core.types import EventKind, GapReason

# Analysis ends within a step or two of the length in a file's header.
_UNFINISHED_S = 0.5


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
    recording: str
    anchor_start_s: float
    anchor_end_s: float
    start_s: float
    end_s: float
    verdict: Verdict | None = None
    note: str = ""
    added: bool = False
    """A person found the episode, and the detector had not."""


@dataclass(frozen=True)
class ReviewedEvent:
    """An episode or an unobserved stretch."""

    recording: str
    kind: EventKind
    start_s: float
    end_s: float
    peak_score: float | None = None
    reason: GapReason | None = None
    acknowledged: float | None = None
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
        return f"{self.recording[:12]}-{self.kind[0]}{round(start_s * 1000)}"

    def as_annotation(self) -> Annotation:
        return self.annotation or new_annotation(self.recording, self.start_s, self.end_s)


def new_annotation(recording: str, start_s: float, end_s: float) -> Annotation:
    return Annotation(uuid.uuid4().hex, recording, start_s, end_s, start_s, end_s)


def detected(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """The detector's own output, in order. What it has not reached is unobserved."""
    rows = journal.run("SELECT * FROM events WHERE recording = ? ORDER BY start_s", recording.id)
    items = [
        ReviewedEvent(
            recording.id,
            EventKind(kind),
            start_s,
            end_s,
            peak,
            reason and GapReason(reason),
            seen,
            start_s,
        )
        for _, kind, start_s, end_s, peak, reason, seen in rows
    ]
    if recording.owner and recording.length_s > recording.covered_s + _UNFINISHED_S:
        rest = ReviewedEvent(
            recording.id, EventKind.UNOBSERVED, recording.covered_s, recording.length_s
        )
        items.append(replace(rest, reason=GapReason.NOT_ANALYSED))
    return items


def reviewed(journal: Journal, recording: Recording) -> list[ReviewedEvent]:
    """The detector's output with people's verdicts, moved edges and added episodes, in order."""
    events = detected(journal, recording)
    episodes = [event for event in events if event.kind is EventKind.CLOSURE]
    marked, taken = [], set()
    for row in journal.run("SELECT * FROM marks WHERE recording = ?", recording.id):
        annotation = _annotation(row)
        under = [
            episode
            for episode in episodes
            if episode.start_s < annotation.anchor_end_s
            and annotation.anchor_start_s < episode.end_s
        ]
        taken.update(under)
        base = under[0] if under else ReviewedEvent(recording.id, EventKind.CLOSURE, 0, 0)
        marked.append(
            replace(base, start_s=annotation.start_s, end_s=annotation.end_s, annotation=annotation)
        )
    if not marked:
        return events
    return sorted(marked + [e for e in events if e not in taken], key=lambda event: event.start_s)


def save_annotation(journal: Journal, annotation: Annotation) -> None:
    journal.run(
        "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL) ON CONFLICT (id) "
        "DO UPDATE SET (anchor_start_s, anchor_end_s, start_s, end_s, verdict, note) "
        "= (?3, ?4, ?5, ?6, ?7, ?8)",
        *astuple(annotation),
    )


def delete_annotation(journal: Journal, annotation: Annotation) -> None:
    journal.run("DELETE FROM marks WHERE id = ?", annotation.id)


def _annotation(row: sqlite3.Row) -> Annotation:
    verdict = Verdict(row["verdict"]) if row["verdict"] else None
    return replace(
        Annotation(*row[:6]), verdict=verdict, note=row["note"], added=bool(row["added"])
    )
