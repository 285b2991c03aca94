"""What beds are called. No two share a name, and no name holds an address's password."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from eyesign.core.errors import SourceError
from eyesign.core.journal.database import storable
from eyesign.core.journal.places import is_chosen
from eyesign.core.journal.places import name_key as key
from eyesign.core.settings import Camera
from eyesign.core.video import addresses
from eyesign.core.video.sources import is_file, place_of

MAX_NAME = 40


def in_messages(camera: Camera, with_person: bool = False) -> str:
    """Return its name for other rooms, which are told no address and no file's name."""
    if with_person and camera.person:
        return " · ".join(filter(None, (camera.person, camera.chosen)))
    return camera.chosen or f"camera {camera.number}"


def checked(typed: str, camera: Camera, watched: Iterable[Camera]) -> str:
    """Return the typed name tidied, or raise `SourceError`. An empty one takes the name away."""
    name = " ".join(storable(typed).split())
    plain = unicodedata.normalize("NFKC", name)
    secrets = addresses.passwords(camera.address) if "://" in camera.address else []
    if re.search(r"://|:\S*@", plain) or any(secret in plain for secret in secrets):
        raise SourceError("A bed's name is shown to others, so it holds no address or password.")
    if len(name) > MAX_NAME:
        raise SourceError("A bed's name has at most 40 characters.")
    others = [other for other in watched if other.address != camera.address]
    if name and any(key(name) in (key(other.bed), key(in_messages(other))) for other in others):
        raise SourceError("Another bed has that name.")
    return name


def told_apart(camera: Camera, taken: Iterable[str]) -> Camera:
    """Return it with its number in its name, if its device's name is taken."""
    return replace(camera, twin=key(camera.name) in map(key, taken))


def numbered(
    camera: Camera,
    others: Collection[Camera],
    numbers: Mapping[str, int],
    names: Mapping[str, str],
) -> Camera:
    """Return it with the number that its place has always had, or one that none has had."""
    in_use = {other.number for other in others}
    # A bed that the user has called "Camera 2" is so called in messages.
    called = {key(name) for name in (*names.values(), *(other.chosen for other in others))}
    free = (n for n in itertools.count(1) if n not in in_use and n not in numbers.values())
    unused = (n for n in free if f"camera{n}" not in called)
    number = numbers.get(place_of(camera.address), camera.number)
    return replace(camera, number=number if number and number not in in_use else next(unused))


def named(camera: Camera, others: Iterable[Camera], names: Mapping[str, str]) -> Camera:
    """Return it with the name that its place had last time, unless it has just been given one."""
    known = {} if is_file(camera.address) else dict(names)
    kept, in_use = known.pop(place_of(camera.address), ""), [other.bed for other in others]
    chosen = camera.chosen or (kept if is_chosen(kept) else "")
    camera = replace(camera, chosen="" if key(chosen) in map(key, in_use) else chosen)
    had_number = kept == replace(camera, chosen="", twin=True).bed
    return told_apart(camera, [*in_use, *known.values(), *[camera.name] * had_number])
