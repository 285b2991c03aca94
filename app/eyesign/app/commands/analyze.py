"""`eyesign analyze`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from eyesign.app.commands import options
from eyesign.core.config import DetectorKind, GateKind, TrackerKind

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
    detector: options.DetectorOption = DetectorKind.NETWORK,
    gate: options.GateOption = GateKind.ADAPTIVE,
    tracker: options.TrackerOption = TrackerKind.MEDIAPIPE,
    model: options.ModelOption = None,
) -> None:
    """Analyse videos at full speed, into the journal."""
    if frames and out is None:
        raise typer.BadParameter("--frames needs --out DIR.")
    target = options.checked_target(area)

    from eyesign.app.terminal.batch import Batch

    config = options.checked_config(detector, gate, tracker, model)
    batch = Batch(config, person, target, out, frames)
    if not batch.run(paths, jobs or min(os.cpu_count() or 1, 4)):
        raise typer.Exit(1)
