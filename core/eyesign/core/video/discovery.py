"""Finds the videos in a folder."""

import os
from pathlib import Path

# fmt: off
SUFFIXES = frozenset({
    ".264", ".265", ".3g2", ".3gp", ".asf", ".avi", ".dav", ".dv", ".f4v", ".flv", ".gif", ".h264",
    ".h265", ".hevc", ".m2t", ".m2ts", ".m2v", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mod", ".mov",
    ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".tod", ".ts", ".vob", ".webm", ".wmv",
})
# fmt: on


def videos_in(path: Path) -> list[Path]:
    """The videos in and below a folder, or just the path if it is not one.

    A folder that cannot be read is listed too, so that it fails by name and is not passed over.
    """
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    visited: set[Path] = set()
    errors: list[OSError] = []
    for folder, below, names in os.walk(path, onerror=errors.append, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            below.clear()
            continue
        visited.add(real)
        files = (Path(folder, name) for name in names if not name.startswith("."))
        found += [file for file in files if file.suffix.lower() in SUFFIXES]
    return sorted(found + [Path(error.filename) for error in errors])
