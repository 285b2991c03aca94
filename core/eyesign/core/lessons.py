"""What a lesson is learned from, and why one is refused or must be learned again."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from eyesign.core.types import Floats


@dataclass(frozen=True)
class Example:
    """One episode with a verdict, as one model saw it."""

    features: Floats
    """Steps x features, for the steps that have any."""
    scores: Floats
    real: bool


class Refusal(StrEnum):
    """Why an example shows no sign, or why a lesson or a sensitivity cannot be used."""

    TOO_FEW = "too few examples"
    NO_REAL = "too few real squeezes to tell the false alerts from"
    SLEEP = "would alert on relaxed sleep"
    WORSE = "worse"
    SILENCES = "confirmed episodes would stop ringing"
    BLINKS = "cannot be told from blinks"
    ORDINARY = "the eyes and brows look as they usually do"
    NO_USUAL_FACE = "no unmarked look at the open eyes"
    UNALIKE = "the examples are not like each other"
    FINDS_NONE = "even taught, it alerts on none of the confirmed episodes"


class Stale(Enum):
    """Why a lesson must be learned again."""

    MODEL = auto()
    """It keeps the person on a detector that an earlier release shipped."""
    UNUSED = auto()
    """It was taught to another detector than the one that was asked for."""
    EYES = auto()
    """Other eyes were judged when it was taught."""
    DISPROVED = auto()
    """It has held back an episode that proved real."""
