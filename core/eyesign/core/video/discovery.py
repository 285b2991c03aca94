"""Finds the videos in a folder."""

import math
import os
import stat
from pathlib import Path

# fmt: off
SUFFIXES = frozenset({
    ".264", ".265", ".3g2", ".3gp", ".asf", ".avi", ".dav", ".dv", ".f4v", ".flv", ".gif", ".h264",
    ".h265", ".hevc", ".m2t", ".m2ts", ".m2v", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mod", ".mov",
    ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".tod", ".ts", ".vob", ".webm", ".wmv",
})
# Systems and network drives keep deleted files, snapshots and previews in these.
_HIDDEN = frozenset({
    "#recycle", "#snapshot", "$recycle.bin", "@eadir", "@recently-snapshot", "@recycle", "__macosx",
    "found.000", "lost+found", "lost.dir", "network trash folder", "recycled", "recycler",
    "system volume information", "temporary items",
})
# fmt: on


def videos_in(path: Path, most: float = math.inf) -> list[Path]:
    """List the videos in and below a folder, without hidden ones, or just a path that is none.

    A folder that cannot be read is listed too, so that it fails by name and is not passed over.
    The search ends early once it has found more than `most`.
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
        below[:] = [name for name in below if _is_shown(name) and not _is_marked(folder, name)]
        files = (Path(folder, name) for name in filter(_is_shown, names))
        found += [file for file in files if file.suffix.lower() in SUFFIXES]
        if len(found) > most:
            break
    return sorted(found + [Path(error.filename) for error in errors])


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _HIDDEN


def _is_marked(folder: str, name: str) -> bool:
    """Return whether Windows or macOS has this folder marked as hidden."""
    try:
        status = Path(folder, name).lstat()
    except OSError:
        return False
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)
