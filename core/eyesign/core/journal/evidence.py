"""What the detector saw: the trace of every step, and each episode's eye crops and features."""

import io
import zlib
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.journal.database import Journal
from eyesign.core.types import Floats, Image, Step

TRACE = np.dtype(
    [("time_s", "<f8"), ("face", "?"), ("gate", "?"), ("blink", "<f2"), ("score", "<f2")]
)
"""`blink` and `score` are NaN on steps that were not observed."""
Trace = NDArray[np.void]


def trace_row(step: Step) -> tuple[float, bool, bool, float, float]:
    if step.prediction is None:
        return step.time_s, step.tracked is not None, False, np.nan, np.nan
    return step.time_s, True, step.prediction.gate, step.prediction.blink, step.prediction.score


def add_trace(journal: Journal, recording_id: str, trace: Trace) -> None:
    start_s, packed = float(trace["time_s"][0]), zlib.compress(trace.tobytes())
    journal.run("INSERT OR REPLACE INTO traces VALUES (?, ?, ?)", recording_id, start_s, packed)


def trace_of(journal: Journal, recording_id: str) -> Trace:
    rows = journal.run(
        "SELECT steps FROM traces WHERE recording = ? ORDER BY start_s", recording_id
    )
    return np.frombuffer(b"".join(zlib.decompress(row["steps"]) for row in rows), TRACE)


def crops_of(
    journal: Journal, recording_id: str, start_s: float
) -> tuple[bytes | None, bytes | None]:
    """JPEGs of the eyes before and during the episode that the detector found at `start_s`."""
    rows = journal.run(
        "SELECT before, during FROM evidence WHERE recording = ? AND start_s = ?",
        recording_id,
        start_s,
    )
    return (rows[0]["before"], rows[0]["during"]) if rows else (None, None)


def jpeg(image: Image, quality: int = 90) -> bytes:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def example_row(step: Step) -> Floats | None:
    """A step's score followed by its features, if it has any."""
    if step.prediction is None or step.prediction.features is None:
        return None
    return np.append(np.float32(step.prediction.score), step.prediction.features)


def pack(rows: list[Floats]) -> bytes | None:
    if not rows:
        return None
    buffer = io.BytesIO()
    np.save(buffer, np.array(rows, np.float16))
    return buffer.getvalue()


def unpack(packed: bytes) -> Floats:
    rows: NDArray[Any] = np.load(io.BytesIO(packed))
    return rows.astype(np.float32)
