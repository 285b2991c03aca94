"""When a video was filmed, how that is known, and why it may be wrong."""

import time
from dataclasses import dataclass
from enum import StrEnum

# Cameras that were never set count from 1904, 1970 or 2000, or wrap into the future.
_YEAR_2001 = 978_307_200


class TimeSource(StrEnum):
    USER = "user"
    NAME = "file name"
    METADATA = "metadata"
    STREAM = "stream"
    CHAPTER = "earlier chapter"
    FILE_DATE = "file date"


class TimeDoubt(StrEnum):
    FILE_DATE = "only the file's date is known"
    DISAGREE = "the sources disagree"
    DAY_OR_MONTH = "the day and month could be the other way round"
    NUMBER = "the time in the name could be a number"
    ZONE = "the time zone is not known"
    CLOCK_CHANGE = "the clocks changed at that hour"
    CHAPTER_GUESSED = "it was taken for a chapter of the file before"
    CHAPTER_MISSING = "an earlier chapter is missing"


@dataclass(frozen=True)
class Filmed:
    started: float
    source: TimeSource | None
    """None for live watching, and for a time from before the journal kept its source."""
    doubt: TimeDoubt | None = None

    @property
    def is_of_filming(self) -> bool:
        """Whether it is the time of filming. A file's date is often only that of a copy."""
        return self.source not in (None, TimeSource.FILE_DATE)


def believable(moment: float) -> bool:
    """Return whether a video can have been filmed at this moment."""
    return _YEAR_2001 <= moment < time.time() + 86400
