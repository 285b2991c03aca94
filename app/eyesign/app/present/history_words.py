"""The history and the comparison of two periods in words, for the window and the reports."""

import math
import statistics

from eyesign.app.present import night_words, strings
from eyesign.app.qt import tr
from eyesign.core.records import Change
from eyesign.core.stats.comparison import Caution, Comparison, Side
from eyesign.core.stats.counting import Count
from eyesign.core.stats.history import History
from eyesign.core.stats.rates import FEWEST_NIGHTS, Trend


def headlines(history: History) -> list[tuple[str, str, str]]:
    """Return four figures, each with its caption and what it rests on."""
    total = history.total
    recorded = total.observed_s / history.recorded_s if history.recorded_s else 0
    period = total.observed_s / history.period_s if history.period_s else 0
    lengths = history.durations_s.tolist()
    return [
        (
            tr("Confirmed, per observed hour"),
            strings.rate(total.per_hour(total.confirmed)),
            tr("{count} in all; {false} marked false left out").format(
                count=total.confirmed, false=history.false
            ),
        ),
        (
            tr("Unreviewed, per observed hour"),
            strings.rate(total.per_hour(total.unreviewed)),
            tr("{count} in all, with the unsure ones").format(count=total.unreviewed),
        ),
        (
            tr("Observed"),
            strings.duration(total.observed_s),
            tr("{recorded} of recorded time, {period} of these days").format(
                recorded=f"{recorded:.0%}", period=f"{period:.0%}"
            ),
        ),
        (
            tr("Median length"),
            strings.duration(statistics.median(lengths)) if lengths else "–",
            tr("longest {length}").format(length=strings.duration(max(lengths))) if lengths else "",
        ),
    ]


def care_table(history: History) -> list[list[str]]:
    """Tabulate the rates before and after each kind of care that was noted."""
    header = [tr("Care"), tr("Notes"), tr("30 min before"), tr("30 min after")]
    return [header] + [
        [strings.care(around.care), str(around.notes), _rates(around.before), _rates(around.after)]
        for around in history.around_care
    ]


def sign_table(history: History) -> list[list[str]]:
    """Tabulate each sign apart, with the day on which it was taught."""
    header = [tr("Sign"), tr("Episodes"), tr("Episodes per observed hour")]
    return [header] + [
        [night_words.fired(sign, in_full=True), _episodes(alone.total), _rates(alone.total)]
        for sign, alone in history.apart.items()
    ]


def _episodes(count: Count) -> str:
    text = tr("{count} ({confirmed} confirmed)")
    return text.format(count=count.episodes, confirmed=count.confirmed)


def _rates(count: Count) -> str:
    if count.rate is None:
        return tr("Too little observed") if count.is_observed else tr("Not observed")
    return tr("{confirmed} (+{unreviewed} unreviewed)").format(
        confirmed=strings.rate(count.per_hour(count.confirmed)),
        unreviewed=strings.rate(count.per_hour(count.unreviewed)),
    )


def headline(comparison: Comparison) -> str:
    return {
        Trend.FEWER: tr("Fewer episodes than before"),
        Trend.MORE: tr("More episodes than before"),
        Trend.ALIKE: tr("About the same as before"),
        Trend.TOO_LITTLE: tr("Too little to tell"),
    }[comparison.trend]


def change(which: Change) -> str:
    when = f"{which.day} {which.at:%H:%M}" if which.at else which.day
    return f"{when} · {which.text}"


def subject(comparison: Comparison) -> str:
    """Name the change that the periods lie on either side of, if one was noted."""
    if not comparison.changes:
        return ""
    return tr("Before and after: {change}").format(
        change="; ".join(map(change, comparison.changes))
    )


def explanation(comparison: Comparison) -> str:
    ratio = comparison.ratio
    if not (comparison.before.rate and comparison.after.rate):
        return tr(
            "Each period needs at least {count} observed nights. "
            "A night that was observed only briefly counts for less."
        ).format(count=FEWEST_NIGHTS)
    if ratio is None:
        return tr("No episode was seen in either period, so there is no change to measure.")
    if not comparison.before.total.episodes:
        seen = tr("No episode was seen before, and some were after.")
    else:
        seen = tr("The rate after was {change}.").format(change=_relative(ratio.value))
    if ratio.high == math.inf:
        likely = tr("Nights vary, so it could really be {low}, or anything above that.")
    else:
        likely = tr("Nights vary, so it could really be anything from {low} to {high}.")
    likely = likely.format(low=_relative(ratio.low), high=_relative(ratio.high))
    close = {
        Trend.TOO_LITTLE: f"{tr('That includes no change at all.')} {_needed(comparison.needed)}",
        Trend.ALIKE: tr("A large change is unlikely."),
    }.get(comparison.trend, tr("That is more than the usual ups and downs between nights."))
    return f"{seen} {likely} {close}"


def _needed(nights: tuple[int, int] | None) -> str:
    if not nights:
        return tr("Even a year of such nights might not settle it.")
    if nights[0]:
        text = tr("If the rates stay so, about {count} more nights in each period may settle it.")
    else:
        text = tr("If the rates stay so, about {count} more nights may settle it.")
    return text.format(count=nights[1])


def no_cause() -> str:
    return tr(
        "This cannot show why. Illness, growth, other care or a moved camera can also change the "
        "rate, and a bad spell often eases by itself."
    )


def table(comparison: Comparison) -> list[list[str]]:
    """Tabulate the two periods side by side, under a header."""
    captions = [
        "",
        tr("Nights beginning"),
        tr("Nights observed"),
        tr("Observed"),
        tr("Episodes"),
        tr("Reviewed"),
        tr("Episodes per observed hour"),
        tr("Likely range (95%)"),
    ]
    before, after = _column(comparison.before), _column(comparison.after)
    columns = (captions, [tr("Period before"), *before], [tr("Period after"), *after])
    return [list(row) for row in zip(*columns, strict=True)] + [
        [night_words.fired(sign, in_full=True), *map(_episodes, counts)]
        for sign, counts in comparison.apart.items()
    ]


def basis(comparison: Comparison) -> str:
    start, end = (f"{time:%H:%M}" for time in (comparison.hours.start, comparison.hours.end))
    if start == end:
        parts = [tr("Each night is counted with its day, for 24 hours from {start}.")]
    else:
        parts = [tr("Nights run from {start} to {end}.")]
    if comparison.left_out_s >= 1:
        parts.append(tr("Left out: {length} observed at other hours."))
    parts.append(tr("Episodes marked false are left out, and unreviewed ones are counted."))
    length = strings.duration(comparison.left_out_s)
    return " ".join(parts).format(start=start, end=end, length=length)


def cautions(comparison: Comparison) -> list[str]:
    said = {
        Caution.DETECTOR: tr(
            "The detector's set-up was not the same throughout. That alone can change the rate."
        ),
        Caution.SENSITIVITY: tr(
            "The sensitivity was not the same throughout. That alone can change the rate."
        ),
        Caution.LESSON: tr(
            "What eyesign was taught was not the same throughout. That alone can change the rate."
        ),
        Caution.REVIEW: tr(
            "One period was reviewed more than the other. Review takes out false episodes, "
            "so that alone can change the rate."
        ),
        Caution.HOURS: tr("The periods were observed at different times of day."),
    }
    lines = [said[caution] for caution in comparison.cautions]
    if signs := [night_words.fired(sign, in_full=True) for sign in comparison.left_out]:
        text = tr("Not compared, since eyesign did not know it throughout: {signs}")
        lines.append(text.format(signs="; ".join(signs)))
    if others := comparison.other_changes:
        listed = "; ".join(map(change, others[-3:])) + ("; …" if others[3:] else "")
        lines.append(tr("Also changed in this time: {changes}").format(changes=listed))
    return lines


def _column(side: Side) -> list[str]:
    total, rate = side.total, side.rate
    return [
        f"{side.period.first} – {side.period.last}",
        f"{side.observed_nights} / {len(side.nights)}",
        strings.duration(total.observed_s),
        _episodes(total) if side.observed_nights or total.episodes else "–",
        "–" if side.reviewed is None else f"{side.reviewed:.0%}",
        strings.rate(total.rate),
        f"{strings.rate(rate.low)} – {strings.rate(rate.high)}" if rate else "–",
    ]


def _relative(ratio: float) -> str:
    if ratio >= 2:
        return tr("{times} times as high").format(times=f"{ratio:.{1 if ratio < 10 else 0}f}")
    percent = round(abs(ratio - 1) * 100)
    if not percent:
        return tr("the same")
    return (tr("{percent}% lower") if ratio < 1 else tr("{percent}% higher")).format(
        percent=percent
    )
