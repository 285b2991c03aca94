"""Finds the video behind a moment of a recording: its own file, or a clip saved while watching."""

from pathlib import Path

from eyesign.core.journal import clips
from eyesign.core.journal.recordings import Entry


def footage_at(entry: Entry, time_s: float) -> tuple[Path, float] | None:
    """The file that may hold this time, and when in the recording that file starts."""
    if entry.path and Path(entry.path).is_file():
        return Path(entry.path), 0.0
    begun = [(path, start_s) for start_s, path in clips.clips_of(entry.id) if start_s <= time_s]
    return begun[-1] if begun else None
