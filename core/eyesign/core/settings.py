"""The user's settings, kept as one JSON file."""

import json
import threading
from dataclasses import astuple, dataclass, field, fields
from pathlib import Path
from typing import Any

from eyesign.core.errors import EyesignError
from eyesign.core.system import paths
from eyesign.core.system.atomic import replacing, set_aside
from eyesign.core.types import Target

VERSION = 1
MAX_CAMERAS = 4
# Two threads that save at once must not leave the older content.
_saving = threading.Lock()
DEMO = ("demo.mp4", "Demo")
"""The name and the person of the sample video's source."""
LIMITS = {
    "face_grace_s": (0, 3600),
    "camera_grace_s": (0, 600),
    "sound_pause_min": (1, 120),
    "watch_pause_min": (1, 240),
    "clip_days": (1, 3650),
    "clip_gigabytes": (1, 1000),
}


@dataclass(frozen=True)
class SourceConfig:
    """What one tile watches."""

    address: str
    """`camera:` and a camera's identity, a stream's URL, or a file's path."""
    name: str
    """Fit to show and to log: it holds no password."""
    person: str | None = None
    target: Target = field(default_factory=Target)

    @property
    def is_demo(self) -> bool:
        return (self.name, self.person) == DEMO


@dataclass
class Settings:
    sources: list[SourceConfig] = field(default_factory=list)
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
    notify_urls: list[str] = field(default_factory=list)
    notify_with_name: bool = False
    notify_with_picture: bool = False
    heartbeat_url: str = ""
    overlay: str = "contours"
    night: bool = False
    language: str = ""
    guided: bool = False
    """The first-run guide has been seen."""

    def remember(self, source: SourceConfig) -> None:
        self.sources = [*(c for c in self.sources if c.address != source.address), source]

        self.watching = list(dict.fromkeys([*self.watching, source.address]))

    def recall(self, source: SourceConfig) -> SourceConfig:
        return next((c for c in self.sources if c.address == source.address), source)


_KEYS = {each.name: each.name for each in fields(Settings)} | {"sources": "channels"}
"""Each setting's key in the file."""


def settings_path() -> Path:
    return paths.home() / "settings.json"


def load() -> tuple[Settings, str | None]:
    """The settings, and a notice if they could not be read and the defaults stand in."""
    try:
        try:
            content = json.loads(settings_path().read_bytes())
            stored = _parse(content)
            unknown = ", ".join(sorted(set(content) - {"version", *_KEYS.values()}))
            return stored, f"These settings are unknown and ignored: {unknown}" if unknown else None
        except FileNotFoundError:
            return Settings(), None
        except (ValueError, TypeError, LookupError) as error:
            kept = set_aside(settings_path())
            return Settings(), (
                f"The settings could not be read ({error}), so the defaults are in use: check the "
                f"cameras, clips and notifications. The old file is kept as {kept}"
            )
    except OSError as error:
        return Settings(), f"The settings could not be read, so the defaults are in use: {error}"


def save(settings: Settings) -> None:
    try:
        path = settings_path()
    except OSError as error:
        raise EyesignError(f"The settings cannot be saved: {error}") from error
    with _saving, replacing(path) as temporary:
        content = {key: getattr(settings, name) for name, key in _KEYS.items()}
        content["channels"] = [
            {"address": s.address, "name": s.name, "person": s.person, "aim": astuple(s.target)}
            for s in settings.sources
        ]
        temporary.write_text(json.dumps({"version": VERSION} | content, indent=2), "utf-8")


def _parse(content: Any) -> Settings:
    if not isinstance(content, dict):
        raise TypeError("they are not a JSON object")
    if content.get("version", VERSION) > VERSION:
        raise ValueError("a newer eyesign wrote them")
    settings = Settings()
    for name, key in _KEYS.items():
        value = content.get(key, getattr(settings, name))
        if type(value) is not type(getattr(settings, name)):
            raise TypeError(f"{key} has the wrong type")
        if name in LIMITS and not LIMITS[name][0] <= value <= LIMITS[name][1]:
            raise ValueError(f"{name} is out of range")
        if isinstance(value, list):
            value = [_source(one) if key == "channels" else _text(one) for one in value]
        setattr(settings, name, value)
    return settings


def _source(content: Any) -> SourceConfig:
    person = content["person"] and _text(content["person"])
    target = Target.from_stored(content["aim"])
    return SourceConfig(_text(content["address"]), _text(content["name"]), person, target)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} found in place of text")
    return value
