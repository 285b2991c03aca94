"""What the detector saw: the trace of every step, and each episode's eye crops and features."""

import io
import zlib
from collections.abc import Iterable

import cv2
import numpy as np

from eyesign.core.journal.database import Journal, decoded
from eyesign.core.types import SHUT_GATE_LOGIT, Floats, Grey, Image, Prediction, Step, Trace

TRACE = np.dtype(
    [("time_s", "<f8"), ("face", "?"), ("gate", "?"), ("blink", "<f2"), ("score", "<f2")]
)
"""`blink` and `score` are NaN on steps that were not observed."""
TraceRow = tuple[float, bool, bool, float, float]


def trace_row(step: Step) -> TraceRow:
    if prediction := step.prediction:
        return step.time_s, True, prediction.gate, prediction.blink, prediction.score
    return step.time_s, step.tracked is not None, False, np.nan, np.nan


def add_trace(journal: Journal, recording_id: str, trace: Trace) -> None:
    start_s, packed = float(trace["time_s"][0]), zlib.compress(trace.tobytes())
    journal.run("INSERT OR REPLACE INTO traces VALUES (?, ?, ?)", recording_id, start_s, packed)


def trace_of(journal: Journal, recording_id: str) -> Trace:
    query = "SELECT steps FROM traces WHERE recording = ? ORDER BY start_s"
    parts = (decoded(zlib.decompress, steps) for (steps,) in journal.run(query, recording_id))
    return np.frombuffer(b"".join(filter(None, parts)), TRACE)


def of_episode(journal: Journal, recording_id: str, start_s: float | None) -> list[bytes | None]:
    """Return JPEGs of the eyes before and during a detected episode, and its `pack`ed steps."""
    query = "SELECT before, during, example FROM evidence WHERE recording = ? AND start_s = ?"
    rows = journal.run(query, recording_id, start_s)
    return list(rows[0]) if rows else [None] * 3


def calm_of(journal: Journal, recording_id: str) -> list[tuple[float, Floats]]:
    """Return the times and features of shut eyes that were nowhere near an alert."""
    rows = journal.run("SELECT time_s, example FROM calm WHERE recording = ?", recording_id)
    return [(time_s, unpack(packed)[0][0]) for time_s, packed in rows]


def jpeg(image: Image | Grey, quality: int = 90) -> bytes:
    bgr = image[..., ::-1] if image.ndim == 3 else image
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def image_of(picture: bytes) -> Image:
    """Decode what `jpeg` made."""
    image = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR_RGB)
    return np.asarray(image, np.uint8)


def features_of(prediction: Prediction) -> Floats | None:
    """Return a step's features. Behind a shut gate, where signs alert, they come from its look."""
    if prediction.features is None and prediction.look is not None:
        return np.insert(prediction.look, 0, SHUT_GATE_LOGIT)
    return prediction.features


def pack(predictions: Iterable[Prediction | None]) -> bytes | None:
    """Encode the score and features of each prediction that has any."""
    rows = [np.hstack([p.score, f]) for p in predictions if p and (f := features_of(p)) is not None]
    buffer = io.BytesIO()
    np.save(buffer, np.array(rows, np.float16))
    return buffer.getvalue() if rows else None


def unpack(packed: bytes) -> tuple[Floats, Floats]:
    """Decode what `pack` made into steps x features, and each step's score."""
    rows = np.load(io.BytesIO(packed)).astype(np.float32)
    return rows[:, 1:], rows[:, 0]
