"""One night in plain sentences, for the window, the phone and the handover."""

import heapq
import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.core.records import (
    Care,
    Episode,
    Fired,
    Gap,
    Happening,
    Note,
    Recording,
    Untaught,
    Verdict,
    Who,
    moment_of,
)
from eyesign.core.stats.counting import Count, signs_among
from eyesign.core.stats.night import Night
from eyesign.core.stats.rates import Trend
from eyesign.core.stats.usual import FEWEST_EARLIER, per_hour
from eyesign.core.system import dates
from eyesign.core.system.intervals import Shift
from eyesign.core.types import GapReason

T = TypeVar("T")
_MOST_NAMED = 3


def name(who: Who) -> str:
    return who.person or who.bed or strings.person(None)


def placed(night: Night) -> str:
    """Name whose night it is, and where they slept."""
    beds = (recording.name for recording in night.filmed if recording.live)
    return " · ".join(dict.fromkeys([name(night.who), *beds]))


def on_duty(nights: list[Night]) -> str:
    names = ", ".join(dict.fromkeys(each for night in nights for each in night.on_duty))
    return tr("On duty: {names}").format(names=names) if names else ""


def overview(nights: list[Night]) -> list[list[str]]:
    """Tabulate everybody's night, a line each, under a header."""
    header = [tr("Person"), tr("Observed"), tr("Episodes"), tr("Not reviewed")]
    return [[*header, tr("Not answered"), tr("Fault alarms"), tr("Medicine")]] + [
        [
            placed(night),
            _length(night.count.observed_s),
            str(night.count.episodes),
            str(sum(not episode.verdict for episode in night.episodes)),
            str(night.unanswered) if any(each.live for each in night.filmed) else "–",
            str(len(night.faults)),
            ", ".join(minute(n.moment) for n in night.notes if n.care == Care.MEDICINE) or "–",
        ]
        for night in nights
    ]


def option(who: Who) -> str:
    """Return their entry in a list to choose from, where a bed must not pass for a person."""
    return f"{who.bed} · {strings.person(None)}" if who.bed else strings.person(who.person)


def title(shift: Shift) -> str:
    first, last = (dates.local(moment).date() for moment in (shift.start, shift.end))
    end = f"{strings.day(last)} {minute(shift.end)}" if last != first else minute(shift.end)
    return f"{strings.day(first)} {minute(shift.start)} – {end}"


def minute(moment: float) -> str:
    return f"{dates.local(moment):%H:%M}"


def sentences(night: Night) -> list[str]:
    """Say what was observed, the episodes and the alarms: a line for each that has news."""
    if night.so_far_s <= 0:
        return [tr("This night has not begun.")]
    seen_any = night.count.observed_s >= 1 or night.episodes
    held = sum(each.verdict not in (Verdict.REAL, Verdict.FALSE) for each in night.quietened)
    lines = [
        [_observed(night), _why_not(night), doubt(night.filmed)],
        [*_seen(night), quietened(held)] if seen_any else [],
        [*_alarms(night), _faults(night.faults)],
    ]
    return [" ".join(filter(None, line)) for line in lines if any(line)]


def handover(night: Night) -> str:
    """Join all the handover notes of this night, under whatever hours they were written."""
    written = [night.handover, *night.other_handovers]
    return "\n".join(note.text.strip() for note in written if note.text)


def episode(which: Episode) -> str:
    length = strings.duration(which.end - which.start)
    sign = "" if which.fired is Untaught.SQUEEZE else fired(which.fired)
    kind = tr("Held back by teaching") if which.clearest.quietened else sign
    when = strings.time_of_day(which.start)
    return strings.dotted(when, length, strings.verdict(which.verdict), kind)


def fired(what: Fired, in_full: bool = False) -> str:
    """Name a sign. `in_full` adds the day on which it was taught."""
    if what is Untaught.MARKED:
        return tr("Marked by a person")
    sign = None if what is Untaught.SQUEEZE else what
    return strings.fired_in_full(sign) if in_full else strings.fired(sign)


def quietened(count: int) -> str:
    one = tr("Teaching held back one look, which did not sound and is not counted.")
    many = tr("Teaching held back {count} looks, which did not sound and are not counted.")
    return strings.counted(count, one, many)


def alarm(which: Episode) -> str:
    """Say what became of an episode's alarm, if it was watched live."""
    if which.clearest.quietened:
        return tr("Teaching held this back, so it did not sound. Was it a real one?")
    if answered := which.answered:
        return strings.answer(answered)
    if which.sounded:
        return tr("The alarm was not answered")
    return tr("Held back by the alarm rule") if which.watched else ""


def care(note: Note) -> str:
    parts = [minute(note.moment), strings.care(note.care), *map(_line, (note.text, note.dose))]
    return strings.signed(strings.dotted(*parts), note.on_duty)


def entry(what: Happening, brief: bool = False) -> str:
    """Say what an entry of tonight's list is. `brief` omits an episode's length and answer."""
    if isinstance(what, Note):
        return strings.note(what)
    if isinstance(what, Gap):
        answer = (what.alarm and strings.answer(what.alarm)) or tr("The alarm was not answered")
        return f"{reason(what.reason)} · {_length(what.end - what.start)} · {answer}"
    sign, details = strings.fired(what.sign), [strings.duration(what.end - what.start)]
    if what.sounded:
        details.append(alarm(what))
    elif what.watched:
        sign = tr("{sign}, held back").format(sign=sign)
    else:
        sign = tr("Marked as the sign")
    return sign if brief else " · ".join([sign, *details])


def when_and_who(what: Happening) -> str:
    whose = strings.whose(what) if isinstance(what, Note) else name(what.who)
    return f"{strings.time_of_day(moment_of(what))} · {whose}"


def verdict_or_question(what: Happening) -> str:
    """Give an episode's verdict, or ask for one. Other entries have none."""
    if not isinstance(what, Episode):
        return ""
    return strings.verdict(what.verdict) if what.verdict else tr("Was it real?")


def total(who: Who, count: Count, outside: Count) -> str:
    """Give somebody's numbers for tonight's list, which are those of Last night."""
    text = tr("{name} · episodes: {count} · observed: {time}").format(
        name=name(who), count=count.episodes, time=_length(count.observed_s)
    )
    more = tr("outside these hours: {count}").format(count=outside.episodes)
    return f"{text} · {more}" if outside.episodes else text


def gap(which: Gap) -> str:
    span = f"{minute(which.start)}–{minute(which.end)}"
    return f"{span} · {_length(which.end - which.start)} · {reason(which.reason)}"


def reason(which: GapReason | None) -> str:
    return strings.reason(which) if which else tr("Nothing was watching")


def _length(seconds: float) -> str:
    if seconds >= 3600 and round(seconds / 60) % 60 == 0:
        return tr("{hours} h").format(hours=round(seconds / 3600))
    return strings.duration(round(seconds) or seconds)


def _line(text: str) -> str:
    return " ".join(text.split())


def _listed(parts: list[str]) -> str:
    return tr("; ").join(parts)


def _observed(night: Night) -> str:
    observed_s = night.count.observed_s
    if observed_s < 1:
        text = tr("Nothing was observed, so eyesign cannot say how the night went.")
    elif night.is_mostly_unobserved and night.is_running:
        text = tr("Most of the night so far was not observed: only {seen} of {whole} ({share}).")
    elif night.is_mostly_unobserved:
        text = tr("Most of the night was not observed: only {seen} of {whole} ({share}).")
    elif night.is_running:
        text = tr("Observed for {seen} of the {whole} so far ({share}).")
    else:
        text = tr("Observed for {seen} of {whole} ({share}).")
    share = f"{observed_s / night.so_far_s:.0%}"
    # Rounding must not hide that some time was missed, or that some was seen.
    share = {"0%": "<1%", "100%": "99%" if _why_not(night) else share}.get(share, share)
    return text.format(seen=_length(observed_s), whole=_length(night.so_far_s), share=share)


def _why_not(night: Night) -> str:
    totals = night.unobserved_s
    if sum(seconds for _, seconds in totals) < min(60, night.so_far_s / 100):
        return ""
    # Every night has a few seconds of several reasons, which would bury those that matter.
    named = totals[:1] + [total for total in totals[1:_MOST_NAMED] if total[1] >= 60]
    parts = [(reason(why), seconds) for why, seconds in named]
    if (rest_s := sum(seconds for _, seconds in totals[len(named) :])) >= 60:
        parts.append((tr("Other reasons"), rest_s))
    reasons = [
        tr("{reason} ({length})").format(reason=why[:1].lower() + why[1:], length=_length(seconds))
        for why, seconds in parts
    ]
    return tr("Not observed: {reasons}.").format(reasons=_listed(reasons))


def doubt(filmed: Iterable[Recording]) -> str:
    """Say how many of these videos may have been filmed at another time."""
    one = tr("The clock time of one video is doubtful, so it may be from another time.")
    many = tr("The clock times of {count} videos are doubtful, so they may be from another time.")
    return strings.counted(sum(bool(each.time_doubt) for each in filmed), one, many)


def _episodes(night: Night) -> str:
    count = night.count
    verdicts = [each.verdict for each in night.episodes]
    kinds = {
        tr("{count} confirmed"): count.confirmed,
        tr("{count} unsure"): verdicts.count(Verdict.UNSURE),
        tr("{count} not reviewed"): verdicts.count(None),
        tr("{count} marked false and left out"): verdicts.count(Verdict.FALSE),
    }
    parts = _listed([text.format(count=number) for text, number in kinds.items() if number])
    if not count.episodes:
        found = tr("No episode in the time that was observed")
    elif count.episodes == 1:
        found = tr("One episode, at {time}").format(time=minute(night.counted[0].start))
    else:
        found = tr("{count} episodes").format(count=count.episodes)
    text = tr("{episodes} ({verdicts}).") if parts else tr("{episodes}.")
    return text.format(episodes=found, verdicts=parts)


def _seen(night: Night) -> list[str]:
    counts = Counter(each.fired for each in night.counted)
    apart = [f"{fired(sign, in_full=True)}: {counts[sign]}" for sign in signs_among(counts)]
    signs = tr("By sign: {counts}.").format(counts=_listed(apart)) if apart else ""
    text = tr("Without {signs}, which eyesign did not know on every night, that leaves {count}.")
    names = _listed([strings.fired(sign) for sign in night.left_out if counts[sign]])
    without = text.format(signs=names, count=night.compared.episodes) if names else ""
    return [_episodes(night), signs, without, _usual(night), *_pattern(night)]


def _pattern(night: Night) -> list[str]:
    """Name the clusters, and the care before them. It says "after", and never "because"."""
    clusters = night.clusters
    named = _greatest(clusters, len)
    if len(named) < len(clusters):
        text = tr("{count} clusters, of which the largest: {clusters}.")
    elif len(named) > 1:
        text = tr("{count} clusters: {clusters}.")
    else:
        text = tr("One cluster: {clusters}.") if named else ""
    text = text.format(count=len(clusters), clusters=_listed([_cluster(night, c) for c in named]))
    is_explained = any(night.care_before(cluster[0]) for cluster in named)
    return [text] if is_explained else [text, _after_care(night)]


def _after_care(night: Night) -> str:
    """Name the kind of care that the most episodes came soon after."""
    kinds = (kind for each in night.counted for kind in {n.care for n in night.care_before(each)})
    kind, count = max(sorted(Counter(kinds).items()), key=lambda each: each[1], default=("", 0))
    # With care every few hours, one of many episodes is bound to follow some.
    if not count or count == 1 < night.count.episodes:
        return ""
    one = tr("The episode came within 30 min after “{care}”.")
    many = tr("{count} of the episodes came within 30 min after “{care}”.")
    return (many if count > 1 else one).format(count=count, care=strings.care(kind))


def _cluster(night: Night, cluster: list[Episode]) -> str:
    first, last = minute(cluster[0].start), minute(cluster[-1].end)
    text = tr("{count} at {first}") if first == last else tr("{count} from {first} to {last}")
    text = text.format(count=len(cluster), first=first, last=last)
    if not (cared := night.care_before(cluster[0])):
        return text
    length, kind = _length(cluster[0].start - cared[-1].moment), strings.care(cared[-1].care)
    return tr("{cluster}, {length} after “{care}”").format(cluster=text, length=length, care=kind)


def _usual(night: Night) -> str:
    text = {
        Trend.MORE: tr(
            "That is more than usual: {rate} an observed hour, against {usual} on {nights} "
            "earlier nights."
        ),
        Trend.FEWER: tr(
            "That is fewer than usual: {rate} an observed hour, against {usual} on {nights} "
            "earlier nights."
        ),
        Trend.ALIKE: tr(
            "That is within the usual ups and downs: {rate} an observed hour, against {usual} on "
            "{nights} earlier nights."
        ),
        None: tr(
            "That is {rate} an observed hour. Too little to tell whether it is usual: that takes "
            "{fewest} earlier nights."
        ),
        Trend.TOO_LITTLE: tr("Too little was observed to tell whether that is usual."),
    }[night.trend]
    return text.format(
        rate=strings.rate(night.compared.rate),
        usual=strings.rate(per_hour(night.usual)),
        nights=len(night.usual),
        fewest=FEWEST_EARLIER,
    )


def _alarms(night: Night) -> list[str]:
    waits_s, parts = night.waits_s, []
    if len(waits_s) == 1:
        parts.append(tr("One alarm was answered, after {wait}.").format(wait=_length(waits_s[0])))
    elif waits_s:
        text = tr("{count} alarms were answered, typically after {wait} and at most {longest}.")
        wait, longest = _length(statistics.median(waits_s)), _length(max(waits_s))
        parts.append(text.format(count=len(waits_s), wait=wait, longest=longest))
    if night.is_running:
        one = tr("The alarm for one episode has not been answered.")
        many = tr("The alarms for {count} episodes have not been answered.")
    else:
        one = tr("The alarm for one episode was never answered.")
        many = tr("The alarms for {count} episodes were never answered.")
    parts.append(strings.counted(night.unanswered, one, many))
    one = tr("The alarm rule held back one episode.")
    held_back = sum(bool(each.watched) and not each.sounded for each in night.episodes)
    parts.append(strings.counted(held_back, one, tr("The alarm rule held back {count} episodes.")))
    if night.sound_paused_s >= 1:
        paused = tr("Sound was paused for {length}.")
        parts.append(paused.format(length=_length(night.sound_paused_s)))
    return parts


def _faults(faults: list[Gap]) -> str:
    named = [
        tr("{reason} ({length})").format(
            reason=f"{minute(each.start)} {reason(each.reason)}",
            length=_length(each.end - each.start),
        )
        for each in _greatest(faults, lambda each: each.end - each.start)
    ]
    if len(faults) > len(named):
        text = tr("The alarm sounded {count} times because eyesign could not see. Longest: {when}.")
    else:
        text = tr("The alarm sounded because eyesign could not see: {when}.") if faults else ""
    return text.format(count=len(faults), when=_listed(named))


def _greatest(items: list[T], size: Callable[[T], float]) -> list[T]:
    """Return the few that are worth naming, in their own order."""
    greatest = heapq.nlargest(_MOST_NAMED, items, size)
    return [each for each in items if each in greatest]
