"""Dates and times in the computer's own time zone."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache
from time import localtime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eyesign.core.errors import EyesignError

_SECONDS = np.array([f":{second // 60:02}:{second % 60:02}" for second in range(3600)])
_MILLISECONDS = np.array([f".{ms:03}" for ms in range(1000)])


def local(moment: float) -> datetime:
    # Without UTC, Python looks a day further back, and Windows knows no time before 1970.
    return datetime.fromtimestamp(moment, UTC).astimezone()


def as_utc(clock: datetime) -> datetime:
    """Take a clock time for UTC, unless it has a zone already."""
    return clock.replace(tzinfo=clock.tzinfo or UTC)


def moments_of(clock: datetime) -> list[float]:
    """Return a clock time's moment, or both if it has no zone and the clocks changed then."""
    return list(dict.fromkeys(clock.replace(fold=fold).timestamp() for fold in (0, 1)))


def start_of(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def end_of(day: date) -> float:
    """Return the moment at which a day ends, which is not always 24 hours after its start."""
    return start_of(day + timedelta(days=1))


def zone_at(moment: float) -> str:
    """Name the time zone at a moment, such as `CET (UTC+01:00)`."""
    return _zone_of(moment)[2]


def date_and_time(moment: float, seconds: bool = False) -> str:
    """Write a moment for people to read, such as `2026-03-31 02:05`."""
    return local(moment).strftime("%Y-%m-%d %H:%M:%S" if seconds else "%Y-%m-%d %H:%M")


def iso(moment: float) -> str:
    return local(moment).isoformat(timespec="milliseconds")


def iso_and_zones(moments: NDArray[np.float64]) -> tuple[Any, Any]:
    """Return `iso` and `zone_at` of many moments, as lists in their shape, many times faster."""
    fractions, whole = np.modf(moments)
    utc_ms = whole.astype(np.int64) * 1000 + np.rint(fractions * 1e6).astype(np.int64) // 1000
    # Clocks change only on the quarter hour.
    quarters, which = np.unique(utc_ms // 900_000 * 900, return_inverse=True)
    kinds = np.array([_zone_of(quarter) for quarter in quarters.tolist()], object).reshape(-1, 3)
    offsets_ms, suffixes, zones = kinds.T
    hours, ms = np.divmod(utc_ms + offsets_ms.astype(np.int64)[which], 3_600_000)
    # NumPy is slow to write a time, so it writes each hour once, and the rest is looked up.
    hours, which_hour = np.unique(hours, return_inverse=True)
    clocks = np.datetime_as_string(hours.astype("datetime64[h]")).astype("U13")[which_hour]
    times = clocks + _SECONDS[ms // 1000] + _MILLISECONDS[ms % 1000] + suffixes.astype(str)[which]
    return times.tolist(), zones[which].tolist()


def _zone_of(moment: float) -> tuple[int, str, str]:
    clock = localtime(moment)
    return _zone(clock.tm_gmtoff, clock.tm_zone)


@cache
def _zone(offset_s: int, name: str) -> tuple[int, str, str]:
    """Return the offset from UTC in milliseconds, and as ISO 8601 writes it, and `zone_at`."""
    written = time(tzinfo=timezone(timedelta(seconds=offset_s))).isoformat()[8:]
    return 1000 * offset_s, written, f"{name} (UTC{written})"


def clock(seconds: float) -> str:
    """Write a time within a video, such as `1:02.5` or `2:01:02.5`."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{tenths / 10:04.1f}"


def parse_day_and_time(text: str) -> date | datetime:
    """Read a date as `parse_day` does, with its time of day if one is given."""
    from dateutil import parser

    day = parse_day(text)
    clock = re.search(r"\d\d?:\d\d.*|\d\d?\s*[ap]m", unicodedata.normalize("NFKC", text), re.I)
    return datetime.combine(day, parser.parse(clock[0], ignoretz=True).time()) if clock else day


def parse_day(text: str) -> date:
    """Read a date in any usual spelling that can mean only one day."""
    from dateutil import parser

    plain = re.sub("[年月]", "-", unicodedata.normalize("NFKC", text)).replace("日", "").strip()
    year_first = bool(re.match(r"\d{4}", plain))
    try:
        # A part that is missing would be taken from the default, so two defaults expose it.
        readings = {
            parser.parse(
                plain, default=default, dayfirst=day_first and not year_first, ignoretz=True
            ).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            for day_first in (False, True)
        }
    except (ValueError, OverflowError) as error:
        raise EyesignError(f"“{text}” is not a date. Write it like 2026-03-31.") from error
    if len(readings) > 1 or not re.search(r"\d{4}", plain):
        raise EyesignError(f"“{text}” could mean more than one day. Write it like 2026-03-31.")
    if not 1971 <= (day := readings.pop()).year <= 2999:
        raise EyesignError(f"“{text}” is not between the years 1971 and 2999.")
    return day
