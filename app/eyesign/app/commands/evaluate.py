"""`eyesign evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from eyesign.app.commands import options
from eyesign.core.config import DetectorKind, GateKind, PipelineConfig, TrackerKind


def evaluate(
    labels: Annotated[
        list[Path], typer.Argument(metavar="LABELS...", help="Tables, ELAN files or exports.")
    ],
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score only this split.")
    ] = None,
    journal: Annotated[
        bool, typer.Option("--journal", help="Score what was analysed before, as Review does.")
    ] = False,
    detector: options.DetectorOption = DetectorKind.NETWORK,
    gate: options.GateOption = GateKind.ADAPTIVE,
    tracker: options.TrackerOption = TrackerKind.MEDIAPIPE,
    model: options.ModelOption = None,
) -> None:
    """Score a detector against labelled videos."""
    from eyesign.app.present import agreement
    from eyesign.app.services import evaluating
    from eyesign.app.terminal.printer import progress_bar
    from eyesign.core.system import paths
    from eyesign.models import loading

    if journal and PipelineConfig(detector, gate, tracker, model) != PipelineConfig():
        raise typer.BadParameter("--journal runs no detector, so it takes no options for one.")
    videos = evaluating.read(labels, split)
    if journal:
        results = evaluating.against_journal(videos)
    else:
        pipeline = loading.load_pipeline(options.checked_config(detector, gate, tracker, model))
        with options.clearing_up(), progress_bar("Analysing") as progress:
            results = evaluating.against(pipeline, videos, progress)
    names = paths.tails([str(video.path) for video in videos])
    for each in results:
        if each.problem:
            options.warn(f"{each.video.path}: {each.problem}")
        if (one := each.tally).closures or one.false_alerts:
            found = f"{one.found} of {one.closures} found, {one.false_alerts} false"
            typer.echo(f"{names[str(each.video.path)]}: {found}")
        for disagreement in one.disagreements:
            typer.echo(f"  {agreement.disagreement(disagreement)}")
    if scored := sum(not each.problem for each in results):
        typer.echo(f"\nVideos scored: {scored} of {len(videos)}")
        total, share = evaluating.total(results), agreement.share
        typer.echo(f"Episodes found: {total.found} of {total.closures}")
        typer.echo(f"False alerts: {total.false_alerts}")
        typer.echo(f"Precision: {share(total.precision)}\nRecall: {share(total.recall)}")
        typer.echo(f"Balanced accuracy: {share(total.balanced_accuracy)}")
        typer.echo(f"Unobserved: {total.unobserved_s:.1f} s of {total.duration_s:.1f} s")
        for name, value, meaning in agreement.figures(total):
            typer.echo(f"{name}: {value}\n  {meaning}")
    if scored < len(videos):
        raise typer.Exit(1)
