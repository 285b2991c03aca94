"""The journal's recordings: one for each analysed file and each spell of live watching."""

import time
from pathlib import Path

from eyesign.core.journal import evidence, looks, people
from eyesign.core.journal.database import Journal, storable
from eyesign.core.records import Recording
from eyesign.core.system import paths
from eyesign.core.system.times import Filmed
from eyesign.core.types import EventKind, GapReason

JOINTS = """(
    SELECT earlier.id AS earlier, first.start_s, earlier.covered_s AS cut_s,
        later.id AS later, rest.end_s AS rest_s, coalesce(rest.peak_score, 0) AS rest_score
    FROM recordings AS later
    JOIN events AS rest ON (rest.recording, rest.kind) = (later.id, 'closure')
    JOIN recordings AS earlier ON earlier.id = later.follows AND earlier.owner IS NULL
    JOIN events AS first ON (first.recording, first.kind) = (earlier.id, 'closure')
    WHERE rest.start_s = 0 AND first.end_s >= earlier.covered_s)"""
"""The cuts that a squeeze goes across. It counts in the earlier file, where it starts."""


def everything(journal: Journal) -> list[Recording]:
    """Return all recordings, in the order in which they were filmed."""
    return _where(journal, "true ORDER BY started, name")


def between(journal: Journal, start: float, end: float) -> list[Recording]:
    """Return the recordings that touch this time, in the order in which they were filmed."""
    touching = "started < ? AND started + max(covered_s, length_s) >= ?"
    return _where(journal, f"{touching} ORDER BY started, name", end, start)


def get(journal: Journal, recording_id: str) -> Recording | None:
    return next(iter(_where(journal, "id = ?", recording_id)), None)


def after(journal: Journal, recording: Recording) -> Recording | None:
    """Return the recorder's next file."""
    return next(iter(_where(journal, "follows = ?", recording.id)), None)


def episode_counts(journal: Journal) -> dict[str, tuple[int, float]]:
    """Return by id how many episodes the detector found, and the unobserved seconds."""
    rows = journal.run(
        "SELECT recording, sum(kind = 'closure'), total((end_s - start_s) * (reason IS NOT NULL)) "
        "FROM events GROUP BY recording"
    )
    later = {id for (id,) in journal.run(f"SELECT later FROM {JOINTS}")}
    return {key: (episodes - (key in later), unobserved_s) for key, episodes, unobserved_s in rows}


def review_counts(journal: Journal) -> dict[str, tuple[int, int]]:
    """Return by id how many episodes have no verdict, and how many verdicts there are."""
    left = journal.run(
        "SELECT own.id, (SELECT count(*) FROM events "
        "  WHERE (recording, kind) = (own.id, 'closure') AND NOT EXISTS ("
        "    SELECT 1 FROM marks WHERE marks.recording = own.id AND verdict IS NOT NULL "
        "    AND anchor_start_s < events.end_s AND events.start_s < anchor_end_s) "
        f"  AND NOT (start_s = 0 AND own.id IN (SELECT later FROM {JOINTS}))), "
        "(SELECT count(*) FROM marks WHERE recording = own.id AND verdict IS NOT NULL "
        "  AND (added OR NOT asked)) FROM recordings AS own"
    )
    return {key: (unreviewed, reviewed) for key, unreviewed, reviewed in left}


def videos(journal: Journal) -> list[Path]:
    return [Path(path) for (path,) in journal.run("SELECT path FROM recordings") if path]


def latest_first(journal: Journal) -> list[str]:
    """Return the ids, by when each was last watched or analysed."""
    return [row["id"] for row in journal.run("SELECT id FROM recordings ORDER BY updated DESC")]


def save(journal: Journal, recording: Recording) -> None:
    """Add a recording or save its progress. That changes neither its person nor its time."""
    kept = ["id", "person", "started", "time_source", "time_doubt", "follows"]
    with journal.transaction():
        known, path = get(journal, recording.id), None if recording.live else recording.path
        if in_place := known and path and known.path == storable(path):
            kept.append("name")
        person = known.person if known else people.named(journal, recording.person).name
        journal.put("recordings", dict(vars(recording), person=person, updated=time.time()), kept)
        if path and not in_place:
            _tell_apart(journal, storable(Path(path).name))


def of_files_named(journal: Journal, file_name: str) -> list[Recording]:
    """Return the recordings of files with this name, by when each was last analysed."""
    ending = "NOT live AND substr(path, -length(?1)) = ?1"
    found = _where(journal, f"{ending} ORDER BY updated, rowid", file_name)
    return [each for each in found if each.file.name == file_name]


def _tell_apart(journal: Journal, file_name: str) -> None:
    """Name namesakes with their folders. One whose file was since overwritten gets its id too."""
    namesakes = of_files_named(journal, file_name)
    latest = {str(each.path): each for each in namesakes}
    tails = paths.tails(latest)
    for each in namesakes if namesakes[1:] else []:
        overwritten = each is not latest[str(each.path)]
        name = tails[str(each.path)] + f" ({each.id[:6]})" * overwritten
        if name != each.name:
            journal.run("UPDATE recordings SET name = ? WHERE id = ?", name, each.id)


def assign(journal: Journal, recording_id: str, name: str | None) -> None:
    person = people.named(journal, name)
    journal.run("UPDATE recordings SET person = ? WHERE id = ?", person.name, recording_id)


def assign_unnamed(journal: Journal, recording_id: str, name: str | None) -> None:
    if (recording := get(journal, recording_id)) and recording.person is None:
        assign(journal, recording_id, name)


def set_filmed(journal: Journal, recording_id: str, filmed: Filmed) -> None:
    query = "UPDATE recordings SET (started, time_source, time_doubt) = (?, ?, ?) WHERE id = ?"
    journal.run(query, filmed.started, filmed.source, filmed.doubt, recording_id)


def forget_results(journal: Journal, recording_id: str, from_s: float) -> None:
    """Clear the detector's output from some time on. Verdicts stay."""
    with journal.transaction():
        trace = evidence.trace_of(journal, recording_id)
        for table in ("traces", "calm"):
            journal.run(f"DELETE FROM {table} WHERE recording = ?", recording_id)
        if len(kept := trace[trace["time_s"] < from_s - 1e-3]):
            evidence.add_trace(journal, recording_id, kept)
        looks.forget(journal, recording_id, from_s)
        for table in ("events", "evidence"):
            journal.run(
                f"DELETE FROM {table} WHERE recording = ? AND start_s >= ?", recording_id, from_s
            )
        journal.run(
            "UPDATE events SET end_s = min(end_s, ?) WHERE recording = ?", from_s, recording_id
        )


def outdate(journal: Journal, recording_id: str) -> None:
    """Make the next analysis of its file start afresh. Its results stand until then."""
    query = "UPDATE recordings SET settings = json_set(settings, '$.outdated', 1) WHERE id = ?"
    journal.run(query, recording_id)


def delete(journal: Journal, recording_id: str) -> None:
    journal.run("DELETE FROM recordings WHERE id = ?", recording_id)


def output_owner(journal: Journal, stem: str) -> str | None:
    """Return the video that this name of `analyze --out` went to."""
    rows = journal.run("SELECT video FROM outputs WHERE stem = ?", stem)
    return rows[0]["video"] if rows else None


def own_output(journal: Journal, stem: str, recording: Recording) -> None:
    row = (stem, recording.path, recording.id)
    journal.run("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?)", *row)


def close_abandoned(journal: Journal, now: float) -> list[Recording]:
    """Log the time since a crash as unobserved, and return the recordings that it cut short."""
    with journal.transaction():
        unfinished = _where(journal, "live AND owner IS NOT NULL")
        abandoned = [each for each in unfinished if not each.is_being_written]
        for recording in abandoned:
            end_s = max(now - recording.started, recording.covered_s + 0.001)
            gap = (EventKind.UNOBSERVED, recording.covered_s, end_s, GapReason.NOT_RUNNING)
            columns = "recording, kind, start_s, end_s, reason"
            query = f"INSERT OR REPLACE INTO events ({columns}) VALUES (?, ?, ?, ?, ?)"
            journal.run(query, recording.id, *gap)
            query = "UPDATE recordings SET owner = NULL, covered_s = ? WHERE id = ?"
            journal.run(query, end_s, recording.id)
    return abandoned


def _where(journal: Journal, condition: str, *values: object) -> list[Recording]:
    return journal.read(Recording, f"SELECT * FROM recordings WHERE {condition}", *values)
