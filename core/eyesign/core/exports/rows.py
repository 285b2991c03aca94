"""The log as tables, which CSV, XLSX and JSON all write. They are read four weeks at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any

from msgspec import Struct

from eyesign.core.journal import events, notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.records import Note, Recording, ReviewedEvent, Verdict
from eyesign.core.requests import Selection
from eyesign.core.stats.counting import Recorded, episodes_in
from eyesign.core.system import dates
from eyesign.core.system.intervals import overlaps

Progress = Callable[[float], object]
"""Is told how much is done, from 0 to 1. It may raise, to stop the export."""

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


def log_rows(journal: Journal, selection: Selection, progress: Progress) -> Iterator[LogRow]:
    """Yield episodes, gaps, care notes and sound pauses, in order of time."""
    parts = query.parts(journal, selection)
    for done, (start, end) in enumerate(parts):
        progress(done / len(parts))
        since, until = max(start - _MARGIN_S, selection.start), min(end + _MARGIN_S, selection.end)
        timed = _read(journal, replace(selection, since=since, until=until))
        timed = sorted((each for each in timed if start <= each[0] < end), key=itemgetter(0))
        times, zones = dates.iso_and_zones([t for a, b, _ in timed for t in (a, b or a)])
        written = zip(timed, times[::2], times[1::2], zones[::2], strict=True)
        for (first, last, row), began, ended, zone in written:
            row.start_time, row.time_zone = began, zone
            row.local_time = f"{began[:10]} {began[11:19]}"
            if last is not None:
                row.end_time, row.duration_s = ended, _to_ms(last - first)
            yield row


def recording_rows(journal: Journal, selection: Selection) -> Iterator[RecordingRow]:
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
            settings=recording.settings,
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


def _read(journal: Journal, part: Selection) -> list[tuple[float, float | None, LogRow]]:
    """Return the rows of one part of the log, each with its start and end."""
    start, end = part.start, part.end
    near = query.recordings_in(journal, part, start - query.AROUND_S, end + query.AROUND_S)
    recorded = [(recording, events.reviewed(journal, recording)) for recording in near]
    repeats, pauses = _repeats(recorded), notes.pauses_between(journal, start, end)
    if part.person or part.recording:
        pauses = query.while_watched(
            pauses, [r for r in near if overlaps(r.interval, (start, end))]
        )
    cared = query.their_notes(journal, part, notes.between(journal, start, end))
    return [
        *(
            (r.started + event.start_s, r.started + event.end_s, _event_row(r, event, repeats))
            for r, found in recorded
            for event in query.within(r, found + events.quietened(journal, r), part)
        ),
        *((note.moment, None, _note_row(note)) for note in cared),
        *((*pause, LogRow("sound_pause")) for pause in pauses),
    ]


def _repeats(recorded: Recorded) -> set[str]:
    """Return the ids of the rows of each episode, but for the one whose verdict stands."""
    repeats: set[str] = set()
    for episode in episodes_in(recorded):
        if len(episode.rows) > 1:
            rows = sorted(episode.rows, key=lambda row: row[1].verdict is not episode.verdict)
            repeats.update(event.id for _, event in rows[1:])
    return repeats


def _event_row(recording: Recording, event: ReviewedEvent, repeats: set[str]) -> LogRow:
    row = LogRow(
        event.kind,
        recording.person,
        reason=event.reason,
        recording=recording.name,
        start_s=_to_ms(event.start_s),
        end_s=_to_ms(event.end_s),
        found_by="eyesign",
        model=recording.model,
        settings=recording.settings,
        id=event.id,
        time_source=recording.time_source,
        time_doubt=recording.time_doubt,
    )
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
    return row


def _to_ms(seconds: float) -> float:
    # `round(seconds, 3)` goes by way of text, and took a tenth of an export's time.
    return round(seconds * 1000) / 1000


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
