"""The user's settings, kept as one JSON file."""

import json
import re
import threading
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, fields, replace
from datetime import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from eyesign.core.errors import EyesignError
from eyesign.core.person import same_person
from eyesign.core.system import atomic, paths
from eyesign.core.system.intervals import Hours
from eyesign.core.types import Target

VERSION = 1
MAX_CAMERAS = 8
MAX_BUTTONS, MAX_BUTTON_TEXT = 8, 30
# Two threads that save at once must not leave the older content.
_saving = threading.Lock()
DEMO = ("demo.mp4", "Demo")
"""The name and the person of the sample video."""
_STRING = r'"(?:[^"\\]|\\.)*"'
LIMITS = {
    "face_grace_s": (0, 3600),
    "camera_grace_s": (0, 600),
    "alarm_volume": (10, 100),
    "sound_pause_min": (1, 120),
    "watch_pause_min": (1, 240),
    "clip_days": (1, 3650),
    "clip_gigabytes": (1, 1000),
    "moment_days": (1, 90),
    "video_volume": (0, 100),
    "moment_megabytes": (5, 200),
}


@dataclass(frozen=True)
class Camera:
    """A webcam, stream or file that is watched, with its person and its bed's name."""

    address: str
    """`camera:` and a camera's identity, a stream's URL, or a file's path."""
    name: str
    """The device's, the file's or the host's own. It holds no password."""
    person: str | None = None
    target: Target = field(default_factory=Target)
    number: int = field(default=0, compare=False)
    """Given once it is watched. The journal keeps it, and the next two."""
    chosen: str = field(default="", compare=False)
    """The name that the user gave the bed, if any."""
    twin: bool = field(default=False, compare=False)
    """Another bed had its `name` first, as on one recorder."""

    def of(self, person: str | None) -> "Camera":
        """Return it for this person. The target stays only if it was theirs, or nobody's."""
        same = not (self.person and person) or same_person(self.person, person)
        return replace(self, person=person, target=self.target if same else Target())

    @property
    def bed(self) -> str:
        """What it is called on every screen and in the journal. No other bed is called so."""
        return self.chosen or (f"{self.name} ({self.number})" if self.twin else self.name)

    @property
    def title(self) -> str:
        return self.person or self.bed

    @property
    def is_demo(self) -> bool:
        return (self.name, self.person) == DEMO


@dataclass
class Settings:
    """Threads share one, so a list or a dict in it is replaced whole and never changed in place."""

    cameras: list[Camera] = field(default_factory=list)
    """Every camera and stream that has been used, so that each keeps its person and target."""
    watching: list[str] = field(default_factory=list)
    """The addresses that come back at the next start."""
    face_grace_s: int = 60
    camera_grace_s: int = 3
    sound_pause_min: int = 10
    watch_pause_min: int = 15
    clips: bool = False
    clip_days: int = 30
    clip_gigabytes: int = 2
    moments: bool = False
    """Keep a selection of live moments that did not alert."""
    moment_days: int = 7
    moment_megabytes: int = 50
    """For each night, and for all beds together."""
    notify_urls: list[str] = field(default_factory=list)
    notify_with_name: bool = False
    notify_with_picture: bool = False
    heartbeat_url: str = ""
    mqtt_url: str = ""
    """The broker through which Home Assistant is shown each bed."""
    mqtt_commands: bool = False
    mqtt_with_name: bool = False
    mqtt_with_picture: bool = False
    alarm_volume: int = 50
    """eyesign's own, at which an alarm begins."""
    phones_only: bool = False
    """The computer stays quiet for as long as a phone or a notification works."""
    heard: dict[str, int] = field(default_factory=dict)
    """What was heard of the last test alarm, as `bedtime.record` has it."""
    phones: bool = False
    phone_address: str = "0.0.0.0:8770"
    phone_pictures: bool = True
    phone_certificate: str = ""
    phone_key: str = ""
    care_buttons: list[str] = field(
        default_factory=lambda: ["feeding", "suction", "turning", "medicine"]
    )
    shift_start: str = "20:00"
    shift_end: str = "08:00"
    """The hours of a night or shift. One that ends at or before its start ends the next day."""
    night_offered: str = ""
    """The day of the last night that was offered in the morning."""
    overlay: str = "contours"
    video_volume: int = 100
    """Of videos in Review, in percent."""
    export_folder: str = ""
    """Where the last export went."""
    label_files: list[str] = field(default_factory=list)
    """The files of labels that Review compares with."""
    plot: bool = True
    night: bool = False
    language: str = ""
    guided: bool = False
    """The first-run guide has been seen."""
    ignored: dict[str, tuple[Any, Any]] = field(default_factory=dict, compare=False)
    """By key, each wrong value in the file and what stands in for it. Saving keeps the former."""
    unreadable: bool = field(default=False, compare=False)
    """The file waits to be mended, and must not be overwritten."""

    @property
    def hours(self) -> Hours:
        return Hours(time.fromisoformat(self.shift_start), time.fromisoformat(self.shift_end))

    @property
    def may_prune(self) -> bool:
        """Whether clips may be deleted: only by the user's own limits, never by stand-ins."""
        return self.clips and not self._stand_ins() & {"clip_days", "clip_gigabytes"}

    @property
    def may_prune_moments(self) -> bool:
        """Whether face clips may be deleted: likewise, but even once keeping is switched off."""
        return not (self.unreadable or self._stand_ins() & {"moment_days", "moment_megabytes"})

    @property
    def may_show_phones(self) -> bool:
        """Whether phones get pictures. A mistake in the file may be an attempt to stop them."""
        return self.phone_pictures and not (
            self.unreadable or "phone_pictures" in self._stand_ins()
        )

    def change(self, **values: object) -> None:
        """Set these and save. Each replaces any wrong value that the file has for it."""
        for name, value in values.items():
            setattr(self, name, value)
        self.ignored = {key: both for key, both in self.ignored.items() if key not in values}
        save(self)

    def remember(self, camera: Camera) -> None:
        # The journal has the name, which may pass to another bed while this one is not watched.
        camera = replace(camera, chosen="", twin=False)
        self.cameras = [*(c for c in self.cameras if c.address != camera.address), camera]
        self.watching = list(dict.fromkeys([*self.watching, camera.address]))

    def recall(self, camera: Camera) -> Camera:
        return next((c for c in self.cameras if c.address == camera.address), camera)

    def _stand_ins(self) -> set[str]:
        return {key for key, (_, used) in self.ignored.items() if used == getattr(self, key, None)}


_KEYS = {each.name: each.name for each in fields(Settings) if each.compare}
_KEYS["cameras"] = "channels"
"""Each setting's key in the file."""


def settings_path() -> Path:
    return paths.private(paths.home() / "settings.json")


def load() -> tuple[Settings, str | None]:
    """Return the settings, and a notice of all that is wrong in their file."""
    try:
        path = settings_path()
        raw = path.read_bytes()
    except FileNotFoundError:
        return Settings(), None
    except OSError as error:
        problem = f"The settings could not be read, so the defaults are in use: {error}"
        return Settings(unreadable=True), problem
    content, flaw = _content_of(raw)
    settings, problems = _parse(content or {})
    if flaw:
        settings.unreadable = True
        used = "What could be read is in use" if content else "The defaults are in use"
        problems.insert(0, f"{flaw}. {used}, and no change is saved until the file is mended.")
    return settings, f"{path}: {' '.join(problems)}" if problems else None


def save(settings: Settings) -> None:
    try:
        path = settings_path()
    except OSError as error:
        raise EyesignError(f"The settings cannot be saved: {error}") from error
    if settings.unreadable:
        raise EyesignError(
            f"This change lasts only until eyesign is closed, because {path} cannot be read. "
            "Mend the file, or replace it on the Settings page."
        )
    with _saving:
        content = _stored(settings)
        settings.ignored = {k: v for k, v in settings.ignored.items() if content.get(k) == v[1]}
        content |= {key: written for key, (written, _) in settings.ignored.items()}
        atomic.write(path, json.dumps(content, indent=2).encode())


def replace_unreadable(settings: Settings) -> Path:
    """Save these in place of a file that cannot be read, and return where that is kept."""
    kept = atomic.set_aside(settings_path())
    settings.unreadable = False
    save(settings)
    return kept


def _stored(settings: Settings) -> dict[str, Any]:
    content = {"version": VERSION} | {key: getattr(settings, name) for name, key in _KEYS.items()}
    channels = [
        {"address": s.address, "name": s.name, "person": s.person, "aim": s.target.stored}
        for s in settings.cameras
    ]
    return deepcopy(content | {"channels": channels})


def _content_of(raw: bytes) -> tuple[dict[str, Any] | None, str | None]:
    """Return as much as can be made of the file, and what is wrong with it."""
    content = flaw = None
    try:
        content = json.loads(raw)
    except json.JSONDecodeError as error:
        flaw = f"line {error.lineno} is not valid JSON ({error.msg})"
        # Comments and trailing commas are the usual slips, and need not cost a night's alerts.
        with suppress(ValueError):
            plain = re.sub(rf"({_STRING})|(?://|#)[^\n]*|/\*.*?\*/", r"\1", error.doc, flags=re.S)
            content = json.loads(re.sub(rf"({_STRING})|,(?=\s*[]}}])", r"\1", plain))
    except UnicodeDecodeError as error:
        flaw = f"line {len(raw[: error.start + 1].splitlines())} is not UTF-8 text"
    except (ValueError, RecursionError):
        pass
    if not isinstance(content, dict):
        return None, flaw or "line 1 does not begin a JSON object"
    version = content.pop("version", VERSION)
    newer = isinstance(version, int) and version > VERSION
    return content, flaw or ("a newer eyesign wrote it" if newer else None)


def _parse(content: dict[str, Any]) -> tuple[Settings, list[str]]:
    settings = Settings()
    wrong: dict[str, str] = {}
    for name, key in _KEYS.items():
        if key in content:
            value, problem = _checked(key, content[key], getattr(settings, name))
            setattr(settings, name, value)
            wrong |= {key: problem} if problem else {}
    used, unknown = _stored(settings), sorted(set(content) - set(_KEYS.values()))
    settings.ignored = {key: (content[key], used.get(key)) for key in [*wrong, *unknown]}
    named = [f"These settings are unknown and ignored: {', '.join(unknown)}"] if unknown else []
    return settings, [*wrong.values(), *named]


_AIM = tuple[tuple[float, float, float, float], tuple[float, float] | None]
_CLOCK_TIME = Annotated[str, Meta(pattern=r"^\s*([01]?[0-9]|2[0-3]):[0-5][0-9]\s*$")]
_FORMS: dict[object, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    str: (str, "text in quotes"),
    dict: (dict[str, int], "as eyesign wrote it"),
    list: (list, "a list in square brackets"),
    **dict.fromkeys(["shift_start", "shift_end"], (_CLOCK_TIME, "a time from 00:00 to 23:59")),
    **{
        key: (
            Annotated[float, Meta(ge=low, le=high, multiple_of=1)],
            f"a whole number from {low} to {high}, unquoted",
        )
        for key, (low, high) in LIMITS.items()
    },
}
"""What a setting must be, for msgspec and in words: by its key, or else by its default's type."""


def _checked(key: str, value: Any, default: Any) -> tuple[Any, str | None]:
    """Return the value to use, and any problem. That never quotes it: it may hold a password."""
    form, words = _FORMS.get(key) or _FORMS[type(default)]
    try:
        value = type(default)(msgspec.convert(value, form))
    except (msgspec.ValidationError, UnicodeError):
        return default, f"{key} must be {words}, so {json.dumps(default)} is used."
    if form is list:
        return _entries(key, value)
    return value.strip().zfill(5) if form is _CLOCK_TIME else value, None


def _entries(key: str, written: list[Any]) -> tuple[list[Any], str | None]:
    """Return the sound entries of a list, and any problem with the rest."""
    good, bad = [], []
    for number, entry in enumerate(written, 1):
        try:
            good.append(_camera(entry) if key == "channels" else msgspec.convert(entry, str))
        except msgspec.ValidationError:
            bad.append(str(number))
    if key == "care_buttons" and (
        len(good) > MAX_BUTTONS or any(len(str(one)) > MAX_BUTTON_TEXT for one in good)
    ):
        return good, (
            f"{key} takes {MAX_BUTTONS} buttons of up to {MAX_BUTTON_TEXT} characters, "
            "and the rest is left out."
        )
    return good, f"Entry {', '.join(bad)} of {key} is wrong, and is left out." if bad else None


def _camera(entry: Any) -> Camera:
    stored = msgspec.convert(entry, dict)
    aim = msgspec.convert(stored.get("aim", Target().stored), _AIM)
    named = {key: stored[key] for key in ("address", "name", "person") if key in stored}
    return replace(msgspec.convert(named, Camera), target=Target.from_stored(aim, remembered=True))
