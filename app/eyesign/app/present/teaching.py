"""What teaching would do, in the user's language."""

from eyesign.app.qt import tr
from eyesign.models.detectors.teaching import FEWEST_EXAMPLES, Effect, Refusal


def effect(which: Effect) -> str:
    text = tr(
        "keeps {kept} of {confirmed} confirmed episodes and removes {removed} of {false} false ones"
    )
    return text.format(**vars(which))


def refusal(which: Refusal) -> str:
    return {
        Refusal.TOO_FEW: tr("Mark at least {count} episodes as real or false first.").format(
            count=FEWEST_EXAMPLES
        ),
        Refusal.SLEEP: tr("It cannot be used, because it would alert on relaxed sleep."),
        Refusal.WORSE: tr("It cannot be used, because it would make more mistakes than now."),
    }[which]
