"""What beds are called. No two share a name, and no name holds an address's password."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from eyesign.core.errors import SourceError
from eyesign.core.journal.database import storable
from eyesign.core.settings import SourceConfig
from eyesign.core.video import addresses

MAX_NAME = 40


def key(name: str) -> str:
    """Letter case, spacing and full-width digits do not make another name."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def in_messages(source: SourceConfig) -> str:
    """An address or a file's name says more than other rooms need to know."""
    return source.chosen or f"camera {source.number}"


def checked(typed: str, source: SourceConfig, watched: Iterable[SourceConfig]) -> str:
    """The name that was typed for this bed, tidied. An empty one takes its name away."""
    name = " ".join(storable(typed).split())
    plain = unicodedata.normalize("NFKC", name)
    secrets = addresses.passwords(source.address) if "://" in source.address else []
    if re.search(r"://|:\S*@", plain) or any(secret in plain for secret in secrets):
        raise SourceError("A bed's name is shown to others, so it holds no address or password.")
    if len(name) > MAX_NAME:
        raise SourceError("A bed's name has at most 40 characters.")
    others = [other for other in watched if other.address != source.address]
    if name and any(key(name) in (key(other.bed), key(in_messages(other))) for other in others):
        raise SourceError("Another bed has that name.")
    return name


def told_apart(source: SourceConfig, taken: Iterable[str]) -> SourceConfig:
    """With its number in its name, if it has no name of its own and shares its device's."""
    return replace(source, twin=key(source.name) in map(key, taken))
