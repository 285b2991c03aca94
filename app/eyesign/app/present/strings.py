"""The words, in the user's language, for the things that core names."""

from datetime import date

from PySide6.QtCore import QDate

from eyesign.app.qt import locale, tr
from eyesign.core.monitor.snapshot import Notice
from eyesign.core.monitor.states import State
from eyesign.core.records import COMPUTER, Care, Note, Recording, ReviewedEvent, Verdict
from eyesign.core.system import dates
from eyesign.core.system.times import TimeDoubt, TimeSource
from eyesign.core.types import GapReason, TaughtSign


def dotted(*parts: str | None) -> str:
    """Join the parts that are not empty with dots."""
    return " · ".join(filter(None, parts))


def counted(count: int, one: str, many: str) -> str:
    """Return the words for one, those for `{count}` of them, or nothing for none."""
    return {0: "", 1: one}.get(count, many.format(count=count))


def short(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[:letters].rstrip()}…"


def limits() -> str:
    return tr(
        "eyesign tells you when someone squeezes both eyes shut. It cannot tell why: you decide "
        "what the sign means. It can miss a squeeze and it can alert by mistake. It is an aid, not "
        "a medical device, and has not been tested on children with disabilities."
    )


def notice(which: Notice) -> str:
    fields = {k: notice(v) if isinstance(v, Notice) else v for k, v in which.fields.items()}
    return str(Notice(tr(which.text), fields))


def state(which: State) -> str:
    return {
        State.STARTING: tr("Starting"),
        State.WATCHING: tr("Watching"),
        State.ALERT: tr("Strong eye closure"),
        State.FACE_NOT_VISIBLE: tr("Face not visible"),
        State.POOR_PICTURE: tr("Picture too poor"),
        State.CAMERA_LOST: tr("Camera lost"),
        State.BEHIND: tr("Not keeping up"),
        State.PAUSED: tr("Paused"),
        State.FINISHED: tr("Video ended"),
    }[which]


def fired(sign: TaughtSign | None) -> str:
    """Name what raised an episode: a taught sign, or else a squeeze."""
    return (sign.name or tr("Taught sign")) if sign else tr("Strong eye closure")


def fired_in_full(sign: TaughtSign | None) -> str:
    """Name it, with the day on which it was taught if that is known."""
    if not (sign and sign.taught):
        return fired(sign)
    return tr("{sign} (taught on {day})").format(sign=fired(sign), day=sign.taught.isoformat())


def reason(which: GapReason) -> str:
    return {
        GapReason.NO_FACE: tr("No face in view"),
        GapReason.EYES_COVERED: tr("The eyes are covered"),
        GapReason.HAIR: tr("Hair is in the way of the eyes"),
        GapReason.GLASSES: tr("Glasses are in the way of the eyes"),
        GapReason.MASK_OR_TUBE: tr("A mask or tube is in the way of the eyes"),
        GapReason.BARS: tr("Bars are in the way of the eyes"),
        GapReason.EYES_STILL: tr("The eyes are open and have not moved"),
        GapReason.WHICH_FACE: tr("Cannot tell who is who"),
        GapReason.POOR_PICTURE: tr("Too dark, bright or blurred, or the face is too small"),
        GapReason.BLACK: tr("The picture is black"),
        GapReason.FROZEN: tr("The picture is frozen"),
        GapReason.DAMAGED: tr("The video is damaged"),
        GapReason.FEW_FRAMES: tr("Too few frames a second"),
        GapReason.LATE: tr("The video arrives late"),
        GapReason.CAMERA_LOST: tr("No picture from the camera"),
        GapReason.ASLEEP: tr("The computer was asleep"),
        GapReason.TOO_SLOW: tr("The computer cannot keep up"),
        GapReason.FAILED: tr("The analysis failed"),
        GapReason.PAUSED: tr("Watching was paused"),
        GapReason.STARTING: tr("Getting ready"),
        GapReason.NOT_ANALYSED: tr("Not analysed"),
        GapReason.NOT_RUNNING: tr("eyesign was not running"),
        GapReason.LOG_DAMAGED: tr("The log of this time was damaged"),
    }[which]


def remedy(which: GapReason | None) -> str:
    """Say what to change, where the reason alone does not."""
    return {
        GapReason.HAIR: tr("Brush it away from the eyes and brows"),
        GapReason.GLASSES: tr("Take them off, or move the lamp or the camera"),
        GapReason.EYES_STILL: tr(
            "If this is your child and not a toy, click the face on the computer"
        ),
        GapReason.MASK_OR_TUBE: tr("Leave it in place, and move the camera to see an eye"),
        GapReason.BARS: tr("Move the camera to look over them"),
        GapReason.FEW_FRAMES: tr("Set the camera to 10 or more, or check its network"),
        GapReason.LATE: tr("Use a cable, or a smaller picture in the camera's settings"),
        GapReason.TOO_SLOW: tr("Close other programs, or watch fewer or smaller pictures"),
        None: "",
    }.get(which, "")


def verdict(which: Verdict | None) -> str:
    return {
        Verdict.REAL: tr("Real"),
        Verdict.FALSE: tr("False"),
        Verdict.UNSURE: tr("Unsure"),
        None: tr("Not reviewed"),
    }[which]


def answer(event: ReviewedEvent) -> str:
    """Say when its alarm was acknowledged and on which device, if it was."""
    if not event.acknowledged:
        return ""
    device = event.acknowledged_by or COMPUTER
    text = tr("Acknowledged at {time} on {device}").format(
        time=time_of_day(event.acknowledged),
        device=tr("the computer") if device == COMPUTER else device,
    )
    return signed(text, event.on_duty)


def signed(text: str, name: str | None) -> str:
    """Add the name of whoever was on duty."""
    return f"{text} ({name})" if name else text


def care(which: str) -> str:
    usual: dict[str, str] = {
        Care.FEEDING: tr("Feeding"),
        Care.SUCTION: tr("Suction"),
        Care.TURNING: tr("Turning"),
        Care.MEDICINE: tr("Medicine"),
        Care.OTHER: tr("Note"),
    }
    return usual.get(which, which)


def note(which: Note) -> str:
    """Say what a care note says."""
    kind = "" if which.care == Care.OTHER and which.text else care(which.care)
    said = " ".join(filter(None, (which.text, which.dose)))
    return signed(": ".join(filter(None, (kind, said))), which.on_duty)


def whose(which: Note) -> str:
    return dotted(which.person, which.bed) or person(None)


def note_line(which: Note) -> str:
    """Say what a care note says, and when, for whom and where."""
    said = tr("{note} (deleted)").format(note=note(which)) if which.deleted else note(which)
    return dotted(dates.date_and_time(which.moment), whose(which), said)


def person(name: str | None) -> str:
    return name or tr("No name")


def duration(seconds: float) -> str:
    if seconds < 60:
        return tr("{seconds} s").format(seconds=f"{seconds:.1f}".removesuffix(".0"))
    hours, minutes = divmod(round(seconds / 60), 60)
    if not hours:
        return tr("{minutes} min").format(minutes=minutes)
    return tr("{hours} h {minutes} min").format(hours=hours, minutes=minutes)


def countdown(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def rate(per_hour: float | None) -> str:
    return "–" if per_hour is None else f"{per_hour:.{2 if 0 < per_hour < 0.095 else 1}f}"


def day(which: date) -> str:
    return locale().toString(QDate(which.year, which.month, which.day), tr("ddd d MMM"))


def time_of_day(moment: float) -> str:
    return f"{dates.local(moment):%H:%M:%S}"


def time_source(recording: Recording) -> str:
    sources = {
        TimeSource.USER: tr("The time was set by you."),
        TimeSource.NAME: tr("The time is from the file's name."),
        TimeSource.METADATA: tr("The time is from the camera's stamp in the file."),
        TimeSource.STREAM: tr("The time is from the recorder's clock in the video."),
        TimeSource.CHAPTER: tr("The time is where the chapter before ends."),
        TimeSource.FILE_DATE: tr("The time is from the file's date."),
    }
    return sources[recording.time_source] if recording.time_source else ""


def time_doubt(recording: Recording) -> str:
    """Say in a few words why its start time may be wrong."""
    doubts = {
        TimeDoubt.FILE_DATE: tr("Only the file's date is known"),
        TimeDoubt.DISAGREE: tr("The file's times disagree"),
        TimeDoubt.DAY_OR_MONTH: tr("Day and month are unsure"),
        TimeDoubt.NUMBER: tr("The time may be a number"),
        TimeDoubt.ZONE: tr("The time zone is not known"),
        TimeDoubt.CLOCK_CHANGE: tr("The clocks changed then"),
        TimeDoubt.CHAPTER_GUESSED: tr("Taken for the next chapter"),
        TimeDoubt.CHAPTER_MISSING: tr("A chapter is missing"),
    }
    return doubts[recording.time_doubt] if recording.time_doubt else ""


def pace(recording: Recording) -> str:
    """Say in a few words why its seconds may not be real ones."""
    if recording.assumed_fps:
        return tr("The frame rate is not known")
    if recording.speed:
        return tr("Slow motion") if recording.speed < 1 else tr("Time-lapse")
    return tr("Its clock may be wrong") if recording.clock_doubt else ""


def time_warnings(recording: Recording) -> list[str]:
    """Say what is doubtful about its times, and what to do about it."""
    found = []
    if recording.time_doubt:
        text = tr("{doubt}, so the start time may be wrong. Check it with Set times.")
        found.append(text.format(doubt=time_doubt(recording)))
    if recording.assumed_fps:
        text = tr(
            "The file states no frame rate, so {fps} a second was assumed. Set it if you know."
        )
        found.append(text.format(fps=f"{recording.assumed_fps:g}"))
    if recording.speed:
        text = tr("{pace}: episodes and their lengths are not to be trusted.")
        found.append(text.format(pace=pace(recording)))
    if recording.clock_doubt:
        found.append(f"{tr('Its clock may be wrong')}: {recording.clock_doubt}.")
    return found
