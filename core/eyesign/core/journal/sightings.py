"""A person's episodes as an alarm rule takes them: the detector's own, whatever was said later."""

from eyesign.core.detection.alarm_rules import Sighting
from eyesign.core.detection.episodes import MERGE_S
from eyesign.core.journal.database import Journal

# The finder closes an episode once MERGE_S have passed, so a gap that begins sooner cut it short,
# as did the end of its recording.
_QUERY = f"""
    SELECT id, started + start_s, started + end_s,
        covered_s < end_s + {MERGE_S} + 0.001 OR coalesce((
            SELECT gap.end_s FROM events AS gap
            WHERE gap.recording = id AND gap.kind = 'unobserved'
                AND gap.start_s < episode.end_s + {MERGE_S} - 0.001
            ORDER BY gap.start_s DESC LIMIT 1), 0) > end_s + 0.001,
        NOT held_back
    FROM recordings CROSS JOIN events AS episode ON recording = id AND kind = 'closure'
    WHERE person = ?1 AND started + covered_s >= ?2 AND started + start_s BETWEEN ?2 AND ?3
        AND (live OR NOT ?4)
    ORDER BY 2
"""


def between(
    journal: Journal, person: str | None, start: float, end: float, only_live: bool = False
) -> list[Sighting]:
    """In order."""
    rows = journal.run(_QUERY, person, start, end, only_live)
    return [Sighting(id, a, b, bool(cut), bool(sounded)) for id, a, b, cut, sounded in rows]
