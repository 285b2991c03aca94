"""What teaching would do, in the user's language."""

from collections.abc import Iterator

from eyesign.app.present import strings
from eyesign.app.present.preview import Preview
from eyesign.app.qt import tr
from eyesign.core.lessons import Refusal
from eyesign.core.records import Recording
from eyesign.core.system import dates
from eyesign.core.teaching.examples import Case
from eyesign.core.teaching.excerpts import Extent
from eyesign.models.detectors.teaching import FEWEST_EXAMPLES, FEWEST_SIGNS, Effect

# One alert in less unmarked time than this is more than six an hour.
_ENOUGH_S = 600
_PLACES_NAMED = 3


def effect(which: Effect) -> str:
    text = tr(
        "keeps {kept} of {confirmed} confirmed episodes and removes {removed} of {false} false ones"
    )
    if not which.false:
        text = tr("keeps {kept} of {confirmed} confirmed episodes")
    elif not which.confirmed:
        text = tr("removes {removed} of {false} false episodes")
    return text.format(**vars(which))


def headline(preview: Preview) -> str:
    """Say in one sentence what a lesson or a sensitivity would do, unless it was refused unrun."""
    if not (found := preview.unmarked):
        return ""
    if not preview.trials:
        return tr("There are no verdicts yet to check this against.")
    text = tr(
        "With this change, eyesign {effect}, and adds {count} alerts in {length} of other video."
    )
    if len(found.new) == 1:
        text = tr(
            "With this change, eyesign {effect}, and adds 1 alert in {length} of other video."
        )
    elif not found.new:
        text = tr("With this change, eyesign {effect}.")
    length = strings.duration(found.observed_s)
    return text.format(effect=effect(preview.after), count=len(found.new), length=length)


def details(preview: Preview) -> list[str]:
    """Say how it was tried, and what could not be."""
    now = tr("Without it, eyesign {effect}.").format(effect=effect(preview.before))
    return [
        *[now] * bool(preview.trials),
        *_held_out(preview),
        *_unmarked(preview),
        *_ground(preview),
    ]


def pictures(preview: Preview, rings: bool) -> list[tuple[bytes, str]]:
    """Return the eyes that would ring, or stay quiet, with captions. Surprises come first."""
    if not preview.unmarked:
        return []
    trials = [each for each in reversed(preview.trials) if each.after is rings]
    trials.sort(key=lambda each: (each.real is rings, each.before is rings))
    shown = [(each.eyes, strings.verdict(each.event.verdict)) for each in trials]
    new = [(eyes, tr("New")) for *_, eyes in preview.unmarked.new[:2] if rings]
    return [(eyes, caption) for eyes, caption in new + shown if eyes]


def wanted(preview: Preview) -> str:
    """Ask for the evidence that a lesson lacks, if false alerts would go on ringing."""
    if preview.refusal or not preview.lesson or preview.after.removed == preview.after.false:
        return ""
    return tr(
        "Some false alerts cannot yet be told from real episodes, so they still ring. "
        "Confirm more real ones, and teach again."
    )


def sensitivity_refusal(preview: Preview) -> str:
    if preview.refusal is Refusal.SLEEP:
        return tr("It cannot be used, because it would alert on relaxed sleep.")
    worse = tr("It cannot be used, because it would make more mistakes than now.")
    return worse if preview.refusal else ""


def refusal(preview: Preview) -> str:
    """Say why the lesson cannot be used and what to try, or nothing if it can."""
    if not preview.refusal:
        return ""
    return {
        Refusal.FINDS_NONE: tr(
            "This cannot be learned: even taught, eyesign would alert on none of the confirmed "
            "episodes. Check on the Review page that the eyes were seen in them, and that each "
            "lasts at least half a second."
        ),
        Refusal.TOO_FEW: too_few(),
        Refusal.NO_REAL: tr(
            "This cannot be learned yet: silencing these false alerts could silence real squeezes "
            "too. Mark at least two real squeezes as real, so that eyesign can tell them apart."
        ),
        Refusal.SLEEP: tr(
            "This cannot be learned: the examples look like this person's relaxed sleep, so it "
            "would alert while they sleep. Check that no real episode shows eyes that are only "
            "shut, and move each one's edges to where the face is tense."
        ),
        Refusal.BLINKS: tr(
            "This cannot be learned: the examples cannot be told from this person's blinks, so it "
            "would alert all day. Keep only the examples in which the sign is held longer or "
            "harder than a blink."
        ),
        Refusal.ORDINARY: tr(
            "This cannot be learned: in the examples, the eyes and brows look as they usually do. "
            "eyesign sees nothing else, so it cannot learn a sign of the mouth, hands or voice. "
            "If the sign is in the eyes or brows, move each episode's edges to where it shows."
        ),
        Refusal.NO_USUAL_FACE: tr(
            "This cannot be learned yet: there is no unmarked video of this person with their eyes "
            "open, to tell the sign from. Add a video in which they are calm and awake, or mark "
            "only the moments of the sign."
        ),
        Refusal.UNALIKE: tr(
            "This cannot be learned: the examples do not look like each other. Add more of the "
            "same sign, and mark the doubtful ones as unsure."
        ),
        Refusal.SILENCES: tr(
            "This cannot be used, because episodes that you confirmed would stop ringing. Look "
            "again at the real and the false ones, and mark the doubtful ones as unsure."
        ),
        Refusal.WORSE: tr(
            "This cannot be used, because it would make more mistakes than now. Look again at "
            "real and false episodes that look alike, and mark the doubtful ones as unsure."
        ),
    }[preview.refusal]


def long_preview(length_s: float) -> str:
    text = tr("The preview runs {length} of their video, which takes a while.")
    return text.format(length=strings.duration(length_s))


def too_few() -> str:
    return tr(
        "There is too little to learn from. Add at least {signs} episodes that eyesign missed, "
        "or mark at least {count} episodes as real or false."
    ).format(signs=FEWEST_SIGNS, count=FEWEST_EXAMPLES)


def _ground(preview: Preview) -> list[str]:
    """Say what the preview was run on, and what could not be checked."""
    texts = {
        Extent.WHOLE: tr(
            "Run as in watching on {length} of video, from start to end. "
            "Analysing it again gives the same counts."
        ),
        Extent.PART: tr(
            "Run on {length} from longer videos: around the verdicts, and spread over the rest. "
            "A doubtful episode may go the other way when they are analysed whole."
        ),
        Extent.CLIP: tr(
            "Run on {length} of saved clips. The rest of those nights cannot be checked."
        ),
        Extent.FACE_CLIP: tr(
            "Run on {length} of kept moments. The rest of those nights cannot be checked."
        ),
    }
    lines, trials, count = [], preview.trials, len(preview.cases)
    for extent, text in texts.items():
        if seconds := sum(s.end_s - s.start_s for s in preview.ran_on if s.extent is extent):
            lines.append(text.format(length=strings.duration(seconds)))
    if stored := sum(not each.was_run for each in trials):
        text = tr("{stored} of {count} verdicts could not be run again, and go by what was stored.")
        lines.append(text.format(stored=stored, count=count))
    if missing := count - len(trials):
        gone = tr(
            "{missing} of {count} verdicts could not be tried: "
            "their video is gone, or the eyes were not seen in it."
        )
        lines.append(gone.format(missing=missing, count=count))
    if unseen := sum(not each.example for each in trials):
        text = tr("The eyes were not seen in {unseen} of {count} episodes, which teach nothing.")
        lines.append(text.format(unseen=unseen, count=count))
    return lines


def odd_one(case: Case) -> str:
    text = tr(
        "The odd one out: {place} is marked as real, but it does not look like the other real ones."
    )
    if not case.real:
        text = tr("The odd one out: {place} is marked as false, but it looks like the real ones.")
    return text.format(place=place(case.recording, case.event.start_s))


def place(recording: Recording, time_s: float) -> str:
    if recording.live:
        return dates.date_and_time(recording.started + time_s, seconds=True)
    minutes, seconds = divmod(int(time_s), 60)
    clock = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return tr("{video} at {time}").format(video=recording.name, time=f"{clock}:{seconds:02}")


def _held_out(preview: Preview) -> Iterator[str]:
    if preview.held_out and preview.refusal in (None, Refusal.WORSE):
        text = tr(
            "Tried on each episode without having been taught that one, it {effect}. "
            "That is the better guide to new nights."
        )
        yield text.format(effect=effect(preview.held_out))


def _unmarked(preview: Preview) -> Iterator[str]:
    if not (found := preview.unmarked):
        return
    if found.per_hour is None:
        yield tr("New alerts per hour could not be counted: there is no unmarked video to run.")
    else:
        text = tr("New alerts on unmarked time: {rate} per hour ({count} in {length}).")
        length = strings.duration(found.observed_s)
        line = text.format(rate=strings.rate(found.per_hour), count=len(found.new), length=length)
        little = found.observed_s < _ENOUGH_S and not preview.beyond
        yield f"{line} {tr('That is little time to go by.')}" if little else line
    if found.new:
        places = [place(*each[:2]) for each in found.new[:_PLACES_NAMED]]
        places += ["…"] * (len(found.new) > _PLACES_NAMED)
        text = tr("Look at {places}: a new alert may be a sign that nobody has marked.")
        yield text.format(places=", ".join(places))
    if beyond := preview.beyond:
        text = tr(
            "A quick search of {length} of longer videos suggests up to {rate} per hour ({count})."
        )
        length = strings.duration(beyond.observed_s)
        yield text.format(
            length=length, rate=strings.rate(beyond.per_hour or 0), count=len(beyond.new)
        )
    if found.chosen:
        text = tr("Kept moments with a new alert: {new} of {count}. They give no fair rate.")
        yield text.format(new=found.chosen_new, count=found.chosen)
    if found.lost:
        yield tr("Alerts without a verdict that would stop: {count}.").format(count=found.lost)
