"""The bedtime check in the user's language, for the window, phones and `eyesign doctor`."""

from eyesign.app.present import status, strings
from eyesign.app.qt import tr
from eyesign.core.monitor.snapshot import Check, Health


def headline(check: Health) -> str:
    if check.test_in_s:
        return tr("Test alarm in {seconds} s").format(seconds=max(1, round(check.test_in_s)))
    if check.test_in_s is not None:
        return tr("This is a test. What did you hear?")
    return tr("Not ready yet") if check.to_do else tr("Ready for tonight")


def advice(check: Health) -> str:
    """Return the one thing to do now."""
    if check.test_in_s:
        return tr("Go to where you sleep. Leave your phone as it will be at night.")
    if check.test_in_s is not None:
        return tr("Tick only what would have woken you.")
    return line(check.to_do) if check.to_do else tr("There is nothing more to do. Good night.")


def line(each: Check) -> str:
    detail = status.detail(each.camera) if each.camera else ""
    return f"{strings.notice(each.words)} {detail}".strip()
