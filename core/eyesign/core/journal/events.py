"""A recording's log as people read it: the detector's events with their marks laid over them."""

import sqlite3
import uuid
from dataclasses import astuple, dataclass, replace
from enum import StrEnum

from eyesign.core.journal.database import Journal
from eyesign.core.journal.recordings import Entry
from eyesign.core.types import Kind, Reason

# Analysis ends within a step or two of the length in a file's header.
_UNFINISHED_S = 0.5


class Verdict(StrEnum):
    REAL = "real"
    FALSE = "false"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Mark:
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
class Item:
    """An episode or an unobserved stretch."""

    recording: str
    kind: Kind
    start_s: float
    end_s: float
    peak_score: float | None = None
    reason: Reason | None = None
    acknowledged: float | None = None
    detected_s: float | None = None
    """Where the detector's event starts, or None if only a person saw this episode."""
    mark: Mark | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.mark.verdict if self.mark else None

    @property
    def note(self) -> str:
        return self.mark.note if self.mark else ""

    @property
    def id(self) -> str:
        """The same before and after review."""
        start_s = self.mark.anchor_start_s if self.mark else self.start_s
        return f"{self.recording[:12]}-{self.kind[0]}{round(start_s * 1000)}"

    def as_mark(self) -> Mark:
        return self.mark or new_mark(self.recording, self.start_s, self.end_s)


def new_mark(recording: str, start_s: float, end_s: float) -> Mark:
    return Mark(uuid.uuid4().hex, recording, start_s, end_s, start_s, end_s)


def detected(journal: Journal, entry: Entry) -> list[Item]:
    """The detector's own output, in order. What it has not reached is unobserved."""
    rows = journal.run("SELECT * FROM events WHERE recording = ? ORDER BY start_s", entry.id)
    items = [
        Item(entry.id, Kind(kind), start_s, end_s, peak, reason and Reason(reason), seen, start_s)
        for _, kind, start_s, end_s, peak, reason, seen in rows
    ]
    if entry.owner and entry.length_s > entry.covered_s + _UNFINISHED_S:
        rest = Item(entry.id, Kind.UNOBSERVED, entry.covered_s, entry.length_s)
        items.append(replace(rest, reason=Reason.NOT_ANALYSED))
    return items


def reviewed(journal: Journal, entry: Entry) -> list[Item]:
    """The detector's output with people's verdicts, moved edges and added episodes, in order."""
    events = detected(journal, entry)
    episodes = [event for event in events if event.kind is Kind.CLOSURE]
    marked, taken = [], set()
    for row in journal.run("SELECT * FROM marks WHERE recording = ?", entry.id):
        mark = _mark(row)
        under = [
            episode
            for episode in episodes
            if episode.start_s < mark.anchor_end_s and mark.anchor_start_s < episode.end_s
        ]
        taken.update(under)
        base = under[0] if under else Item(entry.id, Kind.CLOSURE, 0, 0)
        marked.append(replace(base, start_s=mark.start_s, end_s=mark.end_s, mark=mark))
    if not marked:
        return events
    return sorted(marked + [e for e in events if e not in taken], key=lambda item: item.start_s)


def save_mark(journal: Journal, mark: Mark) -> None:
    journal.run(
        "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL) ON CONFLICT (id) "
        "DO UPDATE SET (anchor_start_s, anchor_end_s, start_s, end_s, verdict, note) "
        "= (?3, ?4, ?5, ?6, ?7, ?8)",
        *astuple(mark),
    )


def delete_mark(journal: Journal, mark: Mark) -> None:
    journal.run("DELETE FROM marks WHERE id = ?", mark.id)


def _mark(row: sqlite3.Row) -> Mark:
    verdict = Verdict(row["verdict"]) if row["verdict"] else None
    return replace(Mark(*row[:6]), verdict=verdict, note=row["note"], added=bool(row["added"]))
