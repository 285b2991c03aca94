"""The handover of one night, on one page however many beds and notes there were."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from eyesign.app.present import night_strip, night_words, paper, strings
from eyesign.app.present.paper import INK, Paper
from eyesign.app.present.strings import short
from eyesign.app.qt import tr
from eyesign.core.records import MAX_HANDOVER, Care
from eyesign.core.stats.night import Night
from eyesign.core.system.intervals import Shift

_MOST_BEDS = 30
# However little room there is, the next shift must know what was given.
_MOST_MEDICINES, _MEDICINE_LETTERS = 12, 120
_KEY_HEIGHT = 18
"""The strip's last line."""


class _Room(NamedTuple):
    """How much of each bed is printed."""

    text_size: int
    strip_zoom: float
    handover_letters: int
    care_notes: int
    care_letters: int
    episodes: int


# The roomiest that fits is printed. The sentences are never cut.
_ROOMS = [
    _Room(12, 1, MAX_HANDOVER, 100, 2000, 100),
    _Room(12, 1, MAX_HANDOVER, 60, 300, 40),
    _Room(11, 0.85, MAX_HANDOVER, 60, 300, 15),
    _Room(11, 0.85, MAX_HANDOVER, 40, 120, 0),
    _Room(10, 0.7, MAX_HANDOVER, 20, 80, 0),
    _Room(10, 0.7, MAX_HANDOVER, 8, 60, 0),
    *(
        _Room(10, 0.7, letters, 4, 40, 0)
        for letters in (MAX_HANDOVER, 4000, 2500, 1500, 1000, 700, 500)
    ),
    *(_Room(10, 0.7, letters, 0, 0, 0) for letters in (500, 400, 300, 240, 180)),
    *(_Room(10, 0, letters, 0, 0, 0) for letters in (500, 350, 240, 120)),
    _Room(9, 0, 60, 0, 0, 0),
]


def laid_out(shift: Shift, nights: list[Night]) -> Paper:
    sheet = Paper(tr("Handover"))

    # One key serves all strips: that of the night with the most kinds of mark.
    def signs(index: int) -> tuple[bool, bool]:
        episodes = nights[index].episodes
        return any(each.sign for each in episodes), len(episodes) > nights[index].count.episodes

    keyed = max(range(len(nights)), key=signs, default=0)

    @cache
    def strip(index: int, zoom: float) -> str:
        return sheet.drawing(
            lambda painter, box: night_strip.draw(painter, box, nights[index], INK),
            night_strip.HEIGHT - (0 if index == keyed else _KEY_HEIGHT),
            zoom,
        )

    most = min(len(nights), _MOST_BEDS)
    tries = [(room, most) for room in _ROOMS] + [(_ROOMS[-1], n) for n in reversed(range(most))]

    def fits(attempt: tuple[_Room, int]) -> bool:
        room, beds = attempt
        return sheet.lay_out(_page(shift, nights, room, beds, strip), room.text_size) == 1

    fits(tries[bisect_left(tries, True, key=fits)])
    return sheet


def _page(
    shift: Shift, nights: list[Night], room: _Room, beds: int, strip: Callable[[int, float], str]
) -> str:
    parts = [paper.title(f"{tr('Handover')} · {night_words.title(shift)} ({shift.day.year})")]
    parts.append(paper.paragraph(short(night_words.on_duty(nights), 200)))
    if not nights:
        parts.append(paper.paragraph(tr("Nothing was watched or noted during this night.")))
    cut = beds < len(nights)
    for index, night in enumerate(nights[:beds]):
        body, left_out = _bed(night, room)
        parts += [
            paper.heading(short(night_words.placed(night), 150)),
            strip(index, room.strip_zoom) if room.strip_zoom else "",
            body,
            paper.paragraph(tr("; ").join(left_out), faint=True, lead=tr("Left out:")),
        ]
        cut |= bool(left_out)
    if rest := nights[beds:]:
        names = short(", ".join(night_words.name(night.who) for night in rest), 300)
        parts.append(paper.heading(tr("No room for {count} more").format(count=len(rest))))
        parts.append(paper.paragraph(names))
    if cut:
        where = tr("What was left out to fit one page is in eyesign, under Last night.")
        parts.append(paper.paragraph(where, faint=True))
    return "".join([*parts, paper.paragraph(strings.limits(), faint=True)])


def _bed(night: Night, room: _Room) -> tuple[str, list[str]]:
    """Return what is printed under the strip, and what had to be left out."""
    written = night_words.handover(night)
    if room is not _ROOMS[0]:
        written = " / ".join(filter(str.strip, written.splitlines()))
    latest = night.notes[max(0, len(night.notes) - room.care_notes) :]
    medicines = [note for note in night.notes if note.care == Care.MEDICINE][-_MOST_MEDICINES:]
    notes = [note for note in night.notes if note in latest or note in medicines]
    cares = [night_words.care(note) for note in notes]
    letters = (max(room.care_letters, _MEDICINE_LETTERS * (note in medicines)) for note in notes)
    short_cares = list(map(short, cares, letters))
    kinds = Counter(strings.care(note.care) for note in night.notes)
    totals = short(", ".join(f"{kind} ×{count}" for kind, count in kinds.most_common()), 200)
    counted = night.counted
    listed = counted if len(counted) <= room.episodes else []
    episodes = [" · ".join([night_words.episode(each), *each.remarks]) for each in listed]
    sentences = night_words.sentences(night)
    line_break = "\n" if room.text_size == _ROOMS[0].text_size else ""
    body = [
        paper.paragraph((line_break or " ").join(sentences)),
        paper.paragraph(short(written, room.handover_letters), lead=tr("Handover note:")),
        paper.paragraph((line_break or " | ").join([totals, *short_cares]), lead=tr("Care:")),
        paper.paragraph(
            line_break + (line_break or " | ").join(episodes) if episodes else "",
            lead=tr("Episodes:"),
        ),
    ]
    some = tr("{count} of {all} care notes").format(
        count=len(night.notes) - len(notes), all=len(night.notes)
    )
    left_out = {
        tr("the strip"): not room.strip_zoom,
        tr("the end of the handover note"): len(written) > room.handover_letters,
        some: len(notes) < len(night.notes),
        tr("the ends of long care notes"): short_cares != cares,
        tr("the list of episodes"): len(listed) < len(counted),
    }
    return "".join(body), [what for what, missing in left_out.items() if missing]
