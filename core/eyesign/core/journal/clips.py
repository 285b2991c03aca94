"""Where the clips of live episodes are kept, and for how long."""

from contextlib import suppress
from pathlib import Path

from eyesign.core.system import paths, removal

MARGIN_S = 5.0
"""A clip starts this long before its episode and ends this long after."""
_DISCARDED = "discarded"


def folder() -> Path:
    return paths.home() / "clips"


def path_for(recording_id: str, start_s: float) -> Path:
    """Return a clip's path. Its name says when in the recording it starts."""
    return folder() / recording_id / f"{round(start_s * 1000)}.mkv"


def everything() -> list[Path]:
    """Return all clips but those that wait for `sweep`."""
    return [clip for clip in folder().glob("*/*.mkv") if not clip.with_name(_DISCARDED).exists()]


def clips_of(recording_id: str) -> list[tuple[float, Path]]:
    """Return each clip of a recording with its start, in order."""
    found = (folder() / recording_id).glob("*.mkv")
    return sorted((int(p.stem) / 1000, p) for p in found if p.stem.lstrip("-").isdigit())


def discard(recording_ids: set[str]) -> list[Path]:
    """Delete their clips. Returns the folders that could not go, which are marked for `sweep`."""
    left = removal.remove(each for each in folder().glob("*") if each.name in recording_ids)
    for each in left:
        with suppress(OSError):
            (each / _DISCARDED).touch(mode=0o600)
    return left


def sweep() -> None:
    """Delete the clips that were open when they were discarded."""
    discard({mark.parent.name for mark in folder().glob(f"*/{_DISCARDED}")})


def prune(now: float, days: float, gigabytes: float) -> None:
    """Delete the clips that are too old, and then the oldest until the rest fit."""
    sweep()
    room = gigabytes * 1e9
    # Another camera, or another copy of eyesign, may be deleting them too.
    with suppress(FileNotFoundError):
        for clip in sorted(everything(), key=lambda path: -path.stat().st_mtime):
            room -= clip.stat().st_size
            if room < 0 or now - clip.stat().st_mtime > days * 86400:
                # One that is being played goes next time, and must not shield the older ones.
                with suppress(PermissionError):
                    clip.unlink()
