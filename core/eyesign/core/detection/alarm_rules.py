"""Decides which of one person's squeezes sound. Live watching and the preview both run it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from eyesign.core.detection.episodes import MERGE_S
from eyesign.core.person import AlarmRules, Rule, RuleKind
from eyesign.core.system.intervals import Hours

ALWAYS_S = 10
"""A squeeze that lasts longer sounds under every rule."""
COUNTS, MINUTES, SECONDS = range(2, 21), range(1, 121), range(1, ALWAYS_S + 1)
"""What a rule's numbers may be."""
# A squeeze that went out of sight, and is seen again this soon, is taken to have gone on.
_BRIDGED_S = 3.0
# Under a rule that counts nothing, a squeeze is shown as held back for this long.
_SHOWN_S = 600.0
# A moment is a sum of large numbers, so a squeeze of just S seconds could come out a little over.
_SLACK_S = 1e-3


@dataclass(frozen=True)
class Sighting:
    """An episode, as far as it has got, in moments of the wall clock."""

    recording_id: str
    start: float
    end: float
    cut_short: bool = False
    """The face went out of sight before the eyes were seen to relax."""
    sounded: bool = False


def is_night(rules: AlarmRules, moment: float) -> bool:
    return Hours(rules.night_start, rules.night_end).holds(moment)


def rule_at(rules: AlarmRules, moment: float) -> Rule:
    return rules.by_night if is_night(rules, moment) else rules.by_day


class RuleCounter:
    """Holds a person's latest episodes, from any camera and as they grow, against their rule."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, float], Sighting] = {}

    def recall(self, earlier: Iterable[Sighting]) -> None:
        """Count these too. What it has seen for itself is newer, and stands."""
        self._seen = {_key(each): each for each in earlier} | self._seen

    def sounds(self, seen: Sighting, rules: AlarmRules) -> bool:
        """Return whether this episode is to have sounded by now. Once it is, it stays so."""
        key = _key(seen)
        self._seen[key] = replace(seen, sounded=key in self._seen and self._seen[key].sounded)
        squeezes = joined(self._seen.values())
        index = max(n for n, each in enumerate(squeezes) if each.start <= seen.start)
        squeeze = squeezes[index]
        # One squeeze has one rule, even if the night ends in the middle of it.
        sounds = squeeze.sounded or _meets(rule_at(rules, squeeze.start), squeezes[: index + 1])
        self._seen[key] = replace(seen, sounded=sounds)
        oldest = squeezes[max(0, index - COUNTS[-1])].start
        self._seen = {key: each for key, each in self._seen.items() if each.start >= oldest}
        return sounds

    def held(self, rule: Rule, moment: float) -> int:
        """Count the squeezes that were lately held back, since the last that sounded."""
        if rule.kind is RuleKind.EVERY:
            return 0
        since = moment - (60 * rule.minutes if rule.kind is RuleKind.REPEATED else _SHOWN_S)
        count = 0
        for squeeze in joined(self._seen.values()):
            count = 0 if squeeze.sounded else count + (squeeze.start >= since)
        return count


def joined(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Join the sightings of each squeeze: by several cameras, or across a short gap. In order."""
    squeezes: list[Sighting] = []
    open_until = -math.inf
    for seen in sorted(sightings, key=lambda each: each.start):
        if seen.start < open_until:
            last = squeezes.pop()
            sounded = last.sounded or seen.sounded
            squeezes.append(replace(last, end=max(last.end, seen.end), sounded=sounded))
        else:
            squeezes.append(seen)
        bridged_s = _BRIDGED_S if seen.cut_short else MERGE_S
        open_until = max(open_until, seen.end + bridged_s - _SLACK_S)
    return squeezes


def _meets(rule: Rule, squeezes: list[Sighting]) -> bool:
    """Return whether the last of them meets the rule."""
    last = squeezes[-1]
    length_s = last.end - last.start - _SLACK_S
    if rule.kind is RuleKind.EVERY or length_s > ALWAYS_S:
        return True
    if rule.kind is RuleKind.LONG:
        return length_s > rule.seconds
    since = last.start - 60 * rule.minutes - _SLACK_S
    return len(squeezes) >= rule.count and squeezes[-rule.count].start >= since


def _key(seen: Sighting) -> tuple[str, float]:
    return seen.recording_id, seen.start
