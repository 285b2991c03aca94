"""Looks up what the journal remembers of a camera, as it is about to be watched."""

import itertools
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from eyesign.core.journal import places
from eyesign.core.journal.database import Journal, JournalError
from eyesign.core.settings import SourceConfig
from eyesign.core.video.sources import is_file, place_of

# Reading waits for no writer, only for a program that has locked the whole file.
_WAIT_S = 0.3


def bed_place(source: SourceConfig) -> str:
    return places.VIDEOS if is_file(source.address) else place_of(source.address)


def numbered(source: SourceConfig, watched: Iterable[SourceConfig]) -> SourceConfig:
    """With the number that it has always had, or else one that no camera has had."""
    known: dict[str, int] = {}
    with suppress(JournalError), Journal(wait_s=_WAIT_S, reading=True) as journal:
        known = places.numbers(journal)
    in_use = {other.number for other in watched}
    unused = (n for n in itertools.count(1) if n not in in_use and n not in known.values())
    number = known.get(place_of(source.address), source.number)
    return replace(source, number=number if number and number not in in_use else next(unused))


def aimed(source: SourceConfig) -> SourceConfig:
    """With the bed and the face that were last chosen for its person there."""
    with suppress(JournalError, ValueError), Journal(wait_s=_WAIT_S, reading=True) as journal:
        if target := places.target_of(journal, source.person, bed_place(source)):
            return replace(source, target=target)
    return source


def unanswered(source: SourceConfig) -> list[tuple[str, float]]:
    if not source.is_demo:
        with suppress(JournalError), Journal(wait_s=_WAIT_S, reading=True) as journal:
            return places.unanswered(journal, place_of(source.address))
    return []
