"""Replays a person's last nights under an alarm rule, to show what it would have done."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from eyesign.core.detection.alarm_rules import MINUTES, RuleCounter, Sighting, is_night, joined
from eyesign.core.journal import events
from eyesign.core.journal.database import Journal
from eyesign.core.person import AlarmRules
from eyesign.core.records import Verdict, Who
from eyesign.core.stats.counting import PersonLog
from eyesign.core.system.intervals import DAY, Cover, Hours

NIGHTS = 7


@dataclass(frozen=True)
class AlarmCount:
    """The alarms of the nights, or of the days. Each squeeze that sounds is one."""

    length_s: float
    observed_s: float
    alarms: int
    present_alarms: int


@dataclass(frozen=True)
class RulePreview:
    night: AlarmCount
    day: AlarmCount
    held: int
    held_real: int
    """Those of the held squeezes that somebody has marked as real."""

    @property
    def alarms(self) -> int:
        return self.night.alarms + self.day.alarms

    @property
    def present_alarms(self) -> int:
        return self.night.present_alarms + self.day.present_alarms


def replay(seen: Iterable[Sighting], rules: AlarmRules) -> list[Sighting]:
    """Put episodes, in order, through the counter that live watching uses."""
    counter = RuleCounter()
    return joined([replace(each, sounded=counter.sounds(each, rules)) for each in seen])


def preview(
    journal: Journal, name: str, rules: AlarmRules, present: AlarmRules, now: float
) -> RulePreview:
    """Replay last night, the six before it and the time since. `rules` say when night is."""
    hours = Hours(rules.night_start, rules.night_end)
    first_day = hours.last_night(now).day - (NIGHTS - 1) * DAY
    shifts = hours.between(first_day, hours.latest(now).day)
    since, nights = shifts[0].start, Cover((each.start, min(each.end, now)) for each in shifts)
    log = PersonLog.read(journal, Who(name), [(since, now)])
    # The squeezes just before the first night count towards its first alarm.
    seen = events.sightings(journal, name, since - 60 * MINUTES[-1], now)
    tried, as_now = ([s for s in replay(seen, r) if s.start >= since] for r in (rules, present))

    def count(by_night: bool) -> AlarmCount:
        spans = nights.spans if by_night else nights.holes(since, now)
        alarms, present_alarms = (
            sum(each.sounded and is_night(rules, each.start) == by_night for each in squeezes)
            for squeezes in (tried, as_now)
        )
        length_s = sum(end - start for start, end in spans)
        return AlarmCount(length_s, log.count(*spans).observed_s, alarms, present_alarms)

    real = Cover((e.start, e.end) for e in log.episodes if e.verdict is Verdict.REAL)
    held = [each for each in tried if not each.sounded]
    held_real = sum(real.seconds(each.start, each.end) > 0 for each in held)
    return RulePreview(count(by_night=True), count(by_night=False), len(held), held_real)
