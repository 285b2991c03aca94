"""Finds the video behind a moment of a recording: its own file, or a clip saved while watching."""

from pathlib import Path

from eyesign.core.journal import clips
from eyesign.core.journal.recordings import Recording


def footage_at(recording: Recording, time_s: float) -> tuple[Path, float] | None:
    """The file that may hold this time, and when in the recording that file starts."""
    if recording.path and Path(recording.path).is_file():
        return Path(recording.path), 0.0
    begun = [(path, start_s) for start_s, path in clips.clips_of(recording.id) if start_s <= time_s]
    return begun[-1] if begun else None
