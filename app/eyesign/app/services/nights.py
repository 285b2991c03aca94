"""Reads one person's night, history and comparisons, and says whose there are."""

import time
from datetime import date

from eyesign.app.services.storage import with_journal
from eyesign.core.errors import RefusedError
from eyesign.core.journal import people, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.person import AlarmRules
from eyesign.core.records import Who, everybody_in
from eyesign.core.requests import Selection
from eyesign.core.settings import DEMO
from eyesign.core.stats import comparison, night, rule_preview
from eyesign.core.stats.history import History, history_of
from eyesign.core.stats.night import Night
from eyesign.core.stats.rule_preview import RulePreview
from eyesign.core.system.intervals import Hours, Shift

summarise = with_journal(night.summarise)
of_everybody = with_journal(night.of_everybody)
to_open = with_journal(night.to_open)
compare = with_journal(comparison.compare)


@with_journal
def open_night(
    journal: Journal, who: Who | None, hours: Hours, day: date, now: float
) -> tuple[Night, list[Who]]:
    """Return the night of `who`, or else of the first with news, and all who may be chosen."""
    named = [Who(person.name) for person in people.everyone(journal)]
    choices = [*night.everybody(journal, hours, day), *named]
    if not who or (who.person and who not in named):
        who = night.first_with_news(journal, hours.on(day)) or next(iter(choices), Who())
    return night.summarise(journal, who, hours, day, now), list(dict.fromkeys([*choices, who]))


@with_journal
def watched(journal: Journal, shift: Shift) -> list[Who]:
    """Return whoever was watched live in this shift."""
    return everybody_in([each for each in night.filmed_in(journal, shift) if each.live], [])


@with_journal
def to_offer(journal: Journal, hours: Hours, now: float, offered: str) -> Shift | None:
    """Return last night if it is over, was watched, and its day has not been `offered`."""
    shift = hours.last_night(now)
    if now < shift.end or shift.day.isoformat() == offered:
        return None
    seen = any(r.live and (r.name, r.person) != DEMO for r in night.filmed_in(journal, shift))
    return shift if seen else None


@with_journal
def last_seen(journal: Journal) -> dict[Who, float | None]:
    """Return everybody, and when their last recording ended. Unnamed videos are always listed."""
    filmed = sorted(recordings.everything(journal), key=lambda recording: recording.ended)
    ended = {recording.who: recording.ended for recording in filmed}
    others = [Who(), *(Who(person.name) for person in people.everyone(journal))]
    return {who: ended.get(who) for who in everybody_in(filmed, [], others)}


@with_journal
def history(journal: Journal, who: Who, first: date, last: date) -> History:
    days = Selection(who.person, None, first, last)
    return history_of(journal, days, who)


@with_journal
def night_to_report(journal: Journal, shown: Selection, hours: Hours) -> tuple[str | None, date]:
    """Return the person and the night that a report should start on, for what a page shows."""
    if recording := recordings.get(journal, next(iter(shown.recordings), "")):
        shown = Selection(recording.person, since=recording.started)
    shift = night.to_report(journal, Selection(shown.person, since=shown.since), hours, time.time())
    return shown.person, shift.day


@with_journal
def preview_rules(
    journal: Journal, name: str, rules: AlarmRules, present: AlarmRules, now: float
) -> RulePreview:
    if rules.by_day != rules.by_night and rules.night_start == rules.night_end:
        raise RefusedError("The night must end at another time than it begins.")
    return rule_preview.preview(journal, name, rules, present, now)
