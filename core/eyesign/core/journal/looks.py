"""The index of a video file: how the eyes looked and where they were, four times a second."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from eyesign.core.journal.database import Journal, decoded
from eyesign.core.types import Floats, Step

EVERY_S = 0.25
CORNERS = [36, 45, 48, 54]
"""The landmarks that place a face: the outer corners of the eyes and of the mouth."""
# Finer than a camera's noise moves a look. Rounding to it halves the index.
_GRAIN = 1 / 32

Row = tuple[float, float, Floats, Floats]


@dataclass(frozen=True)
class Looks:
    """Looks with their times, scores and places, in order of time."""

    times: NDArray[np.float64]
    scores: Floats
    corners: Floats
    """Looks x `CORNERS` x 2 pixels."""
    looks: Floats

    @classmethod
    def of_rows(cls, rows: Iterable[Row]) -> Self:
        times, *others = list(zip(*rows, strict=True)) or [()] * 4
        return cls(np.array(times, float), *(np.array(each, np.float32) for each in others))

    @classmethod
    def of_steps(cls, steps: Iterable[Step]) -> Self:
        rows: list[Row] = []
        for step in steps:
            if row := row_of(step, rows[-1][0] if rows else -math.inf):
                rows.append(row)
        return cls.of_rows(rows)

    def __len__(self) -> int:
        return len(self.times)

    def between(self, start_s: float, end_s: float) -> "Looks":
        part = slice(*np.searchsorted(self.times, (start_s - 1e-6, end_s - 1e-6)))
        return Looks(self.times[part], self.scores[part], self.corners[part], self.looks[part])


def row_of(step: Step, last_s: float) -> Row | None:
    """Return a step's look if one is due. At even times, shut eyes count no more than open ones."""
    seen = step.prediction
    if not (seen and step.tracked) or seen.look is None or step.time_s < last_s + EVERY_S:
        return None
    return step.time_s, seen.score, step.tracked.face.points[CORNERS], seen.look


def add(journal: Journal, recording_id: str, new: Looks) -> None:
    """Store looks in one row: their count, their times, and then the rest of each."""
    rounded = np.round(new.looks / _GRAIN) * _GRAIN
    values = np.column_stack([new.scores, new.corners.reshape(len(new), -1), rounded])
    packed = np.append(len(new), new.times).astype("<f8").tobytes() + values.astype("<f2").tobytes()
    row = (recording_id, new.times[0], new.times[-1], zlib.compress(packed))
    journal.run("INSERT OR REPLACE INTO looks VALUES (?, ?, ?, ?)", *row)


def of(journal: Journal, recording_id: str, start_s: float = 0, end_s: float = math.inf) -> Looks:
    """Return a recording's looks, as its own model and choice of eyes made them."""
    query = "SELECT rows FROM looks WHERE recording = ? AND end_s >= ? AND start_s < ?"
    parts = []
    for (packed,) in journal.run(f"{query} ORDER BY start_s", recording_id, start_s, end_s):
        if raw := decoded(zlib.decompress, packed):
            count = int(np.frombuffer(raw, "<f8", 1)[0])
            rest = np.frombuffer(raw, "<f2", offset=8 + 8 * count).reshape(count, -1)
            parts.append((np.frombuffer(raw, "<f8", count, offset=8), rest))
    if not parts:
        return Looks.of_rows([])
    times, values = (np.concatenate(each) for each in zip(*parts, strict=True))
    scores, corners, looks = np.split(values.astype(np.float32), [1, 1 + 2 * len(CORNERS)], axis=1)
    whole = Looks(times, scores[:, 0], corners.reshape(len(times), -1, 2), looks)
    return whole.between(start_s, end_s)


def indexed(journal: Journal) -> set[str]:
    """Return the ids of the recordings that have looks."""
    query = "SELECT id FROM recordings WHERE EXISTS (SELECT 1 FROM looks WHERE recording = id)"
    return {id for (id,) in journal.run(query)}


def forget(journal: Journal, recording_id: str, from_s: float) -> None:
    """Delete the looks from this time on."""
    query = "SELECT min(start_s) FROM looks WHERE recording = ? AND end_s >= ?"
    if (first_s := journal.run(query, recording_id, from_s - 1e-3)[0][0]) is not None:
        kept = of(journal, recording_id, first_s, from_s - 1e-3)
        journal.run("DELETE FROM looks WHERE recording = ? AND start_s >= ?", recording_id, first_s)
        if len(kept):
            add(journal, recording_id, kept)
