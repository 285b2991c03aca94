"""The log's plain records. They touch no database, so any front end may import them."""

import json
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple, cast

from eyesign.core.person import Eyes, caseless
from eyesign.core.settings import MAX_BUTTON_TEXT, MAX_BUTTONS
from eyesign.core.system.intervals import Interval
from eyesign.core.system.owners import is_running
from eyesign.core.system.times import Filmed, TimeDoubt, TimeSource
from eyesign.core.types import Event, GapReason, Target, TaughtSign

MAX_NAME, MAX_NOTE, MAX_HANDOVER, MAX_CHANGE = 200, 1000, 10_000, 200
"""The most characters in a person's name, a care note, a handover note and a change."""
MORNING = time(8)
SENSITIVITIES = range(-2, 3)
COMPUTER = "computer"
"""The device that acknowledged an alarm, unless a phone did. A phone is given by its name."""


@dataclass(frozen=True)
class Who:
    """Whose log it is: a person, or a bed that was watched without one, or unnamed videos."""

    person: str | None = None
    bed: str | None = None
    """Only where there is no person."""


@dataclass(frozen=True)
class Recording:
    """One analysed file, or one spell of watching."""

    id: str
    """A file's fingerprint, so that it is known again when moved. Random for live watching."""
    name: str
    """A bed's or a file's. Files of one name have enough of their folders to tell them apart."""
    person: str | None
    started: float
    live: bool
    path: str | None
    model: str
    settings: str
    """JSON of all that shaped the result besides the model."""
    covered_s: float = 0.0
    """How far watching or analysis has got."""
    length_s: float = 0.0
    owner: str | None = None
    """The process that is writing it, until it has finished."""
    problem: str | None = None
    time_source: TimeSource | None = None
    time_doubt: TimeDoubt | None = None
    follows: str | None = None
    """The id of the recorder's file that ends where this one starts."""

    @property
    def file(self) -> Path:
        """Its `path`, for a recording that has one."""
        return Path(self.path or "")

    @property
    def has_file(self) -> bool:
        return self.path is not None and self.file.is_file()

    @property
    def who(self) -> Who:
        return Who(self.person, self.name if self.live and not self.person else None)

    @property
    def filmed(self) -> Filmed:
        return Filmed(self.started, self.time_source, self.time_doubt)

    @property
    def fps(self) -> float | None:
        """The frame rate that the user gave for a raw stream."""
        return cast(float | None, self.setting("fps"))

    @property
    def assumed_fps(self) -> float | None:
        """The frame rate taken for a raw stream that states none."""
        return cast(float | None, self.setting("assumed_fps"))

    @property
    def speed(self) -> float | None:
        """How fast it plays against life, if it is slow motion or time-lapse."""
        return cast(float | None, self.setting("speed"))

    @property
    def clock_doubt(self) -> str | None:
        """What is wrong with its file's timestamps, in English."""
        return cast(str | None, self.setting("clock"))

    @property
    def retimed(self) -> bool:
        """Some of its file's timestamps are replaced as it is read."""
        return bool(self.setting("retimed"))

    @property
    def threshold(self) -> float:
        return float(self.setting("threshold"))

    @property
    def eyes(self) -> Eyes:
        return Eyes(self.setting("eyes"))

    @property
    def target(self) -> Target:
        return Target.from_stored(self.setting("aim"))

    @property
    def is_being_written(self) -> bool:
        return self.owner is not None and is_running(self.owner)

    @property
    def duration_s(self) -> float:
        return max(self.covered_s, self.length_s)

    @property
    def ended(self) -> float:
        return self.started + self.duration_s

    @property
    def interval(self) -> Interval:
        return self.started, self.ended

    def setting(self, name: str) -> Any:
        return json.loads(self.settings or "{}").get(name)


class Verdict(StrEnum):
    REAL = "real"
    FALSE = "false"
    UNSURE = "unsure"


@dataclass(frozen=True)
class Annotation:
    """What a person said of an episode.

    It belongs to whichever episodes overlap its anchor, so it outlives any one analysis.
    """

    id: str
    recording_id: str
    anchor_start_s: float
    anchor_end_s: float
    start_s: float
    end_s: float
    verdict: Verdict | None = None
    note: str = ""
    added: bool = False
    """A person found the episode, and the detector had not."""
    asked: bool = False
    """It answers a question about a moment that the detector had passed over."""

    @property
    def anchor(self) -> Interval:
        return self.anchor_start_s, self.anchor_end_s

    @property
    def is_denial(self) -> bool:
        """Whether it is a no to an undetected moment. It judges only what is later found there."""
        return self.asked and self.verdict is Verdict.FALSE and not self.added

    @property
    def stands_alone(self) -> bool:
        """Whether it is an episode even where the latest analysis finds none."""
        decided = self.verdict in (Verdict.REAL, Verdict.FALSE)
        return self.added or (decided and not self.is_denial)


@dataclass(slots=True, unsafe_hash=True, kw_only=True)
class ReviewedEvent(Event):
    """An event of the journal, with the edges that its annotation gives it."""

    recording_id: str
    acknowledged: float | None = None
    acknowledged_by: str | None = None
    on_duty: str | None = None
    """Who was on duty when it was acknowledged."""
    held_back: bool = False
    """The person's alarm rule kept it from sounding."""
    sounded_s: float | None = None
    """Where a gap sounded, or an episode that its rule made wait until it was long enough."""
    detected_s: float | None = None
    """Where the detector's event starts, or None if only a person saw this episode."""
    annotation: Annotation | None = None

    @property
    def verdict(self) -> Verdict | None:
        return self.annotation.verdict if self.annotation else None

    @property
    def note(self) -> str:
        return self.annotation.note if self.annotation else ""

    @property
    def id(self) -> str:
        """The same before and after review."""
        start_s = self.annotation.anchor_start_s if self.annotation else self.start_s
        return f"{self.recording_id[:12]}-{self.kind[0]}{round(start_s * 1000)}"

    def as_annotation(self) -> Annotation:
        return self.annotation or new_annotation(self.recording_id, self.start_s, self.end_s)


def new_annotation(recording_id: str, start_s: float, end_s: float) -> Annotation:
    return Annotation(uuid.uuid4().hex, recording_id, start_s, end_s, start_s, end_s)


Row = tuple[Recording, ReviewedEvent]


def standing(verdicts: Iterable[Verdict | None]) -> Verdict | None:
    """Return the verdict that stands where the rows of an episode disagree."""
    return min(verdicts, key=(Verdict.REAL, Verdict.UNSURE, Verdict.FALSE, None).index)


class Untaught(Enum):
    SQUEEZE = auto()
    MARKED = auto()
    """Only a person saw it, so it may be any sign."""


Fired = TaughtSign | Untaught
"""What made an episode one. Lists, charts and reports show each apart."""


@dataclass
class Episode:
    """One squeeze or taught sign, however many cameras or files hold it. Its edges are moments."""

    start: float
    end: float
    rows: list[Row]

    @property
    def who(self) -> Who:
        return self.rows[0][0].who

    @property
    def verdict(self) -> Verdict | None:
        return standing(event.verdict for _, event in self.rows)

    @property
    def watched(self) -> list[Row]:
        """The rows that could raise an alarm: those that the detector found live."""
        return [(r, event) for r, event in self.rows if r.live and event.detected_s is not None]

    @property
    def sounded(self) -> list[Row]:
        """The rows that raised an alarm: those watched that no alarm rule held back."""
        return [(r, event) for r, event in self.watched if not event.held_back]

    @property
    def answered(self) -> ReviewedEvent | None:
        """The row whose alarm was acknowledged first."""
        rows = (event for _, event in self.rows if event.acknowledged)
        return min(rows, key=lambda event: event.acknowledged or 0, default=None)

    @property
    def remarks(self) -> list[str]:
        """What people wrote of it, each on one line."""
        return [" ".join(event.note.split()) for _, event in self.rows if event.note]

    @property
    def clearest(self) -> ReviewedEvent:
        """The row of the camera that saw it best."""
        return max((event for _, event in self.rows), key=lambda event: event.peak_score or 0)

    @property
    def sign(self) -> TaughtSign | None:
        """The taught sign that fired, unless any camera saw a squeeze."""
        signs = [event.sign for _, event in self.rows if event.detected_s is not None]
        return signs[0] if signs and all(signs) else None

    @property
    def fired(self) -> Fired:
        detected = any(event.detected_s is not None for _, event in self.rows)
        return self.sign or (Untaught.SQUEEZE if detected else Untaught.MARKED)


class Gap(NamedTuple):
    """Unobserved time. Its edges are moments."""

    start: float
    end: float
    reason: GapReason | None
    """None where nothing was watching."""
    who: Who = Who()
    """With `alarm`, it is given only for a fault: one camera's gap that sounded."""
    alarm: ReviewedEvent | None = None
    """The part of it that sounded, with the answer."""


class Care(StrEnum):
    FEEDING = "feeding"
    SUCTION = "suction"
    TURNING = "turning"
    MEDICINE = "medicine"
    OTHER = "other"


@dataclass(frozen=True)
class Note:
    """A care note."""

    person: str | None
    moment: float
    care: str
    """A `Care`, or the words on a button of the user's own."""
    text: str = ""
    bed: str | None = None
    id: str = field(default_factory=lambda: uuid.uuid4().hex, compare=False)
    deleted: bool = False
    dose: str = ""
    """Of the medicine that `text` names."""
    on_duty: str | None = None
    """Who was on duty when it was first written."""

    @property
    def who(self) -> Who:
        return Who(self.person, None if self.person else self.bed)

    def is_about(self, who: Who, filmed: Iterable[Recording]) -> bool:
        """Return whether it is in their log. With no name and no bed, it is in each unnamed one."""
        if self.person or who.person:
            return self.person == who.person
        return self.bed in (None, who.bed, *(each.name for each in filmed if each.who == who))

    def is_during(self, recording: Recording) -> bool:
        """Return whether it was noted in this recording, for its person or else its bed."""
        here = self.person is not None or self.bed in (None, recording.name)
        timely = recording.started <= self.moment <= recording.ended
        return timely and here and self.person == recording.person


Happening = Episode | Gap | Note
"""An entry of tonight's list."""


def moment_of(what: Happening) -> float:
    return what.moment if isinstance(what, Note) else what.start


@dataclass(frozen=True)
class Subject:
    """What a watch's write is about, in terms for the caregiver, in case it is not stored."""

    what: str
    whose: str
    moment: float
    note: Note | None = None


@dataclass(frozen=True)
class Handover:
    """What one shift tells the next. It is kept by a moment, to outlive a change of hours."""

    person: str | None
    bed: str | None
    """Only where there is no person."""
    moment: float
    text: str

    @property
    def who(self) -> Who:
        return Who(self.person, self.bed)


@dataclass(frozen=True)
class Change:
    """A dated change in a person's care, such as a new medicine."""

    person: str | None
    day: date
    text: str
    at: time | None = None

    @property
    def moment(self) -> float:
        """When it changed. Without a time, that is taken to be in the morning."""
        return datetime.combine(self.day, self.at or MORNING).timestamp()


def care_buttons(typed: Iterable[str]) -> list[str]:
    """Return the `care` of each button in `Settings.care_buttons`, with no blank and no repeat."""
    found: dict[str, str] = {}
    for each in typed:
        words = " ".join(each.split())[:MAX_BUTTON_TEXT]
        key = caseless(words)
        if words and key != Care.OTHER:
            found.setdefault(key, key if key in list(Care) else words)
    return list(found.values())[:MAX_BUTTONS]


def everybody_in(
    filmed: list[Recording], notes: Iterable[Note], others: Iterable[Who] = ()
) -> list[Who]:
    """Return whoever has one of these recordings or notes, and `others`. Named people are first."""
    found = {*others, *(recording.who for recording in filmed)}
    for note in notes:
        if not any(note.is_about(who, filmed) for who in found):
            found.add(note.who)
    return sorted(found, key=lambda who: (not who.person, (who.person or who.bed or "").casefold()))
