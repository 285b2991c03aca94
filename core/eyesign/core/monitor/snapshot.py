"""What the monitor publishes: plain values, with no live object and no password among them."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from eyesign.core.journal.places import EpisodeKey
from eyesign.core.lessons import Stale
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.states import State, state_for
from eyesign.core.person import Rule, same_person
from eyesign.core.records import Note
from eyesign.core.types import EventKind, GapReason, Target, TaughtSign


@dataclass(frozen=True)
class Notice:
    """A sentence in English, kept apart from its fields so that each reader can translate it."""

    text: str
    fields: Mapping[str, object] = field(default_factory=dict)
    local: bool = False
    """It matters only to somebody at the computer, so phones leave it out."""

    def __str__(self) -> str:
        return self.text.format_map(self.fields) if self.fields else self.text


def stale_notice(name: str | None, why: Stale) -> Notice:
    """Say why a lesson must be learned again, and how."""
    cause = {
        Stale.MODEL: Notice(
            "{name} stays on the previous detector, which cannot judge a face from the side."
        ),
        Stale.UNUSED: Notice("{name} was taught on another detector, so no lesson is in use."),
        Stale.EYES: Notice("{name} was taught with other eyes to judge, so a sign may be missed."),
        Stale.DISPROVED: Notice(
            "Teaching held back a real episode of {name}, so it now holds back nothing."
        ),
    }[why]
    return Notice(
        "{cause} Teach again on the People page, or with eyesign teach.",
        {"cause": Notice(cause.text, {"name": name})},
    )


@dataclass(frozen=True)
class Alert:
    """What screens are told of an episode. `start_s` is in its recording's time."""

    moment: float
    start_s: float
    eyes: bytes | None
    """A JPEG."""
    eyes_before: bytes | None
    episode: EpisodeKey
    sign: TaughtSign | None = None
    """What fired, if that was not a squeeze."""
    sounds: bool = True
    """It has just met the person's alarm rule. Otherwise it has ended without meeting it."""
    camera_id: int = 0
    title: str = ""


MonitorEvent = Alert | Tone | Notice | Note
Publish = Callable[[MonitorEvent], None]


@dataclass(frozen=True)
class CameraSnapshot:
    """One camera as of the alarm loop's last tick."""

    id: int
    """What commands name a camera by. No other camera of this run ever has it."""
    number: int
    """What messages call it. It stays the same from night to night."""
    name: str
    person: str | None
    target: Target
    reason: GapReason | None
    """Why it is blind, which it may be during an alert too."""
    problem: str | None
    episodes: tuple[EpisodeKey, ...]
    """Those that nobody has acknowledged, in order."""
    alerted: float | None
    """The moment at which the first of them sounded."""
    rule: Rule
    """The one in force at this time of day."""
    held: int
    """Squeezes that it has lately held back, since the last that sounded."""
    fault: bool
    """It has been blind beyond its grace period, and nobody has acknowledged that."""
    pause_left_s: float
    threshold: float
    load: float = field(compare=False)
    """The share of the last few seconds that its pipeline was busy."""
    finished: bool
    failed: bool
    """A file could not be read to its end, or a camera has never given a picture."""
    named: bool = False
    """The user chose its `name`."""
    delay_s: int = 0
    """Its stream holds pictures back by about this long, as HLS does, and so its alerts."""
    retry_in_s: float | None = None
    """It has refused its password, which is tried again in this long."""
    sign: TaughtSign | None = None
    """The taught sign that its unanswered episodes show, unless any is a squeeze."""

    @property
    def state(self) -> State:
        if self.episodes:
            return State.ALERT
        return State.FINISHED if self.finished and not self.reason else state_for(self.reason)

    @property
    def alerts(self) -> int:
        return len(self.episodes)

    @property
    def title(self) -> str:
        return self.person or self.name

    @property
    def label(self) -> str:
        """The person, and the bed too if the user has named it."""
        return f"{self.title} · {self.name}" if self.person and self.named else self.title

    @property
    def trouble(self) -> EventKind | None:
        """The kind of event that an answer would be to."""
        return EventKind.CLOSURE if self.alerts else EventKind.UNOBSERVED if self.fault else None

    @property
    def is_stale(self) -> bool:
        """Its newest picture does not show the present."""
        old = state_for(self.reason) in (State.CAMERA_LOST, State.PAUSED)
        return self.finished or old or self.reason is GapReason.LATE


class Topic(StrEnum):
    """What a check is about, in the order in which to see to them."""

    EYES = auto()
    SOUND = auto()
    POWER = auto()
    DISK = auto()
    PHONE = auto()
    NOTIFICATION = auto()
    WAKING = auto()
    """Whether any way works at all."""
    OTHER = auto()
    TEST = auto()


class Grade(StrEnum):
    """How bad a check's finding is. The last two keep the night from being ready."""

    FINE = auto()
    NOTE = auto()
    WARNING = auto()
    """Every screen shows it, but it cannot be seen to be mended, and so blocks no night."""
    TO_DO = auto()
    FAULT = auto()
    """It is also sounded, and other rooms are told."""

    @property
    def blocks(self) -> bool:
        return self in (Grade.TO_DO, Grade.FAULT)


@dataclass(frozen=True)
class Way:
    """A way of waking the caregiver: the loudspeaker, a phone or a notification address."""

    key: str
    """Identifies it from night to night. It is a hash, since an address holds secrets."""
    name: str
    works: bool | None
    """None while it has not been tried."""
    loudness: int = 1

    @classmethod
    def of(cls, identity: str, name: str, works: bool | None, loudness: int = 1) -> "Way":
        key = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]
        return cls(key, name, works, loudness)


@dataclass(frozen=True)
class Check:
    """One finding. The bedtime check lists them all, and other screens those that warn."""

    topic: Topic
    grade: Grade
    words: Notice
    way: Way | None = None
    camera: CameraSnapshot | None = None


@dataclass(frozen=True)
class Health:
    """The one answer to "is all well", which every screen shows as it is."""

    cameras: tuple[CameraSnapshot, ...] = ()
    sound_pause_left_s: float = 0.0
    checks: tuple[Check, ...] = ()
    """Of the computer, the log and each way of waking, the most urgent first."""
    stalled: bool = False
    """The alarm loop has stopped, so no camera is watched and no alarm can be answered."""
    test_in_s: float | None = None
    """Until the test alarm. It is 0 from when that rings until somebody says what they heard."""
    missed: tuple[str, ...] = ()
    """The keys of the ways that rang in the last test alarm, and were not heard."""

    @property
    def is_watching(self) -> bool:
        return any(not camera.finished for camera in self.cameras)

    @property
    def unheard(self) -> bool:
        """A camera is watched, and no way of waking anybody is known to work."""
        return any(each.topic is Topic.WAKING for each in self.checks)

    @property
    def warnings(self) -> list[Notice]:
        """What is wrong right now. Most of it matters only while a camera is watched."""
        return [
            each.words
            for each in self.checks
            if each.grade not in (Grade.FINE, Grade.NOTE)
            and (self.is_watching or each.topic in (Topic.PHONE, Topic.OTHER))
        ]

    @property
    def to_do(self) -> Check | None:
        """The first thing to see to. After `bedtime.check`, None means ready for the night."""
        return next((each for each in self.checks if each.grade.blocks), None)

    @property
    def ways(self) -> list[Way]:
        return [each.way for each in self.checks if each.way]

    @property
    def can_wake(self) -> bool:
        return any(way.works and way.key not in self.missed for way in self.ways)

    def with_checks(self, others: Iterable[Check]) -> "Health":
        """Return it with these too, and with a fault if no way of waking is known to work."""
        whole = replace(self, checks=(*others, *self.checks))
        # Until the host has reported, the loudspeaker has not been tried.
        hosted = any(each.topic is Topic.SOUND for each in whole.checks)
        if whole.can_wake or not (hosted and self.is_watching):
            return whole
        words = Notice("No loudspeaker, phone or notification is known to work.")
        if names := ", ".join(way.name for way in whole.ways if way.works):
            words = Notice(
                "You did not hear {names}. Turn it up or add a phone, and test the alarm again.",
                {"names": names},
            )
        return replace(self, checks=(Check(Topic.WAKING, Grade.FAULT, words), *whole.checks))

    def as_stalled(self) -> "Health":
        """Return it with nothing left that could pass for watching."""
        cameras = tuple(
            replace(camera, reason=GapReason.NOT_RUNNING, episodes=(), alerted=None, fault=False)
            for camera in self.cameras
        )
        words = Notice("eyesign has stopped working and is not watching.")
        checks = (Check(Topic.OTHER, Grade.FAULT, words), *self.checks)
        return replace(self, cameras=cameras, checks=checks, stalled=True)

    def ranked(self, selected: int | None = None) -> list[CameraSnapshot]:
        """Return the cameras by urgency. Among alarms of one kind, `selected` comes first."""

        def urgency(camera: CameraSnapshot) -> tuple[float, ...]:
            chosen = camera.id == selected and (camera.alerts or camera.fault)
            calm = (not camera.alerts, not camera.alerts and not camera.fault, not chosen)
            return *calm, not camera.fault, list(State).index(camera.state), camera.alerted or 0

        return sorted(self.cameras, key=urgency)

    def answered_with(self, camera: CameraSnapshot) -> list[int]:
        """Return the ids that one press answers: all the cameras that saw this person."""
        if camera.alerts and camera.person:
            theirs = (c for c in self.cameras if same_person(c.person, camera.person))
            return [c.id for c in theirs if c.alerts]
        return [camera.id] if camera.alerts or camera.fault else []
