"""Gathers what teaching learns from: one person's judged episodes, and their calm shut eyes."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile

import numpy as np

from eyesign.core.detection.spec import Equipment
from eyesign.core.errors import SourceError
from eyesign.core.journal import events, evidence, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.events import Item, Verdict
from eyesign.core.journal.recordings import Entry
from eyesign.core.review import analysis
from eyesign.core.review.footage import footage_at
from eyesign.core.types import Floats
from eyesign.core.video.reader import Recording

_CALM_RECORDINGS = 10
# Enough of a long episode to learn from.
_LONGEST_S = 6.0


def judged(journal: Journal, equipment: Equipment) -> Iterator[tuple[Floats, bool]]:
    """Each real or false episode's `evidence.example_row`s and whether it is real, oldest first.

    Episodes that the detector did not find by itself are read from the video, once, with
    `equipment`, whose gate should be off. Those whose video is gone are left out.
    """
    for entry in _theirs(journal, equipment):
        for item in events.reviewed(journal, entry):
            if item.verdict in (Verdict.REAL, Verdict.FALSE):
                packed = _example(journal, entry, item, equipment)
                if packed:
                    yield evidence.unpack(packed), item.verdict is Verdict.REAL


def calm(journal: Journal, equipment: Equipment) -> Floats:
    """Features of shut eyes far from any episode, from the latest recordings."""
    comparable = [entry for entry in _theirs(journal, equipment) if _comparable(entry, equipment)]
    kept = []
    for entry in comparable[-_CALM_RECORDINGS:]:
        # A sign that the detector missed looked calm to it, until somebody added the episode.
        signs = [
            item
            for item in events.reviewed(journal, entry)
            if item.mark and item.verdict is not Verdict.FALSE
        ]
        for time_s, packed in journal.run(
            "SELECT time_s, example FROM calm WHERE recording = ?", entry.id
        ):
            if not any(item.start_s - 1 < time_s < item.end_s + 1 for item in signs):
                kept.append(evidence.unpack(packed)[0, 1:])
    return np.array(kept, np.float32)


def _theirs(journal: Journal, equipment: Equipment) -> list[Entry]:
    return [e for e in recordings.everything(journal) if e.person == equipment.person.name]


def _comparable(entry: Entry, equipment: Equipment) -> bool:
    eyes = json.loads(entry.settings)["eyes"]
    return bool(entry.model == equipment.model and eyes == equipment.person.eyes)


def _example(journal: Journal, entry: Entry, item: Item, equipment: Equipment) -> bytes | None:
    """It is kept with the mark, since the next analysis may no longer find the episode."""
    mark = item.as_mark()
    source = f"{equipment.model} {equipment.person.eyes} {item.start_s:.2f} {item.end_s:.2f}"
    rows = journal.run(
        "SELECT example FROM marks WHERE id = ? AND example_source = ?", mark.id, source
    )
    if rows:
        return bytes(rows[0]["example"])
    found = None
    if _comparable(entry, equipment) and item.detected_s is not None:
        rows = journal.run(
            "SELECT example FROM evidence WHERE recording = ? AND start_s = ?",
            entry.id,
            item.detected_s,
        )
        found = rows[0]["example"] if rows else None
    unmoved = (mark.start_s, mark.end_s) == (mark.anchor_start_s, mark.anchor_end_s)
    packed: bytes | None = found if found and unmoved else _read(entry, item, equipment) or found
    if packed:
        journal.run(
            "UPDATE marks SET example_source = ?, example = ? WHERE id = ?", source, packed, mark.id
        )
    return packed


def _read(entry: Entry, item: Item, equipment: Equipment) -> bytes | None:
    if not (footage := footage_at(entry, item.start_s)):
        return None
    path, offset_s = footage
    start_s, end_s = item.start_s - offset_s, min(item.end_s, item.start_s + _LONGEST_S) - offset_s
    try:
        with (
            Recording(path) as recording,
            closing(analysis.steps(recording, equipment, analysis.aim_of(entry), start_s)) as steps,
        ):
            rows = [evidence.example_row(s) for s in takewhile(lambda s: s.time_s < end_s, steps)]
    except SourceError:
        return None
    return evidence.pack([row for row in rows if row is not None])
