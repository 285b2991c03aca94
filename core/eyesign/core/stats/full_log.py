"""Gathers one person's part of the full log, and holds no more of it than is printed."""

import time
from collections import Counter

from eyesign.core.journal import notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.records import Episode, Gap, Who
from eyesign.core.requests import Selection
from eyesign.core.stats.counting import PersonLog
from eyesign.core.stats.history import history_of
from eyesign.core.system.intervals import Interval
from eyesign.core.types import GapReason

MOST_ROWS = 1000
_LISTED_GAP_S = 10


class FullLog:
    """Each list has the first `MOST_ROWS` of its kind, and a count of them all."""

    def __init__(self, journal: Journal, selection: Selection, who: Who) -> None:
        self._journal = journal
        self.episodes: list[Episode] = []
        self.gaps: list[Gap] = []
        """Those of a camera or a video that lasted `_LISTED_GAP_S`."""
        self.episode_count = self.gap_count = self.quietened = 0
        self.unobserved_ms: Counter[GapReason | None] = Counter()
        self._last: list[Gap] = []
        """The gap that the next part may go on with."""
        now = time.time()
        later = query.recordings_in(journal, selection, max(now, selection.start), selection.end)
        self._until = max([now, *(each.ended for each in later if each.who == who)])
        self.history = history_of(journal, selection, who, self._add)
        self._list(self._last)
        pauses = notes.pauses_between(journal, selection.start, selection.end)
        self.sound_pauses = query.while_watched(pauses, self.history.recordings)

    def _add(self, log: PersonLog, span: Interval) -> None:
        (start, end), listed = span, log.listed(*span)
        self.episode_count += len(listed)
        self.episodes += listed[: MOST_ROWS - len(self.episodes)]
        self.quietened += len(log.quietened(self._journal, *span))
        gaps = log.gaps(start, max(start, min(end, self._until)))
        if gaps and self._last and self._last[0][1:3] == (gaps[0].start, gaps[0].reason):
            gaps[0] = gaps[0]._replace(start=self._last.pop().start)
        self._list(self._last + gaps[:-1])
        self._last = gaps[-1:]

    def _list(self, gaps: list[Gap]) -> None:
        for gap in gaps:
            self.unobserved_ms[gap.reason] += round((gap.end - gap.start) * 1000)
        long = [gap for gap in gaps if gap.reason and gap.end - gap.start >= _LISTED_GAP_S]
        self.gap_count += len(long)
        self.gaps += long[: MOST_ROWS - len(self.gaps)]
