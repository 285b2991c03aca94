"""Reads one person's night or shift, and chooses the night to show."""

import math
from dataclasses import dataclass
from datetime import date

from eyesign.core.journal import notes, query, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import AROUND_S
from eyesign.core.records import (
    Care,
    Episode,
    Gap,
    Handover,
    Note,
    Recording,
    Verdict,
    Who,
    everybody_in,
)
from eyesign.core.requests import Selection
from eyesign.core.stats import usual
from eyesign.core.stats.counting import Count, PersonLog, unsteady_signs
from eyesign.core.stats.rates import Trend
from eyesign.core.system.intervals import DAY, Cover, Hours, Interval, Shift, overlaps
from eyesign.core.types import GapReason, TaughtSign

_CLUSTER_GAP_S = 10 * 60
_SMALLEST_CLUSTER = 3
_SAMPLED = 5
_DAYS_BACK = 28
_MOST_NIGHTS = 14


@dataclass(frozen=True)
class Night:
    who: Who
    shift: Shift
    until: float
    """The shift's end, or the present while it runs. Nothing later is counted."""
    count: Count
    observed: Cover
    gaps: list[Gap]
    """All the time that was not observed, once."""
    episodes: list[Episode]
    """With those marked false."""
    faults: list[Gap]
    """Each camera's gaps that sounded."""
    on_duty: list[str]
    filmed: list[Recording]
    cared: list[Note]
    """Their care notes from half an hour before it."""
    notes: list[Note]
    """With any medicine from outside its hours that is nearer to it than to another night."""
    sound_paused_s: float
    handover: Handover
    """Empty until it is written."""
    other_handovers: list[Handover]
    """Written for about this time, when the hours were others."""
    quietened: list[Episode]
    """What a lesson held back."""
    earlier: PersonLog
    """The nights before it, which take the longest to read."""
    left_out: list[TaughtSign]
    """The `unsteady_signs`, which the next three leave out."""
    compared: Count
    usual: list[Count]
    """The same part of each earlier night that was observed for long enough."""
    trend: Trend | None
    """None if enough of this night was observed, but of too few earlier ones."""

    @property
    def counted(self) -> list[Episode]:
        return [episode for episode in self.episodes if episode.verdict is not Verdict.FALSE]

    @property
    def clusters(self) -> list[list[Episode]]:
        """Each run of several episodes in quick succession."""
        runs: list[list[Episode]] = []
        for episode in self.counted:
            if not runs or episode.start - runs[-1][-1].end > _CLUSTER_GAP_S:
                runs.append([])
            runs[-1].append(episode)
        return [run for run in runs if len(run) >= _SMALLEST_CLUSTER]

    def care_before(self, episode: Episode) -> list[Note]:
        """Return the care of the half hour before an episode, in order."""
        return [note for note in self.cared if 0 <= episode.start - note.moment < AROUND_S]

    @property
    def unanswered(self) -> int:
        """How many episodes sounded in vain. False ones woke people too, and are among them."""
        return sum(bool(episode.sounded) and not episode.answered for episode in self.episodes)

    @property
    def waits_s(self) -> list[float]:
        """The time to each answer, from when the first episode that it answered sounded."""
        waits_s: dict[float, float] = {}
        for episode in self.episodes:
            answers = [
                (event.acknowledged, r.started + (event.sounded_s or event.detected_s or 0))
                for r, event in episode.sounded
                if event.acknowledged
            ]
            if answers:
                answered, rang = min(answers)
                waits_s.setdefault(answered, max(0.0, answered - rang))
        return list(waits_s.values())

    @property
    def to_review(self) -> list[Episode]:
        """Its episodes and a sample of the quietened, from the strongest to the mildest."""
        ranked = sorted(self.quietened, key=lambda each: -(each.clearest.peak_score or 0))
        sample = ranked[:: max(1, math.ceil(len(ranked) / _SAMPLED))]
        # With one of these verdicts it is among the episodes already.
        sample = [each for each in sample if each.verdict not in (Verdict.REAL, Verdict.FALSE)]
        return sorted(self.episodes + sample, key=lambda each: each.start)

    @property
    def notes_within(self) -> list[Note]:
        return [note for note in self.notes if self.shift.start <= note.moment < self.shift.end]

    @property
    def is_running(self) -> bool:
        return self.until < self.shift.end

    @property
    def so_far_s(self) -> float:
        return self.until - self.shift.start

    @property
    def is_mostly_unobserved(self) -> bool:
        return self.count.observed_s < self.so_far_s / 2

    @property
    def unobserved_s(self) -> list[tuple[GapReason | None, float]]:
        """The seconds of each reason, the longest first."""
        totals: dict[GapReason | None, float] = {}
        for gap in self.gaps:
            totals[gap.reason] = totals.get(gap.reason, 0) + gap.end - gap.start
        return sorted(totals.items(), key=lambda total: -total[1])


def everybody(journal: Journal, hours: Hours, day: date) -> list[Who]:
    """Return whoever has a recording in this shift, or a note that is handed over with it."""
    shift = hours.on(day)
    handed_over = [each.who for each in notes.handovers_between(journal, *shift.interval)]
    near = notes.between(journal, *_nearest(hours, shift))
    cared = [n for n in near if n.care == Care.MEDICINE or shift.start <= n.moment < shift.end]
    return everybody_in(filmed_in(journal, shift), cared, handed_over)


def filmed_in(journal: Journal, shift: Shift) -> list[Recording]:
    return [r for r in recordings.between(journal, *shift.interval) if r.ended > shift.start]


def first_with_news(journal: Journal, shift: Shift) -> Who | None:
    """Return the first who had an episode or a fault in this shift."""
    for who in everybody_in(filmed_in(journal, shift), []):
        log = PersonLog.read(journal, who, [shift.interval])
        if log.listed(*shift.interval) or log.faults(*shift.interval):
            return who
    return None


def last_filmed(
    journal: Journal, hours: Hours, now: float, person: str | None = None, since: float = 0.0
) -> Shift:
    """Return last night, or else the latest that was filmed: the one rule for "last night"."""
    last, latest = hours.last_night(now), hours.latest(now)
    # Years of recordings are read only if there is none since last night began.
    for start in (last.start, since):
        filmed = {
            shift
            for each in query.recordings_in(journal, Selection(person), start, latest.end)
            for shift in (last, hours.latest(min(each.ended - 1e-3, now)))
            if overlaps(each.interval, shift.interval)
        }
        if filmed:
            return max(filmed, key=lambda shift: (shift == last, shift.day))
    return last


def to_open(journal: Journal, hours: Hours, now: float, since: float = 0.0) -> Shift:
    """Return the night for a screen: `last_filmed`, until a later one has an episode or a fault."""
    latest = hours.latest(now)
    has_news = latest != hours.last_night(now) and first_with_news(journal, latest)
    return latest if has_news else last_filmed(journal, hours, now, since=since)


def to_report(journal: Journal, selection: Selection, hours: Hours, now: float) -> Shift:
    """Return the night that a selection begins in or that ends on its last day, if it has dates."""
    if selection.since is not None:
        return hours.latest(selection.since)
    if day := selection.first_day:
        return hours.on(day)
    if day := selection.last_day:
        return hours.on(day - DAY if hours.end <= hours.start else day)
    return last_filmed(journal, hours, now, selection.person)


def of_everybody(journal: Journal, hours: Hours, day: date, now: float) -> list[Night]:
    """Read the night of all who have a recording or a note in it."""
    return [summarise(journal, who, hours, day, now) for who in everybody(journal, hours, day)]


def summarise(
    journal: Journal,
    who: Who,
    hours: Hours,
    day: date,
    now: float,
    earlier: PersonLog | None = None,
) -> Night:
    """Read a night, and the `earlier` ones unless they are given."""
    shift, before = hours.on(day), hours.between(day - _DAYS_BACK * DAY, day - DAY)
    start, until = shift.start, min(max(now, shift.start), shift.end)
    log = PersonLog.read(journal, who, [shift.interval])
    filmed, episodes = log.filmed(shift.interval), log.listed(start, until)
    first, last = _nearest(hours, shift)
    cared = [n for n in notes.between(journal, first - AROUND_S, last) if n.is_about(who, filmed)]
    medicines = [note for note in cared if note.care == Care.MEDICINE and note.moment >= first]
    handover, others = handovers_of(journal, who, hours, shift)
    earlier = earlier or _read_latest(journal, who, before)
    # A night that is still running is set against as much of each earlier one.
    spans = [(a, b - shift.end + until) for a, b in _latest(before, earlier.recorded)]
    left_out = unsteady_signs(earlier.filmed(*spans) + filmed, earlier.episodes + episodes)
    compared, known = log.without(left_out).count((start, until)), earlier.without(left_out)
    well_seen = usual.comparable(list(map(known.count, spans)), shift.end - start)
    watched = Cover(recording.interval for recording in filmed if recording.live)
    pauses = Cover(notes.pauses_between(journal, start, until)).spans
    return Night(
        who=who,
        shift=shift,
        until=until,
        count=log.count((start, until)),
        observed=log.observed,
        gaps=log.gaps(start, until),
        episodes=episodes,
        faults=log.faults(start, until),
        on_duty=notes.on_duty(journal, start, until),
        filmed=filmed,
        cared=cared,
        notes=[note for note in cared if start <= note.moment < until or note in medicines],
        sound_paused_s=sum(watched.seconds(max(a, start), min(b, until)) for a, b in pauses),
        handover=handover,
        other_handovers=others,
        quietened=log.quietened(journal, start, until),
        earlier=earlier,
        left_out=left_out,
        compared=compared,
        usual=well_seen,
        trend=usual.trend(compared, shift.end - start, until - start, well_seen),
    )


def _latest(shifts: list[Shift], recorded: Cover) -> list[Interval]:
    return [each.interval for each in shifts if recorded.seconds(*each.interval)][-_MOST_NIGHTS:]


def _read_latest(journal: Journal, who: Who, shifts: list[Shift]) -> PersonLog:
    near = recordings.between(journal, shifts[0].start, shifts[-1].end)
    recorded = Cover(recording.interval for recording in near if recording.who == who)
    return PersonLog.read(journal, who, _latest(shifts, recorded))


def _nearest(hours: Hours, shift: Shift) -> Interval:
    """Return the time that is nearer to this shift than to the one before or after."""
    before, after = (hours.on(shift.day + step) for step in (-DAY, DAY))
    return (before.end + shift.start) / 2, (shift.end + after.start) / 2


def handovers_of(
    journal: Journal, who: Who, hours: Hours, shift: Shift
) -> tuple[Handover, list[Handover]]:
    """Return the shift's own handover note, and those written under other hours.

    Each note belongs to the nearest shift, so no change of hours hides one.
    """
    near = notes.handovers_between(journal, *_nearest(hours, shift))
    theirs = [note for note in near if note.who == who]
    own = min(
        (note for note in theirs if shift.start <= note.moment <= shift.end),
        key=lambda note: abs(note.moment - shift.middle),
        default=Handover(who.person, who.bed, shift.middle, ""),
    )
    return own, [note for note in theirs if note is not own]
