"""Shows the progress of `analyze`, and prints each video's result."""

import sys
from functools import partial
from pathlib import Path

from eyesign.app.services.batch import Analysed, Batch
from eyesign.app.terminal.printer import WHICH_FACE_ADVICE, progress_bar
from eyesign.core.records import Recording
from eyesign.core.system import dates
from eyesign.core.system.dates import clock
from eyesign.core.types import GapReason


def analyze(batch: Batch, paths: list[Path], jobs: int) -> bool:
    """Run a batch with a progress bar, and return whether every input was read whole."""
    with progress_bar("Analysing") as progress:
        return batch.run(paths, jobs, partial(_report, batch), _warn, progress)


def _warn(text: str) -> None:
    # One write, so that two threads' lines do not run together.
    print(f"{text}\n", end="", file=sys.stderr)


def _report(batch: Batch, result: Analysed) -> None:
    video, stem = result.video, result.stem
    for warning in _warnings(result, batch.fps):
        _warn(f"{video}: {warning}")
    if not result.recording.problem:
        start = "" if batch.start is None else f"; filmed from {_start(result.recording)}"
        renamed = f" (written as {stem.name})" if stem and stem.name != video.name else ""
        print(f"{video}: {_episodes(result)}{start}{renamed}", flush=True)


def _start(recording: Recording) -> str:
    return dates.date_and_time(recording.started, seconds=True)


def _episodes(result: Analysed) -> str:
    recording, found, continues = result.recording, result.events, result.continues
    gaps = [event for event in found if event.reason]
    unobserved_s = sum(gap.end_s - gap.start_s for gap in gaps)
    reasons = ", ".join(sorted({str(gap.reason) for gap in gaps}))
    if unobserved_s >= recording.duration_s - 0.01:
        return f"nothing could be observed ({reasons})"
    starts = [clock(event.start_s) for event in found if not event.reason]
    starts = starts[1:] if continues else starts
    text = (
        f"{len(starts)} episode{'' if len(starts) == 1 else 's'} in {clock(recording.duration_s)}"
    )
    if starts:
        text += f", at {', '.join(starts[:8])}{', …' if starts[8:] else ''}"
    if gaps:
        text += f"; {clock(unobserved_s)} unobserved ({reasons})"
    if before := result.before:
        text += f"; {'ends a squeeze' if continues else 'goes on'} from {before.name}"
    return text


def _warnings(result: Analysed, fps: float | None) -> list[str]:
    recording, found = result.recording, []
    gaps = [e for e in result.events if e.reason is GapReason.WHICH_FACE]
    if unsure_s := sum(gap.end_s - gap.start_s for gap in gaps):
        found.append(
            f"for {clock(unsure_s)} eyesign could not tell whose face to watch. "
            f"{WHICH_FACE_ADVICE}."
        )
    if recording.time_doubt:
        found.append(
            f"its start time, {_start(recording)}, may be wrong: "
            f"{recording.time_doubt}. --start sets it."
        )
    if recording.assumed_fps:
        found.append(
            f"it states no frame rate, so {recording.assumed_fps:g} frames a second were assumed. "
            "--fps sets it."
        )
    if fps and not recording.fps:
        found.append("it has a time for each frame, so --fps was not used.")
    if recording.clock_doubt:
        found.append(
            f"the picture's clock may be wrong, and its episodes' times with it: "
            f"{recording.clock_doubt}."
        )
    if recording.speed:
        kind = "slow motion" if recording.speed < 1 else "a time-lapse"
        found.append(
            f"it is {kind}, at {recording.speed:g} times real speed. Its episodes and their "
            "lengths are not to be trusted."
        )
    return found
