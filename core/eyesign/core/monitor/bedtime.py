"""The bedtime check: whether all is ready for the night, or else the one thing to do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from eyesign.core.monitor.snapshot import Check, Grade, Health, Notice, Topic, Way
from eyesign.core.person import same_person

# Volumes move by a step or two without anybody meaning it.
_QUIETER = 0.8


def check(health: Health, heard: dict[str, int]) -> Health:
    """Return it with the checks that answer "Ready for tonight?", in the order of their topics.

    `heard` is what `record` made of the last test alarm.
    """
    checks = [*_eyes(health), *_missing_phones(health.checks, heard)]
    if health.sound_pause_left_s:
        checks.append(Check(Topic.SOUND, Grade.TO_DO, Notice("Sound is paused. Turn it back on.")))
    # If nothing was heard and nothing else works, the fault already says so.
    if not (health.unheard and heard and not any(heard.values())):
        checks.append(_tested(health.ways, heard))
    checks.sort(key=lambda each: list(Topic).index(each.topic))
    return replace(health, checks=tuple(checks))


def record(ways: Iterable[Way], keys: Iterable[str]) -> dict[str, int]:
    """Return, by key, the loudness at which each way was heard, and 0 for others that rang."""
    heard = set(keys)
    rang = (way for way in ways if way.works or way.key in heard)
    return {way.key: max(1, way.loudness) if way.key in heard else 0 for way in rang}


def _eyes(health: Health) -> Iterator[Check]:
    cameras = [camera for camera in health.cameras if not camera.finished]
    if not cameras:
        yield Check(Topic.EYES, Grade.TO_DO, Notice("No camera is watched. Start watching."))
    for camera in cameras:
        about = {"name": camera.label}
        seen = any(
            camera.person and same_person(other.person, camera.person) and not other.reason
            for other in cameras
        )
        if camera.alerts:
            grade, words = Grade.TO_DO, Notice("{name}: an alarm waits for your answer.", about)
        elif camera.reason:
            # A child who is watched from two sides faces away from one.
            grade = Grade.NOTE if seen and not camera.is_stale else Grade.TO_DO
            words = Notice("{name}: the eyes cannot be seen.", about)
        else:
            grade, words = Grade.FINE, Notice("{name}: the eyes are in view.", about)
        yield Check(Topic.EYES, grade, words, camera=camera)


def _missing_phones(checks: tuple[Check, ...], heard: dict[str, int]) -> Iterator[Check]:
    """Yield the checks. While no phone listens, those that were heard are a thing to do."""
    listening = any(c.topic is Topic.PHONE and c.way and c.way.works for c in checks)
    for each in checks:
        missed = each.topic is Topic.PHONE and each.way and heard.get(each.way.key)
        yield replace(each, grade=Grade.TO_DO) if missed and not listening else each


def _tested(ways: list[Way], heard: dict[str, int]) -> Check:
    """Say whether a way that was heard in the last test is still as it was then."""
    proven = [
        way.name
        for way in ways
        if way.works is not False and 0 < _QUIETER * heard.get(way.key, 0) <= way.loudness
    ]
    if proven:
        about = {"names": ", ".join(proven)}
        return Check(Topic.TEST, Grade.FINE, Notice("You heard the test alarm on {names}.", about))
    if not heard:
        words = Notice("Try the test alarm from where you sleep.")
    elif any(heard.values()):
        words = Notice("What you heard in the last test is now off or quieter. Test again.")
    else:
        words = Notice("You did not hear the test. Turn it up or add a phone, and test again.")
    return Check(Topic.TEST, Grade.TO_DO, words)
