"""What live watching tells whoever is showing it: the window, or a terminal."""

from dataclasses import dataclass
from enum import StrEnum

from eyesign.core.monitor.alarms import Tone
from eyesign.core.settings import Channel
from eyesign.core.types import Reason, Sight


class State(StrEnum):
    STARTING = "starting"
    WATCHING = "watching"
    ALERT = "alert"
    FACE_NOT_VISIBLE = "face not visible"
    POOR_PICTURE = "picture too poor"
    CAMERA_LOST = "camera lost"
    PAUSED = "paused"
    FINISHED = "finished"


def state_for(reason: Reason | None) -> State:
    match reason:
        case None:
            return State.WATCHING
        case Reason.STARTING:
            return State.STARTING
        case Reason.PAUSED:
            return State.PAUSED
        case Reason.NO_FACE | Reason.EYES_COVERED | Reason.WHICH_FACE:
            return State.FACE_NOT_VISIBLE
        case Reason.POOR_PICTURE | Reason.DAMAGED | Reason.FEW_FRAMES:
            return State.POOR_PICTURE
        case _:
            return State.CAMERA_LOST


@dataclass(frozen=True)
class Status:
    """One feed at one moment."""

    channel: Channel
    state: State
    reason: Reason | None
    """Why it is blind, which it may be during an alert too."""
    trouble: str | None
    alerts: int
    """Squeezes that nobody has acknowledged."""
    alerted: float | None
    """The moment of the first of them."""
    insistent: bool
    fault: bool
    """It has been blind beyond its grace period, and nobody has acknowledged that."""
    pause_left_s: float
    threshold: float
    sight: Sight | None
    finished: bool

    @property
    def title(self) -> str:
        return self.channel.person or self.channel.name


@dataclass(frozen=True)
class Alerted:
    channel: Channel
    moment: float
    start_s: float
    eyes: bytes | None
    """A JPEG."""


News = Alerted | Tone | str
"""A string is a notice to show once."""
