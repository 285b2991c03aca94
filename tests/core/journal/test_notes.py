import random
from dataclasses import replace
from datetime import date

from eyesign.core import settings
from eyesign.core.journal import erase, notes, people
from eyesign.core.journal.database import journal_path
from eyesign.core.records import Care, Handover, Note, care_buttons


def test_every_wording_is_kept_once_whatever_is_done_to_a_note(journal):
    chance, note, said = random.Random(1), Note("Aiko", 5, Care.FEEDING, "", "Cot"), []
    notes.add(journal, note)
    changes = [
        *({"text": text} for text in ("", "x'); DROP TABLE notes; --", "日本語")),
        *({"person": name} for name in ("Aiko", "Ben", None)),
        *({"moment": 5}, {"moment": 7}, {"bed": "Room 3"}, {"care": "Nappy"}),
        *({"deleted": True}, {"deleted": False}),
    ]
    for now in range(60):
        new = replace(note, **chance.choice(changes))
        said += [(now, note)] * (new != note and not note.deleted)
        notes.correct(journal, note := new, now)
        assert notes.between(journal, 0, 10) == [note] * (not note.deleted)
        assert notes.between(journal, 0, 10, deleted_too=True) == [note]
    assert len(said) > 15 and notes.earlier(journal, note.id) == said


def test_a_deleted_person_leaves_no_wording_and_no_correction_brings_them_back(journal):
    moved, deleted = (Note("Zebedee", 5, Care.OTHER, "Zebedee's own") for _ in range(2))
    for note in (moved, deleted):
        notes.add(journal, note)
    notes.correct(journal, replace(moved, person="Ben", text="fed"), 6)
    notes.delete(journal, deleted.id, 7)
    erase.erase_person(journal, "Zebedee")
    notes.correct(journal, deleted, 8)
    assert [note.text for note in notes.between(journal, 0, 10, deleted_too=True)] == ["fed"]
    assert not [p for p in journal_path().parent.glob("journal*") if b"Zebedee" in p.read_bytes()]


def test_tonights_handover_follows_its_bed_and_then_its_person(journal):
    last_night, tonight = settings.Settings().hours.between(date(2026, 5, 1), date(2026, 5, 2))
    earlier = Handover(None, "Cot", last_night.middle, "Another child's")
    people.named(journal, "Aiko")
    for note in (
        earlier,
        Handover(None, "Cot", tonight.middle, "Restless"),
        Handover("Aiko", None, tonight.middle, "Fed at nine"),
    ):
        notes.save_handover(journal, note)
    notes.rename_bed(journal, "Cot", last_night.end + 60, "Room 3")
    notes.assign_unnamed(journal, "Room 3", tonight.end - 60, "Aiko")
    both = Handover("Aiko", None, tonight.middle, "Fed at nine\nRestless")
    assert notes.handovers_between(journal, 0, 1e10) == [earlier, both]


def test_buttons_are_tidied_and_too_many_in_the_file_are_named():
    typed = [" Feeding ", "Nappy  change", "", "other", "NAPPY CHANGE", "ｆｅｅｄｉｎｇ", "x" * 99]
    assert care_buttons(typed) == ["feeding", "Nappy change", "x" * 30]
    settings.save(settings.Settings(care_buttons=list("abcdefghi")))
    stored, notice = settings.load()
    assert care_buttons(stored.care_buttons) == list("abcdefgh") and "8 buttons" in notice
