"""The log as tables, which CSV, XLSX and JSON all write. They are read four weeks at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from eyesign.core.journal import events, notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.records import Note, Recording, ReviewedEvent, Verdict
from eyesign.core.requests import Selection
from eyesign.core.stats.counting import Recorded, episodes_in
from eyesign.core.system import dates
from eyesign.core.system.intervals import overlaps

Progress = Callable[[float], object]
"""Is told how much is done, from 0 to 1. It may raise, to stop the export."""

Spelling = Callable[[str], object]
"""Turns a recording's settings, which are stored as JSON, into what its rows hold."""

# Each part of the log is read with this much around it, for what reaches over its edges.
_MARGIN_S = 2 * 3600


class LogRow(Struct, gc=False):
    """An event, a care note or a sound pause. Its fields are the exports' columns."""

    kind: str
    person: str | None = None
    local_time: str = ""
    duration_s: float | None = None
    verdict: str | None = None
    note: str | None = None
    reason: str | None = None
    recording: str | None = None
    start_s: float | None = None
    end_s: float | None = None
    peak_score: float | None = None
    found_by: str | None = None
    start_time: str = ""
    end_time: str | None = None
    acknowledged_time: str | None = None
    time_zone: str = ""
    model: str | None = None
    settings: Any = None
    id: str | None = None
    acknowledged_by: str | None = None
    held_back: int | None = None
    time_source: str | None = None
    time_doubt: str | None = None
    counted: int | None = None
    sign: str | None = None
    sign_taught: str | None = None
    dose: str | None = None
    on_duty: str | None = None
    sounded_time: str | None = None


_Timed = tuple[float, float, LogRow]
"""A row that lacks its times, after the moments at which it starts and ends."""


class RecordingRow(Struct, gc=False):
    """Shows that a recording with no events was watched at all."""

    recording: str
    person: str | None
    start_time: str
    duration_s: float
    unobserved_s: float
    problem: str | None
    time_zone: str
    model: str
    settings: Any
    id: str
    time_source: str | None
    time_doubt: str | None
    follows: str | None


def verdict_of(event: ReviewedEvent) -> str | None:
    return None if event.reason else event.verdict or "unreviewed"


def log_rows(
    journal: Journal, selection: Selection, progress: Progress, settings: Spelling = str
) -> Iterator[LogRow]:
    """Yield episodes, gaps, care notes and sound pauses, in order of time."""
    parts = query.parts(journal, selection)
    for done, (start, end) in enumerate(parts):
        progress(done / len(parts))
        since, until = max(start - _MARGIN_S, selection.start), min(end + _MARGIN_S, selection.end)
        timed = _read(journal, replace(selection, since=since, until=until), settings)
        yield from _dated([each for each in timed if start <= each[0] < end])


def recording_rows(
    journal: Journal, selection: Selection, settings: Spelling = str
) -> Iterator[RecordingRow]:
    for recording in query.each_recording(journal, selection):
        yield RecordingRow(
            recording=recording.name,
            person=recording.person,
            start_time=dates.iso(recording.started),
            duration_s=round(recording.duration_s, 3),
            unobserved_s=round(events.unobserved_s(journal, recording), 3) or 0,
            problem=recording.problem,
            time_zone=dates.zone_at(recording.started),
            model=recording.model,
            settings=settings(recording.settings),
            id=recording.id[:12],
            time_source=recording.time_source,
            time_doubt=recording.time_doubt,
            follows=recording.follows and recording.follows[:12],
        )


def earlier_note_rows(journal: Journal, selection: Selection) -> Iterator[dict[str, str | None]]:
    """Yield what each corrected care note said before, and when it was corrected."""
    changed = notes.corrected(journal, selection.start, selection.end)
    for note in query.their_notes(journal, selection, changed):
        for corrected, earlier in notes.earlier(journal, note.id):
            yield {
                "person": earlier.person,
                "note": earlier.text or None,
                "reason": earlier.care,
                "recording": earlier.bed,
                "start_time": dates.iso(earlier.moment),
                "id": note.id[:12],
                "corrected_time": dates.iso(corrected),
                "dose": earlier.dose or None,
            }


def _read(journal: Journal, part: Selection, settings: Spelling) -> list[_Timed]:
    """Return the rows of one part of the log."""
    start, end = part.start, part.end
    near = query.recordings_in(journal, part, start - query.AROUND_S, end + query.AROUND_S)
    recorded = [(recording, events.without_plain_gaps(journal, recording)) for recording in near]
    repeats, pauses = _repeats(recorded), notes.pauses_between(journal, start, end)
    if part.person or part.recording:
        pauses = query.while_watched(
            pauses, [r for r in near if overlaps(r.interval, (start, end))]
        )
    timed: list[_Timed] = []
    for r, found in recorded:
        blank = _blank_row(r, settings)
        listed = query.within(r, found + events.quietened(journal, r), part)
        timed += [_event_row(r, event, blank, repeats) for event in listed]
        timed += _plain_gap_rows(journal, r, blank, part)
    cared = query.their_notes(journal, part, notes.between(journal, start, end))
    timed += [(note.moment, note.moment, _note_row(note)) for note in cared]
    return timed + [(*pause, LogRow("sound_pause")) for pause in pauses]


def _dated(timed: list[_Timed]) -> list[LogRow]:
    """Return the rows in order, with their times filled in."""
    timed.sort(key=itemgetter(0))
    moments = np.array([[each[0] for each in timed], [each[1] for each in timed]])
    (starts, ends), (zones, _) = dates.iso_and_zones(moments)
    rows, durations = [each[2] for each in timed], _to_ms(moments[1] - moments[0])
    for row, start, end, zone, duration_s in zip(rows, starts, ends, zones, durations, strict=True):
        row.start_time, row.time_zone = start, zone
        row.local_time = start[:19].replace("T", " ")
        if row.kind != "care_note":
            row.end_time, row.duration_s = end, duration_s
    return rows


def _repeats(recorded: Recorded) -> set[str]:
    """Return the ids of the rows of each episode, but for the one whose verdict stands."""
    repeats: set[str] = set()
    for episode in episodes_in(recorded):
        if len(episode.rows) > 1:
            rows = sorted(episode.rows, key=lambda row: row[1].verdict is not episode.verdict)
            repeats.update(event.id for _, event in rows[1:])
    return repeats


def _blank_row(recording: Recording, settings: Spelling) -> LogRow:
    """Return a gap's row, with only what the events of this recording share."""
    return LogRow(
        "unobserved",
        recording.person,
        recording=recording.name,
        found_by="eyesign",
        model=recording.model,
        settings=settings(recording.settings),
        time_source=recording.time_source,
        time_doubt=recording.time_doubt,
    )


def _plain_gap_rows(
    journal: Journal, recording: Recording, blank: LogRow, part: Selection
) -> Iterator[_Timed]:
    """Return what `_event_row` would for the gaps within the part, but in bulk, for speed."""
    gaps = events.plain_gaps(journal, recording)
    edges = np.array([[gap[0] for gap in gaps], [gap[1] for gap in gaps]])
    rows, prefix = [structs.replace(blank) for _ in gaps], f"{recording.id[:12]}-u"
    for row, gap, start_s, end_s in zip(rows, gaps, *_to_ms(edges), strict=True):
        row.reason, row.id = events.REASONS[gap[2]], f"{prefix}{round(start_s * 1000)}"
        row.start_s, row.end_s = start_s, end_s
    starts, ends = recording.started + edges
    inside = (starts < part.end) & (ends - 1e-3 >= part.start)
    return compress(zip(starts.tolist(), ends.tolist(), rows, strict=True), inside.tolist())


def _event_row(
    recording: Recording, event: ReviewedEvent, blank: LogRow, repeats: set[str]
) -> _Timed:
    row = structs.replace(blank, kind=event.kind, reason=event.reason, id=event.id)
    row.start_s, row.end_s = round(event.start_s * 1000) / 1000, round(event.end_s * 1000) / 1000
    if event.acknowledged:
        row.acknowledged_time = dates.iso(event.acknowledged)
        row.acknowledged_by, row.on_duty = event.acknowledged_by, event.on_duty
    if event.sounded_s is not None:
        row.sounded_time = dates.iso(recording.started + event.sounded_s)
    if event.sign:
        row.sign = event.sign.name or "taught sign"
        row.sign_taught = event.sign.taught.isoformat() if event.sign.taught else None
    if not event.reason:
        row.verdict, row.note = verdict_of(event), event.note or None
        row.peak_score = event.peak_score and round(event.peak_score, 3)
        row.found_by = "person" if event.annotation and event.annotation.added else "eyesign"
        row.held_back = int(event.held_back)
        left_out = event.quietened or event.verdict is Verdict.FALSE or row.id in repeats
        row.counted = int(not left_out)
    return recording.started + event.start_s, recording.started + event.end_s, row


def _to_ms(seconds: NDArray[np.float64]) -> Any:
    """Round to milliseconds, as lists. Adding 0 takes the sign off a zero."""
    return (seconds.round(3) + 0).tolist()


def _note_row(note: Note) -> LogRow:
    return LogRow(
        "care_note",
        note.person,
        note=note.text or None,
        reason=note.care,
        recording=note.bed,
        id=note.id[:12],
        dose=note.dose or None,
        on_duty=note.on_duty,
    )
