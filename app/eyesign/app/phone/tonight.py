"""The night's episodes and care notes, and verdicts on them. Each call opens the journal."""

from collections import defaultdict
from functools import partial
from typing import Any

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.core.errors import EyesignError
from eyesign.core.journal import events, evidence, query, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import ReviewedEvent, Verdict
from eyesign.core.journal.recordings import Recording
from eyesign.core.review.editing import Editor
from eyesign.core.review.history import history_of
from eyesign.core.system import dates

HOURS = 16
_LISTED = 200
_open = partial(Journal, wait_s=2)


def episode_id(recording_id: str, began: float) -> str:
    return f"{recording_id}-{round(began * 1000)}"


def summary(now: float) -> dict[str, Any]:
    """The newest first. The time observed is given, since no episodes may mean no watching."""
    since = now - HOURS * 3600
    with _open() as journal:
        extract = query.gather(journal, query.Selection(first_day=dates.local(since).date()))
    entries: list[tuple[float, dict[str, Any]]] = [
        (note.moment, {"name": note.person, "text": note.text or strings.care(note.care)})
        for note in extract.notes
        if note.moment >= since
    ]
    spells: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    listed: defaultdict[str, list[tuple[Recording, list[ReviewedEvent]]]] = defaultdict(list)
    for recording, found in extract.recordings:
        if recording.live and recording.ended >= since:
            name = recording.person or recording.name
            spells[name] += _observed(recording, found)
            episodes = []
            for event in found:
                if event.detected_s is not None and not event.reason:
                    began = recording.started + event.detected_s
                    if began >= since:
                        entries.append((began, _episode(name, began, event)))
                        episodes.append(event)
            listed[name].append((recording, episodes))
    entries.sort(key=lambda entry: entry[0], reverse=True)
    line = tr("{name} · episodes: {count} · observed: {time}")
    return {
        "hours": HOURS,
        "totals": [
            line.format(
                name=name,
                count=_count(listed[name]),
                time=strings.duration(round(_length_s(observed, since))),
            )
            for name, observed in spells.items()
        ],
        "entries": [e | {"time": strings.time_of_day(moment)} for moment, e in entries[:_LISTED]],
    }


def eyes(id: str) -> list[bytes | None]:
    """Before and during."""
    with _open() as journal:
        event = _find(journal, id)
        return evidence.of_episode(journal, event.recording_id, event.detected_s)[:2]


def judge(id: str, verdict: Verdict | None) -> None:
    with _open() as journal:
        event = _find(journal, id)
    Editor(_open).annotate(event, verdict=verdict)


def _find(journal: Journal, id: str) -> ReviewedEvent:
    recording = recordings.get(journal, id.rpartition("-")[0])
    # Analysed videos are no business of a phone's.
    if recording and recording.live:
        for event in events.reviewed(journal, recording):
            began = None if event.reason else event.detected_s
            if began is not None and episode_id(recording.id, recording.started + began) == id:
                return event
    raise EyesignError(tr("This episode is not in the journal."))


def _episode(name: str, began: float, event: ReviewedEvent) -> dict[str, Any]:
    parts = [strings.duration(event.end_s - event.start_s), strings.answer(event)]
    return {
        "id": episode_id(event.recording_id, began),
        "name": name,
        "text": " · ".join(filter(None, parts)),
        "verdict": event.verdict,
    }


def _count(listed: list[tuple[Recording, list[ReviewedEvent]]]) -> int:
    """As the History page counts: no false ones, and a squeeze on two cameras once."""
    total = history_of(query.Extract(query.Selection(), listed, [], [], listed)).total
    return total.confirmed + total.unreviewed


def _observed(recording: Recording, found: list[ReviewedEvent]) -> list[tuple[float, float]]:
    edges = [edge for event in found if event.reason for edge in (event.start_s, event.end_s)]
    moments = [recording.started + edge for edge in (0, *edges, recording.covered_s)]
    return list(zip(moments[::2], moments[1::2], strict=True))


def _length_s(spells: list[tuple[float, float]], since: float) -> float:
    """Time on two cameras counts once."""
    total_s, reached = 0.0, since
    for start, end in sorted(spells):
        total_s += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total_s
