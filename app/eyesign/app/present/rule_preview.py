"""What an alarm rule would have done, in the user's language."""

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.core.stats.rule_preview import RulePreview

# With less than this share of the nights observed, the counts say little of a whole week.
_ENOUGH = 0.5


def sentences(preview: RulePreview, changed: bool) -> str:
    night, day = preview.apart
    if not _was_observed(night) and not _was_observed(day):
        return tr(
            "Nothing was observed in the last seven nights, "
            "so eyesign cannot tell how often this rule would sound."
        )
    raised = tr("In the last seven nights and their days, this rule would have raised {alarms}.")
    parts = [raised.format(alarms=_alarms(preview.alarms))]
    if changed:
        present = tr("The present rule gives {alarms}.")
        parts.append(present.format(alarms=_alarms(preview.present_alarms)))
    if preview.held:
        one, many = tr("It holds back 1 squeeze."), tr("It holds back {count} squeezes.")
        held = strings.counted(preview.held, one, many)
        real = tr("You marked {count} of them as real.").format(count=preview.held_real)
        real = tr("You marked it as real.") if preview.held == 1 else real
        parts[1:1] = [held, real] if preview.held_real else [held]
    if night.observed_s < _ENOUGH * night.length_s:
        parts.append(tr("Most of that time was not observed, so there may have been more."))
    return " ".join(parts)


def table(preview: RulePreview, changed: bool) -> list[tuple[str, str, str]]:
    """Tabulate the alarms. Time that was not observed has a dash, never a count of none."""
    headings = ("", tr("Observed"), tr("Present rule"), tr("This rule"))
    night, day = map(_column, (tr("By night"), tr("By day")), preview.apart)
    rows = list(zip(headings, night, day, strict=True))
    return rows if changed else rows[:-1]


def _column(title: str, part: RulePreview) -> list[str]:
    if not _was_observed(part):
        return [title, tr("Nothing"), "–", "–"]
    observed = tr("{observed} of {whole}").format(
        observed=strings.duration(part.observed_s), whole=strings.duration(part.length_s)
    )
    return [title, observed, _alarms(part.present_alarms), _alarms(part.alarms)]


def _was_observed(part: RulePreview) -> bool:
    return part.observed_s >= 1 or bool(part.alarms or part.present_alarms)


def _alarms(count: int) -> str:
    return tr("1 alarm") if count == 1 else tr("{count} alarms").format(count=count)
