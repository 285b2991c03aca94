"""`eyesign analyze`, and the hidden command that works the window's queue of files."""

import gc
import os
from pathlib import Path
from typing import Annotated

import typer

from eyesign.app.commands import options
from eyesign.core.config import DetectorKind, GateKind, TrackerKind
from eyesign.core.errors import EyesignError

_MAX_JOBS = 16


def analyze(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", readable=False, help="Videos or folders.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Where to write each video's events."),
    ] = None,
    frames: Annotated[
        bool, typer.Option("--frames", help="Also write every step's scores.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=_MAX_JOBS, metavar="N", help="Videos at a time.")
    ] = None,
    person: options.PersonOption = None,
    area: options.AreaOption = None,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="TIME",
            help="When filming began, such as “2026-03-31 22:30”. Later videos follow the first.",
        ),
    ] = None,
    fps: Annotated[
        float | None,
        typer.Option(metavar="N", help="Frames a second of raw streams, such as .h264 files."),
    ] = None,
    detector: options.DetectorOption = DetectorKind.NETWORK,
    gate: options.GateOption = GateKind.ADAPTIVE,
    tracker: options.TrackerOption = TrackerKind.MEDIAPIPE,
    model: options.ModelOption = None,
) -> None:
    """Analyse videos at full speed, into the journal."""
    if frames and out is None:
        raise typer.BadParameter("--frames needs --out DIR.")
    # What is loaded from here on lasts to the end, so collecting garbage among it wastes time.
    gc.disable()
    target = options.checked_target(area)

    from eyesign.app.services.batch import Batch
    from eyesign.app.terminal import analysing
    from eyesign.core.analysis.retiming import StartError
    from eyesign.core.video.name_times import parse_start
    from eyesign.core.video.reader import MAX_FPS

    if fps is not None and not 1 <= fps <= MAX_FPS:
        raise typer.BadParameter(f"--fps takes a number from 1 to {MAX_FPS}.")
    try:
        first = None if start is None else parse_start(start)
    except EyesignError as error:
        raise typer.BadParameter(str(error), param_hint="--start") from error
    config = options.checked_config(detector, gate, tracker, model)
    gc.freeze()
    gc.enable()
    batch = Batch(config, person, target, out, frames, first, fps)
    try:
        whole = analysing.analyze(batch, paths, jobs or min(os.cpu_count() or 1, 4))
    except StartError as error:
        raise typer.BadParameter(str(error), param_hint="--start") from error
    if not whole:
        raise typer.Exit(1)


def work(parent: int) -> None:
    from eyesign.app.services import waiting

    waiting.work(parent)
