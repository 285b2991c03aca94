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
    area: Annotated[
        tuple[float, float, float, float] | None,
        typer.Option(
            metavar="LEFT TOP RIGHT BOTTOM", help="Where the bed is, in fractions of the picture."
        ),
    ] = None,
    detector: options.DetectorOption = DetectorKind.NETWORK,
    gate: options.GateOption = GateKind.ADAPTIVE,
    tracker: options.TrackerOption = TrackerKind.MEDIAPIPE,
    model: options.ModelOption = None,
) -> None:
    """Analyse videos at full speed, into the journal."""
    if frames and out is None:
        raise typer.BadParameter("--frames needs --out DIR.")
    if area and not (0 <= area[0] < area[2] <= 1 and 0 <= area[1] < area[3] <= 1):
        raise typer.BadParameter("--area takes fractions from 0 to 1, such as 0 0 0.5 1.")

    from eyesign.app.terminal.batch import Batch
    from eyesign.core.types import Area, Target

    config = options.checked_config(detector, gate, tracker, model)
    batch = Batch(config, person, Target(Area(*area)) if area else None, out, frames)
    if not batch.run(paths, jobs or min(os.cpu_count() or 1, 4)):
        raise typer.Exit(1)
