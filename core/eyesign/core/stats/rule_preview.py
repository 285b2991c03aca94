"""Replays a person's last nights under an alarm rule, to show what it would have done."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from eyesign.core.detection.alarm_rules import MINUTES, RuleCounter, Sighting, is_night, joined
from eyesign.core.journal import events
from eyesign.core.journal.database import Journal
from eyesign.core.person import AlarmRules
from eyesign.core.records import Verdict, Who
from eyesign.core.stats.counting import PersonLog
from eyesign.core.system.intervals import DAY, Cover, Hours, Interval

NIGHTS = 7


@dataclass(frozen=True)
class RulePreview:
    """What a rule would have done in some time. Each squeeze that sounds is one alarm."""

    length_s: float
    observed_s: float
    alarms: int
    present_alarms: int
    held: int
    held_real: int
    """Those of the held squeezes that somebody has marked as real."""
    apart: tuple["RulePreview", ...] = ()
    """The same of the nights alone, and of the days."""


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
    runs = [[s for s in replay(seen, r) if s.start >= since] for r in (rules, present)]
    real = Cover((e.start, e.end) for e in log.episodes if e.verdict is Verdict.REAL)

    def count(spans: list[Interval], by_night: bool | None = None) -> RulePreview:
        new, old = (
            [s for s in run if by_night in (None, is_night(rules, s.start))] for run in runs
        )
        held = [each for each in new if not each.sounded]
        return RulePreview(
            length_s=sum(end - start for start, end in spans),
            observed_s=log.count(*spans).observed_s,
            alarms=len(new) - len(held),
            present_alarms=sum(each.sounded for each in old),
            held=len(held),
            held_real=sum(real.seconds(each.start, each.end) > 0 for each in held),
        )

    apart = count(nights.spans, by_night=True), count(nights.holes(since, now), by_night=False)
    return replace(count([(since, now)]), apart=apart)
