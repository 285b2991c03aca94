"""How a camera is doing, in the user's language."""

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.core.face.quality import Advice, advice_for
from eyesign.core.monitor.snapshot import CameraSnapshot, Health
from eyesign.core.monitor.states import Cause, State, cause_of
from eyesign.core.person import Rule, RuleKind
from eyesign.core.records import Subject
from eyesign.core.types import GapReason, TrackedFace


def headline(camera: CameraSnapshot) -> str:
    if camera.state is State.FINISHED and camera.problem:
        return tr("The video cannot be played")
    if camera.state is State.CAMERA_LOST and cause_of(camera.reason) is Cause.COMPUTER:
        return tr("Not watching")
    if camera.state is State.CAMERA_LOST and camera.retry_in_s is not None:
        return tr("Password refused")
    if camera.state is State.FACE_NOT_VISIBLE and camera.reason is GapReason.WHICH_FACE:
        return tr("Which face?")
    if camera.state is State.FACE_NOT_VISIBLE and camera.reason is GapReason.EYES_STILL:
        return tr("Is this your child?")
    if camera.state is State.ALERT:
        return strings.fired(camera.sign)
    if camera.state is State.WATCHING and camera.held:
        return tr("Watching, alerts held back")
    return strings.state(camera.state)


def is_only_unheard(health: Health) -> bool:
    """Return whether the cameras are well, but nobody would hear their alarm."""
    return health.unheard and health.ranked()[0].state is State.WATCHING


def summary(health: Health, selected: int | None) -> tuple[State | None, str, str]:
    """Return the most pressing state of all, its headline, and a line that says more."""
    ranked = health.ranked(selected)
    if is_only_unheard(health):
        watched = f"{strings.state(State.WATCHING)}: {story(*ranked)}"
        return State.CAMERA_LOST, tr("Nobody would hear an alarm"), watched
    if ranked:
        return ranked[0].state, headline(ranked[0]), story(*ranked)
    if health.stalled:
        return State.CAMERA_LOST, tr("Not watching"), tr("eyesign has stopped working")
    return None, tr("Not watching"), tr("Choose a camera, a stream or a video to begin")


def detail(camera: CameraSnapshot) -> str:
    """Say why it is blind and what to do about it, or else which squeezes sound."""
    if camera.reason is GapReason.NOT_RUNNING:
        return tr("eyesign has stopped working")
    if camera.reason is GapReason.PAUSED:
        left = strings.countdown(camera.pause_left_s)
        return tr("Not watching. Resumes in {left}").format(left=left)
    if camera.reason is GapReason.WHICH_FACE:
        return tr("Cannot tell who is who. Click the face to watch")
    if camera.problem:
        problem = tr(camera.problem)
        return strings.dotted(problem[0].upper() + problem[1:], _next_try(camera))
    if remedy := strings.remedy(camera.reason):
        assert camera.reason
        return f"{strings.reason(camera.reason)} · {remedy}"
    return strings.reason(camera.reason) if camera.reason else rule(camera)


def _next_try(camera: CameraSnapshot) -> str:
    if camera.retry_in_s is None:
        return ""
    return tr("Next try in {left}").format(left=strings.countdown(camera.retry_in_s))


def delay(camera: CameraSnapshot) -> str:
    if not camera.delay_s or camera.is_stale:
        return ""
    text = tr("Picture and alerts are about {seconds} s late (HLS)")
    return text.format(seconds=camera.delay_s)


def rule(camera: CameraSnapshot) -> str:
    """Say what holds alerts back, if anything: the alarm rule in force, and the stream's delay."""
    if camera.reason is GapReason.NOT_RUNNING:
        return ""
    # Beside an alarm it would read as the cause, though a long squeeze sounds under any rule.
    if camera.finished or camera.alerts or camera.rule.kind is RuleKind.EVERY:
        return delay(camera)
    return strings.dotted(_held(camera), what_sounds(camera.rule), delay(camera))


def what_sounds(rule: Rule) -> str:
    return {
        RuleKind.EVERY: tr("Sounds at every squeeze"),
        RuleKind.REPEATED: tr("Sounds only at {count} squeezes within {minutes} min"),
        RuleKind.LONG: tr("Sounds only at squeezes longer than {seconds} s"),
    }[rule.kind].format(count=rule.count, minutes=rule.minutes, seconds=rule.seconds)


def alerted(camera: CameraSnapshot) -> str:
    """Say when its unanswered squeezes began, if it has any."""
    if not camera.alerted:
        return ""
    text = tr("{count} times since {time}") if camera.alerts > 1 else tr("at {time}")
    return text.format(time=strings.time_of_day(camera.alerted), count=camera.alerts)


def verdict_scope(began: float) -> str:
    """Say what a verdict on an alarm covers."""
    text = tr("Your answer covers the whole alarm of {time}, on every camera.")
    return text.format(time=strings.time_of_day(began))


def whose(ranked: list[CameraSnapshot]) -> str:
    """Name everybody who has the most pressing kind of alarm."""
    alike = [each for each in ranked if each.trouble and each.trouble is ranked[0].trouble]
    return alike[0].label if len(alike) == 1 else ", ".join(dict.fromkeys(c.title for c in alike))


def story(first: CameraSnapshot, *others: CameraSnapshot) -> str:
    """Return one line about the most urgent camera, then any other that needs attention."""
    if first.state is State.WATCHING:
        watched = (each for each in (first, *others) if each.state is State.WATCHING)
        return ", ".join(f"{c.label} ({_held(c)})" if c.held else c.label for c in watched)
    parts = ["" if first.trouble else first.label, alerted(first), detail(first)]
    calm = (State.WATCHING, State.FINISHED)
    # `whose` has named those with the same alarm.
    rest = (c for c in others if not (c.trouble and headline(c) == headline(first)))
    parts += [f"{other.title}: {headline(other)}" for other in rest if other.state not in calm]
    return strings.dotted(*parts)


def advice(tracked: TrackedFace) -> str:
    """Say how the camera could see this face better, or that it is well placed."""
    words = {
        Advice.CLOSER: tr("Move the camera closer."),
        Advice.MORE_LIGHT: tr("Add more light."),
        Advice.FROM_THE_FRONT: tr("Aim at the face more from the front."),
    }
    return " ".join(words[each] for each in advice_for(tracked)) or tr("The camera is well placed.")


def placement(camera: CameraSnapshot, tracked: TrackedFace | None) -> str:
    """Say what to change about where the camera stands."""
    cause = cause_of(camera.reason)
    if tracked and (not cause or (cause is Cause.FACE and advice_for(tracked))):
        return advice(tracked)
    if camera.reason is GapReason.POOR_PICTURE:
        return tr("Check the light and the focus, or move the camera closer.")
    if camera.reason is GapReason.NO_FACE:
        return tr("Aim at the face, from closer.")
    return detail(camera) if camera.reason or camera.problem else ""


def subject(about: Subject) -> str:
    """Return one line about something that the journal has not taken."""
    if about.note:
        return strings.note_line(about.note)
    line = f"{strings.time_of_day(about.moment)} · {about.whose}"
    return f"{tr('Marked as the sign')} · {line}" if about.what == "marked sign" else line


def confirmation(camera: CameraSnapshot) -> str:
    """Say whether a face is watched, now that the caregiver has said where the child is."""
    if camera.reason is GapReason.NO_FACE:
        return tr("Nobody is there now. Whoever lies there will be watched.")
    return detail(camera) if camera.reason else tr("That is who will be watched.")


def _held(camera: CameraSnapshot) -> str:
    return strings.counted(camera.held, tr("1 squeeze held back"), tr("{count} squeezes held back"))
