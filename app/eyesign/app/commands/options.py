"""Options and output that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from eyesign.core.config import DetectorKind, GateKind, PipelineConfig, TrackerKind

DetectorOption = Annotated[
    DetectorKind, typer.Option(case_sensitive=False, help="The network, or the BlendShape rule.")
]
GateOption = Annotated[GateKind, typer.Option(case_sensitive=False, help="When the detector runs.")]
TrackerOption = Annotated[
    TrackerKind, typer.Option(case_sensitive=False, help="What follows the face.")
]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A detector written by `eyesign train detector`.")
]
PersonOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose face it is. Their profile is used.")
]


def warn(message: str) -> None:
    typer.echo(message, err=True)


def checked_config(
    detector: DetectorKind, gate: GateKind, tracker: TrackerKind, model: Path | None
) -> PipelineConfig:
    """Fails now, once, rather than for every input; and says if the tracker has to stand in."""
    from eyesign.models import loading

    if detector is DetectorKind.RULE and tracker is not TrackerKind.MEDIAPIPE:
        raise typer.BadParameter("--detector rule needs the BlendShapes of --tracker mediapipe.")
    config = PipelineConfig(detector, gate, tracker, model and model.absolute())
    _, notice = loading.usable(config)
    loading.load_detector(config)
    if notice:
        warn(notice)
    return config
