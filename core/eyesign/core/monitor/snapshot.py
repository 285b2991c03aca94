"""What live watching tells whoever is showing it: the window, or a terminal."""

from dataclasses import dataclass
from enum import StrEnum

from eyesign.core.monitor.alarms import Tone
from eyesign.core.settings import SourceConfig
from eyesign.core.types import GapReason, TrackedFace


class State(StrEnum):
    STARTING = "starting"
    WATCHING = "watching"
    ALERT = "alert"
    FACE_NOT_VISIBLE = "face not visible"
    POOR_PICTURE = "picture too poor"
    CAMERA_LOST = "camera lost"
    PAUSED = "paused"
    FINISHED = "finished"


def state_for(reason: GapReason | None) -> State:
    match reason:
        case None:
            return State.WATCHING
        case GapReason.STARTING:
            return State.STARTING
        case GapReason.PAUSED:
            return State.PAUSED
        case GapReason.NO_FACE | GapReason.EYES_COVERED | GapReason.WHICH_FACE:
            return State.FACE_NOT_VISIBLE
        case GapReason.POOR_PICTURE | GapReason.DAMAGED | GapReason.FEW_FRAMES:
            return State.POOR_PICTURE
        case _:
            return State.CAMERA_LOST


@dataclass(frozen=True)
class CameraSnapshot:
    """One feed at one moment."""

    source: SourceConfig
    state: State
    reason: GapReason | None
    """Why it is blind, which it may be during an alert too."""
    problem: str | None
    alerts: int
    """Squeezes that nobody has acknowledged."""
    alerted: float | None
    """The moment of the first of them."""
    insistent: bool
    fault: bool
    """It has been blind beyond its grace period, and nobody has acknowledged that."""
    pause_left_s: float
    threshold: float
    tracked: TrackedFace | None
    finished: bool

    @property
    def title(self) -> str:
        return self.source.person or self.source.name


@dataclass(frozen=True)
class Alert:
    source: SourceConfig
    moment: float
    start_s: float
    eyes: bytes | None
    """A JPEG."""


MonitorEvent = Alert | Tone | str
"""A string is a notice to show once."""
