"""Gathers one person's part of the full log, and holds no more of it than is printed."""

import time
from collections import Counter

from eyesign.core.journal import notes, query
from eyesign.core.journal.database import Journal
from eyesign.core.journal.query import Outline
from eyesign.core.records import Episode
from eyesign.core.stats.counting import Gap, PersonLog
from eyesign.core.stats.history import history_of
from eyesign.core.system.intervals import Interval
from eyesign.core.types import GapReason

MOST_ROWS = 1000
_LISTED_GAP_S = 10


class FullLog:
    """Each list has the first `MOST_ROWS` of its kind, and a count of them all."""

    def __init__(self, journal: Journal, outline: Outline) -> None:
        self._journal = journal
        self.episodes: list[Episode] = []
        self.gaps: list[Gap] = []
        """Those of a camera or a video that lasted `_LISTED_GAP_S`."""
        self.episode_count = self.gap_count = self.quietened = 0
        self.unobserved_ms: Counter[GapReason | None] = Counter()
        self._last: list[Gap] = []
        """The gap that the next part may go on with."""
        self._until = max([time.time(), *(each.ended for each in outline.recordings)])
        self.history = history_of(journal, outline, self._add)
        self._list(self._last)
        pauses = notes.pauses_between(journal, outline.selection.start, outline.selection.end)
        self.sound_pauses = query.while_watched(pauses, outline.recordings)

    def _add(self, log: PersonLog, span: Interval) -> None:
        (start, end), listed = span, log.listed(*span)
        self.episode_count += len(listed)
        self.episodes += listed[: MOST_ROWS - len(self.episodes)]
        self.quietened += len(log.quietened(self._journal, *span))
        gaps = log.gaps(start, max(start, min(end, self._until)))
        if gaps and self._last and self._last[0][1:] == (gaps[0].start, gaps[0].reason):
            gaps[0] = gaps[0]._replace(start=self._last.pop().start)
        self._list(self._last + gaps[:-1])
        self._last = gaps[-1:]

    def _list(self, gaps: list[Gap]) -> None:
        for start, end, reason in gaps:
            self.unobserved_ms[reason] += round((end - start) * 1000)
        long = [gap for gap in gaps if gap.reason and gap.end - gap.start >= _LISTED_GAP_S]
        self.gap_count += len(long)
        self.gaps += long[: MOST_ROWS - len(self.gaps)]
