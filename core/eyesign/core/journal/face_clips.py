"""Face clips: a few seconds of live eye crops and BlendShapes, which any detector can score again.

One is kept when somebody marks a moment, and of some quiet moments. Their table is `moments`.
"""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.journal import evidence
from eyesign.core.journal.database import Journal, decoded
from eyesign.core.journal.looks import CORNERS
from eyesign.core.person import Eyes
from eyesign.core.records import ReviewedEvent
from eyesign.core.types import CropShape, Floats, Image, Step

# A moment that somebody has spoken of stays with their annotation, beyond the days and the size.
_UNANSWERED = (
    "night IS NOT NULL AND NOT EXISTS (SELECT 1 FROM marks WHERE marks.recording = "
    "moments.recording AND marks.start_s < moments.end_s AND moments.start_s < marks.end_s)"
)
# The eyes "before" a moment are from this long before it.
_BEFORE_S = 1.0
_FORMAT = 1
_JPEG_QUALITY = 92


@dataclass(frozen=True)
class FaceClip:
    """The steps at which the face was seen."""

    times: NDArray[np.float64]
    greys: NDArray[np.uint8]
    """Steps x height x width."""
    blendshapes: Floats
    """Steps x 52. A row is NaN where the tracker gave none."""
    corners: Floats
    shape: CropShape
    rate_hz: float

    def crop_at(self, time_s: float) -> Image:
        return np.repeat(self.greys[np.abs(self.times - time_s).argmin(), ..., None], 3, axis=2)


def pack(steps: Iterable[Step], shape: CropShape, rate_hz: float, exact: bool) -> bytes:
    """Encode steps as a face clip. An `exact` one scores just as they did, at twice the size."""
    times, seen = zip(*((s.time_s, s.tracked) for s in steps if s.tracked), strict=True)
    strip = np.concatenate([each.crop for each in seen])
    quality = [] if exact else [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY]
    shapes = [each.face.blendshapes for each in seen]
    buffer = io.BytesIO()
    np.savez(
        buffer,
        about=np.array([_FORMAT, rate_hz, *shape.spans, shape.rise]),
        times=np.array(times),
        strip=cv2.imencode(".png" if exact else ".jpg", strip, quality)[1],
        blendshapes=np.array(
            [np.full(52, np.nan) if each is None else each for each in shapes],
            np.float32 if exact else np.float16,
        ),
        corners=np.array([each.face.points[CORNERS] for each in seen], np.float32),
    )
    return buffer.getvalue()


def unpack(packed: bytes) -> FaceClip:
    with np.load(io.BytesIO(packed)) as stored:
        _, rate_hz, wide, high, rise = stored["about"].tolist()
        strip = np.asarray(cv2.imdecode(stored["strip"], cv2.IMREAD_GRAYSCALE), np.uint8)
        greys = strip.reshape(len(times := stored["times"]), -1, strip.shape[1])
        shape = CropShape((greys.shape[2], greys.shape[1]), (wide, high), rise)
        shapes = stored["blendshapes"].astype(np.float32)
        return FaceClip(times, greys, shapes, stored["corners"], shape, rate_hz)


@dataclass(frozen=True, eq=False)
class QuietClip:
    """The facts of a face clip that did not alert, without its pictures."""

    id: str
    recording_id: str
    start_s: float
    end_s: float
    source: str
    """What made its look: see `source_of`."""
    look: Floats
    unusual: float
    """The distance of that look from the face's usual one at the time."""
    score: float
    size: int
    """In bytes."""
    person: str | None
    started: float
    """When its recording did."""


def source_of(model: str, eyes: Eyes) -> str:
    """Name what made a look. Two looks can be compared only if this is the same."""
    return f"{model} {eyes}"


def add_marked(
    journal: Journal, id: str, recording_id: str, span: tuple[float, float], samples: bytes
) -> None:
    """Store the clip of a moment that somebody marked."""
    columns = "id, recording, from_s, to_s, start_s, end_s, samples"
    query = f"INSERT OR IGNORE INTO moments ({columns}) VALUES (?1, ?2, ?3, ?4, ?3, ?4, ?5)"
    journal.run(query, id, recording_id, *span, samples)


def add_quiet(
    journal: Journal, new: QuietClip, night: str, span: tuple[float, float], samples: bytes
) -> None:
    """Store a quiet clip. `span` is that of its samples, which begin before its moment."""
    row = (new.id, new.recording_id, *span, new.start_s, new.end_s, night, new.source)
    about = (_packed(new.look), new.unusual, new.score, samples)
    journal.run(f"INSERT INTO moments VALUES ({', '.join('?' * 12)})", *row, *about)


def renew(journal: Journal, moment: QuietClip) -> None:
    """Store how another model sees it."""
    query = "UPDATE moments SET (source, look, unusual, score) = (?, ?, ?, ?) WHERE id = ?"
    journal.run(query, moment.source, _packed(moment.look), moment.unusual, moment.score, moment.id)


def delete(journal: Journal, id: str) -> None:
    journal.run("DELETE FROM moments WHERE id = ?", id)


def of_recording(journal: Journal, recording_id: str) -> list[QuietClip]:
    return _quiet(journal, "recording = ? AND night IS NOT NULL ORDER BY start_s", recording_id)


def of_night(journal: Journal, night: str) -> list[QuietClip]:
    """Return everybody's clips that count against a night's size."""
    return _quiet(journal, f"night = ? AND {_UNANSWERED}", night)


def sizes(journal: Journal) -> dict[str, int]:
    """Return each night's bytes of unanswered clips."""
    query = f"SELECT night, sum(length(samples)) FROM moments WHERE {_UNANSWERED} GROUP BY night"
    return dict(map(tuple, journal.run(query)))


def filmed_before(journal: Journal, moment: float) -> list[str]:
    """Return the ids of the unanswered clips from before this moment."""
    return [each.id for each in _quiet(journal, f"started + start_s < ? AND {_UNANSWERED}", moment)]


def delete_unanswered(journal: Journal) -> None:
    journal.run(f"DELETE FROM moments WHERE {_UNANSWERED}")


def at(journal: Journal, recording_id: str, time_s: float) -> FaceClip | None:
    """Return the best clip of a time. A marked one is exact, and has more calm before it."""
    holding = "recording = ?1 AND from_s - 0.5 <= ?2 AND ?2 < to_s"
    best = "night IS NOT NULL, NOT (start_s <= ?2 AND ?2 < end_s), to_s < ?2 + 2, from_s"
    query = f"SELECT id FROM moments WHERE {holding} ORDER BY {best} LIMIT 1"
    return next((get(journal, id) for (id,) in journal.run(query, recording_id, time_s)), None)


def get(journal: Journal, id: str) -> FaceClip | None:
    """Return a clip, or None if it is damaged or has been pruned since it was listed."""
    rows = journal.run("SELECT samples FROM moments WHERE id = ?", id)
    return decoded(unpack, rows[0][0]) if rows else None


def spans_in(journal: Journal, recording_id: str) -> list[tuple[str, float, float]]:
    """Return each clip's id, start and end, the marked ones first."""
    where = "recording = ? ORDER BY night IS NOT NULL, from_s"
    rows = journal.run(f"SELECT id, from_s, to_s FROM moments WHERE {where}", recording_id)
    return list(map(tuple, rows))


def eyes_of(journal: Journal, event: ReviewedEvent) -> list[bytes | None]:
    """Return JPEGs of the eyes before and during an episode, whoever found it."""
    pictures = evidence.of_episode(journal, event.recording_id, event.detected_s)[:2]
    middle_s = (event.start_s + event.end_s) / 2
    if not any(pictures) and (kept := at(journal, event.recording_id, middle_s)):
        return [evidence.jpeg(kept.crop_at(t)) for t in (event.start_s - _BEFORE_S, middle_s)]
    return pictures


def _packed(look: Floats) -> bytes:
    return look.astype("<f2").tobytes()


def _quiet(journal: Journal, where: str, value: object) -> list[QuietClip]:
    rows = journal.run(
        "SELECT moments.id, recording AS recording_id, start_s, end_s, source, look, unusual, "
        "score, length(samples) AS size, person, started "
        f"FROM moments JOIN recordings ON recordings.id = recording WHERE {where}",
        value,
    )
    return [
        QuietClip(**{**dict(row), "look": np.frombuffer(row["look"], "<f2").astype(np.float32)})
        for row in rows
    ]
