"""Options and output that several commands share."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyesign.core.config import DetectorKind, GateKind, PipelineConfig, TrackerKind

if TYPE_CHECKING:
    from eyesign.core.types import Target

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
AreaOption = Annotated[
    tuple[float, float, float, float] | None,
    typer.Option(
        metavar="LEFT TOP RIGHT BOTTOM",
        help="Where the bed is, in fractions of the picture. It is remembered for --person.",
    ),
]


def warn(message: str) -> None:
    with suppress(OSError):
        typer.echo(message, err=True)


@contextmanager
def clearing_up() -> Iterator[None]:
    """Make being told to stop, or a closed terminal, act as Ctrl+C does and remove part files."""
    with ExitStack() as undo:
        for stop in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
            # Under nohup, the command is meant to outlive its terminal.
            if (usual := signal.getsignal(stop)) is not signal.SIG_IGN:
                signal.signal(stop, signal.default_int_handler)
                undo.callback(signal.signal, stop, usual)
        yield


def checked_target(area: tuple[float, float, float, float] | None) -> "Target | None":
    from eyesign.core.types import Area, Target

    if area and not (0 <= area[0] < area[2] <= 1 and 0 <= area[1] < area[3] <= 1):
        raise typer.BadParameter("--area takes fractions from 0 to 1, such as 0 0 0.5 1.")
    return Target(Area(*area)) if area else None


def checked_config(
    detector: DetectorKind, gate: GateKind, tracker: TrackerKind, model: Path | None
) -> PipelineConfig:
    """Return the choices once their models are known to load, and say if a tracker stands in."""
    from eyesign.models import loading

    if detector is DetectorKind.RULE and tracker is not TrackerKind.MEDIAPIPE:
        raise typer.BadParameter("--detector rule needs the BlendShapes of --tracker mediapipe.")
    config = PipelineConfig(detector, gate, tracker, model and model.absolute())
    _, notice = loading.usable(config)
    loading.load_detector(config)
    if notice:
        warn(notice)
    return config
