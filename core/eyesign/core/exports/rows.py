"""The log as one table, which CSV, XLSX and JSON all write."""

import re
from datetime import datetime

from eyesign.core.journal.events import Item
from eyesign.core.journal.query import Log
from eyesign.core.journal.recordings import Entry
from eyesign.core.system import dates

COLUMNS = (
    "kind",
    "person",
    "local_time",
    "duration_s",
    "verdict",
    "note",
    "reason",
    "recording",
    "start_s",
    "end_s",
    "peak_score",
    "found_by",
    "start_time",
    "end_time",
    "acknowledged_time",
    "time_zone",
    "model",
    "settings",
    "id",
)

Cell = str | float | datetime | None
Row = dict[str, Cell]

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def xml_safe(text: str) -> str:
    """XML cannot hold control characters even escaped, and one makes a whole file unreadable."""
    return _NOT_XML.sub(" ", text)


def iso(moment: float) -> str:
    return dates.local(moment).isoformat(timespec="milliseconds")


def verdict_of(item: Item) -> str | None:
    return None if item.reason else item.verdict or "unreviewed"


def provenance(entry: Entry) -> str:
    return (
        f"eyesign model {entry.model}; settings {entry.settings}; "
        f"started {iso(entry.started)}, time zone {dates.zone_at(entry.started)}"
    )


def table(log: Log) -> list[Row]:
    """Episodes, unobserved stretches, care notes and sound pauses, in order of time."""
    timed = [
        (entry.started + item.start_s, event_row(entry, item))
        for entry, items in log.recordings
        for item in items
    ]
    for note in log.notes:
        about: Row = {"person": note.person, "reason": note.care, "note": note.text or None}
        timed.append((note.moment, _row("care_note", note.moment, None) | about))
    timed += [(start, _row("sound_pause", start, end)) for start, end in log.sound_pauses]
    return [row for _, row in sorted(timed, key=lambda pair: pair[0])]


def event_row(entry: Entry, item: Item) -> Row:
    found_by = "person" if item.mark and item.mark.added else "eyesign"
    return _row(item.kind, entry.started + item.start_s, entry.started + item.end_s) | {
        "person": entry.person,
        "verdict": verdict_of(item),
        "note": item.note or None,
        "reason": item.reason,
        "recording": entry.name,
        "start_s": round(item.start_s, 3),
        "end_s": round(item.end_s, 3),
        "peak_score": item.peak_score and round(item.peak_score, 3),
        "found_by": found_by,
        "acknowledged_time": iso(item.acknowledged) if item.acknowledged else None,
        "model": entry.model,
        "settings": entry.settings,
        "id": item.id,
    }


def recording_row(entry: Entry, items: list[Item]) -> Row:
    """It shows that a recording with no events was watched at all."""
    unobserved_s = sum(item.end_s - item.start_s for item in items if item.reason)
    return {
        "recording": entry.name,
        "person": entry.person,
        "start_time": iso(entry.started),
        "duration_s": round(entry.duration_s, 3),
        "unobserved_s": round(unobserved_s, 3),
        "problem": entry.problem,
        "time_zone": dates.zone_at(entry.started),
        "model": entry.model,
        "settings": entry.settings,
        "id": entry.id[:12],
    }


def _row(kind: str, start: float, end: float | None) -> Row:
    return dict.fromkeys(COLUMNS) | {
        "kind": kind,
        "local_time": dates.local(start).replace(tzinfo=None, microsecond=0),
        "duration_s": None if end is None else round(end - start, 3),
        "start_time": iso(start),
        "end_time": None if end is None else iso(end),
        "time_zone": dates.zone_at(start),
    }
