"""`eyesign evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyesign.app.commands import options
from eyesign.core.config import DetectorKind, GateKind, TrackerKind
from eyesign.core.errors import SourceError

if TYPE_CHECKING:
    from eyesign.core.labels.evaluation import Tally


def evaluate(
    labels: Annotated[Path, typer.Argument(metavar="LABELS", help="A CSV, XLSX or ELAN file.")],
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score only this split.")
    ] = None,
    detector: options.DetectorOption = DetectorKind.NETWORK,
    gate: options.GateOption = GateKind.ADAPTIVE,
    tracker: options.TrackerOption = TrackerKind.MEDIAPIPE,
    model: options.ModelOption = None,
) -> None:
    """Score a detector against labelled videos."""
    from eyesign.core.labels.evaluation import Tally, score_video
    from eyesign.core.labels.files import read_labels
    from eyesign.models import loading

    videos = read_labels(labels, split)
    pipeline = loading.load_pipeline(options.checked_config(detector, gate, tracker, model))
    total, scored = Tally(), 0
    for video in videos:
        try:
            one = score_video(video, pipeline)
        except SourceError as error:
            options.warn(f"{video.path}: {error}")
            continue
        total, scored = total + one, scored + 1
        if one.closures or one.false_alerts:
            found = f"{one.found} of {one.closures} found, {one.false_alerts} false"
            typer.echo(f"{video.path.name}: {found}")
    if scored:
        typer.echo(f"\nVideos scored: {scored} of {len(videos)}")
        _report(total)
    if scored < len(videos):
        raise typer.Exit(1)


def _report(total: "Tally") -> None:
    typer.echo(f"Episodes found: {total.found} of {total.closures}")
    typer.echo(f"False alerts: {total.false_alerts}")
    shares = {
        "Precision": total.precision,
        "Recall": total.recall,
        "F1": total.f1,
        "Balanced accuracy": total.balanced_accuracy,
    }
    for name, share in shares.items():
        typer.echo(f"{name}: {'undefined' if share is None else f'{share:.3f}'}")
    typer.echo(f"Unobserved: {total.unobserved_s:.1f} s of {total.duration_s:.1f} s")
