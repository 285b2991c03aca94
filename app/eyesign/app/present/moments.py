"""Words for marked moments, and for the search for more like them."""

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.core.monitor.marks import SEARCHED_S, Finding, Mark
from eyesign.core.teaching.candidates import LATEST_HOURS, Found

# With less of the searched seconds seen than this, the sign may have been in the rest.
_MOSTLY_SEEN = 0.7


def marked(mark: Mark) -> str:
    texts = {
        Finding.DETECTED: tr("{name}: the episode at {time} is confirmed."),
        Finding.STANDS_OUT: tr("{name}: marked at {time}."),
        Finding.FAINT: tr(
            "{name}: marked at {time}, but the eyes and brows hardly changed. Check the pictures."
        ),
    }
    text = texts[mark.choice.finding].format(name=mark.title, time=strings.time_of_day(mark.moment))
    if mark.choice.finding is not Finding.DETECTED and mark.seen_s < _MOSTLY_SEEN * SEARCHED_S:
        partly = tr("The face was seen for only {seen} of the last {seconds} s.")
        return f"{text} {partly.format(seen=round(mark.seen_s), seconds=SEARCHED_S)}"
    return text


def unseen(name: str) -> str:
    text = tr("{name}: the face was not seen in the last {seconds} s, so nothing was marked.")
    return text.format(name=name, seconds=SEARCHED_S)


def progress(answers: list[bool], more: bool) -> str:
    if not answers:
        ask = tr("Each answer is saved, and brings the next most alike. Stop whenever you like.")
        return ask if more else tr("Nothing else like it was found.")
    counts = tr("Yes: {yes} · No: {no}. Teach from them on the People page.")
    text = counts.format(yes=sum(answers), no=len(answers) - sum(answers))
    return text if more else f"{text} {tr('Nothing else like it was found.')}"


def left_out(found: Found) -> str:
    """Say what was not searched, so that finding nothing there is not taken for calm."""
    counts = {
        tr("videos that this detector has not indexed: {count}"): len(found.outdated),
        tr("videos whose file has moved or gone: {count}"): found.gone,
        tr("videos before the latest {hours} hours: {count}"): found.older,
        tr("live recordings of which only alerts were kept: {count}"): found.unkept,
        tr("kept moments that the next searches will reach: {count}"): found.waiting,
    }
    parts = [text.format(count=n, hours=LATEST_HOURS) for text, n in counts.items() if n]
    return strings.dotted(tr("Not searched"), *parts) if parts else ""
