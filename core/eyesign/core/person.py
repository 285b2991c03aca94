"""Who is watched: their name, the eyes that are judged, and which squeezes sound."""

import unicodedata
from dataclasses import dataclass, field
from datetime import time
from enum import StrEnum


class Eyes(StrEnum):
    """Which of the person's own eyes are scored."""

    BOTH = "both"
    LEFT = "left"
    RIGHT = "right"


class RuleKind(StrEnum):
    EVERY = "every"
    REPEATED = "repeated"
    LONG = "long"


@dataclass(frozen=True)
class Rule:
    """Which squeezes sound: all, `count` within `minutes`, or those longer than `seconds`."""

    kind: RuleKind = RuleKind.EVERY
    count: int = 3
    minutes: int = 5
    seconds: int = 3


@dataclass(frozen=True)
class AlarmRules:
    by_day: Rule = field(default_factory=Rule)
    by_night: Rule = field(default_factory=Rule)
    night_start: time = time(20)
    night_end: time = time(8)
    """On the wall clock. At or before `night_start`, it is on the next day."""
    unreadable: bool = False
    """These stand in for rules that could not be read from the journal."""

    @property
    def may_hold_back(self) -> bool:
        return {self.by_day.kind, self.by_night.kind} != {RuleKind.EVERY}


@dataclass(frozen=True)
class Person:
    """Without a name, these are the settings for footage of nobody in particular."""

    name: str | None = None
    eyes: Eyes = Eyes.BOTH
    sensitivity: int = 0
    alarm_rules: AlarmRules = field(default_factory=AlarmRules)


def caseless(text: str) -> str:
    """Return text for comparing, in which letter case and width do not count."""
    return unicodedata.normalize("NFKC", text).casefold()


def same_person(name: str | None, other: str | None) -> bool:
    """Return whether two names are one person's. Letter case, width and spacing do not count."""
    return caseless(name or "").split() == caseless(other or "").split()
