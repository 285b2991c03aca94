"""Last night and care notes, on a phone."""

import re

import pytest

from eyesign.app.present import night_words
from eyesign.app.services.episodes import Editor
from eyesign.app.services.notes import save_handover
from eyesign.core.journal import notes
from eyesign.core.records import Note, Verdict, Who
from eyesign.core.stats.night import summarise
from eyesign.core.system.intervals import DAY
from eyesign.core.types import GapReason
from support import logs

HOUR = 3600


@pytest.fixture
def night(zone, ward, journal):
    """Gives Aiko's night as the window reads it, half an hour after it ended."""
    zone("Asia/Tokyo")
    clock, hours = ward.bedside.clock, ward.settings.hours
    shift = hours.last_ended(clock.wall())
    clock.offset += shift.end + HOUR / 2 - clock.wall()
    gaps = [(2 * HOUR, 3 * HOUR, GapReason.NO_FACE)]
    logs.watch(journal, shift.start + HOUR, 10 * HOUR, [HOUR, 5 * HOUR, 5 * HOUR + 99], gaps)
    logs.watch(journal, shift.start + HOUR, 2 * HOUR, [HOUR + 1], name="Door")
    logs.record(journal, shift.start + HOUR, 60, [(5, 6)], person="Ben")
    notes.add(journal, Note("Aiko", shift.start + 5.9 * HOUR, "turning"))
    return lambda: summarise(journal, Who("Aiko"), hours, shift.day, clock.wall())


def test_it_has_the_windows_sentences_and_nothing_of_videos_or_old_nights(ward, night):
    phone, day = ward.phone(), night().shift.day
    [aiko] = phone.read("/api/night")["people"]
    assert aiko["sentences"] == night_words.sentences(night())
    assert (aiko["unreviewed"], aiko["name"], aiko["title"]) == (3, "Aiko", "Aiko · Cot · Door")
    [skyline] = re.findall('"unobserved" d="(.*?)"', aiko["strip"])
    observed = [(int(y) - 34) / 30 for y in re.findall(r"V(\d+)H", skyline)]
    assert sum(observed) / len(observed) == 9 / 12 and aiko["strip"].count("unreviewed") == 3
    asked = (day - 7 * DAY, day - 8 * DAY, "9999-12-31", "yesterday")
    assert [phone.get(f"/api/night?day={each}").status for each in asked] == [200, 409, 409, 400]


def test_a_handover_note_never_overwrites_one_that_the_phone_has_not_seen(ward, night):
    phone, longest = ward.phone(), "夜" * 10_000

    def save(was, text, person="Aiko"):
        note = {"day": str(night().shift.day), "person": person, "bed": ""}
        return phone.post("/api/night/handover", was=was, text=text, **note).status

    assert [save("", longest), save("", "too long"), save("", "calm", "Ben")] == [200, 409, 409]
    assert night().handover.text == longest
    assert (save(longest, "calm"), night().handover.text) == (200, "calm")
    assert (save("", "fed at two"), night().handover.text) == (200, "fed at two\ncalm")


def test_tonight_has_the_nights_own_numbers_and_says_what_lies_outside(ward, night, journal):
    logs.watch(journal, night().shift.start - HOUR, HOUR, [60])
    assert ward.phone().read("/api/tonight")["totals"] == [
        "Aiko · episodes: 3 · observed: 9 h · outside these hours: 1"
    ]


def test_the_morning_on_the_page(handset, ward, night, journal):
    ward.settings.care_buttons = ["turning", "<b>Nappy"]
    ward.bedside.plug_in()
    phone = handset()
    phone.listen()
    phone.tap("<b>Nappy")
    phone.is_told("Noted for Aiko")
    phone.tap("Undo")
    phone.is_told("taken back")
    ward.bedside.sync()
    [note] = notes.between(journal, night().shift.end, 2e9, deleted_too=True)
    assert (note.care, note.bed, note.deleted) == ("<b>Nappy", "Cot", True)

    phone.tap("See how the night went")
    phone.wait_for("Left to review: 3")
    phone.screenshot("last-night")
    for tap, left in [("False", 2), ("Unsure", 1), ("Undo", 2), ("Real", 1)]:
        phone.tap(tap)
        phone.wait_for(f"Left to review: {left}")
    assert [e.verdict for e in night().episodes] == [Verdict.FALSE, Verdict.REAL, None]
    Editor().judge(night().episodes[1].clearest, Verdict.UNSURE)
    phone.tap("Undo")
    phone.is_told("judged this alarm since")
    assert night().episodes[1].verdict is Verdict.UNSURE

    phone.page.locator("textarea").fill("Restless at one")
    save_handover(night().handover, "Fed at two")
    phone.page.reload()
    phone.tap("Last night")
    phone.wait_for("Fed at two")
    phone.tap("Save")
    phone.is_told("Saved")
    phone.screenshot("handover")
    assert night().handover.text == "Restless at one\nFed at two"
    assert phone.page.locator("textarea").input_value() == night().handover.text

    phone.tap("\u2039")
    phone.wait_for("Nobody was watched")
    phone.tap("Ready?")
    phone.tap("日本語")
    phone.tap("昨夜")
    phone.page.locator("#nights li").wait_for()
    assert set(re.findall("[A-Za-z]{3,}", phone.page.inner_text("body"))) <= {"Aiko", "Cot", "Door"}
