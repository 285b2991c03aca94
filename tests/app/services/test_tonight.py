from dataclasses import replace
from datetime import date

import pytest

from eyesign.app.services import nights, notes, tonight
from eyesign.core.errors import RefusedError
from eyesign.core.records import Care, Episode, Gap, Note, Who
from eyesign.core.types import GapReason
from support.bedside import Bedside

AIKO, DAY, HOUR = Who("Aiko"), date(2026, 3, 20), 3600


@pytest.fixture
def start(monkeypatch, journal):
    """Starts a monitor some hours into the night, in place of any that is running."""
    running = []

    def at(hours):
        while running:
            running.pop().close()
        running.append(bedside := Bedside(monkeypatch))
        began = bedside.settings.hours.on(DAY).start
        bedside.clock.offset = began + hours * HOUR - bedside.clock.time
        return bedside

    yield at
    running.pop().close()


def test_tonight_outlasts_a_restart_with_its_faults_and_names(start, squeeze, calm):
    bedside = start(4)
    monitor, cot = bedside.monitor, bedside.plug_in()
    notes.go_on_duty(monitor, " Sato ")
    bedside.play(cot, calm, 1)
    bedside.play(cot, squeeze)
    monitor.acknowledge(bedside.status(cot).id)
    bedside.sync()
    cot.unplug()
    bedside.idle(12, 1)
    notes.go_on_duty(monitor, "Ito")
    monitor.acknowledge(bedside.status(cot).id, by="Desk")
    bedside.idle(4, 1)
    notes.save(monitor, Note("Aiko", bedside.clock.wall(), Care.TURNING))

    monitor = start(4.2).monitor
    listed, hours, now = tonight.read(monitor), monitor.settings.hours, monitor.clock.wall()
    note, fault, episode = listed.entries
    assert (type(note), type(fault), type(episode)) == (Note, Gap, Episode)
    assert (note.on_duty, fault.alarm.on_duty, episode.clearest.on_duty) == ("Ito", "Ito", "Sato")
    assert (fault.reason, fault.alarm.acknowledged_by) == (GapReason.CAMERA_LOST, "Desk")
    assert fault.end - fault.start == pytest.approx(16, abs=2)
    assert nights.to_open(hours, now) == listed.shift == hours.on(DAY)
    night = nights.summarise(AIKO, hours, DAY, now)
    assert listed.counts == {AIKO: night.count} and night.count.episodes == 1
    assert (night.faults, night.on_duty) == ([fault], ["Sato", "Ito"])


def test_a_duty_ends_with_its_shift_or_when_it_is_given_up(start):
    notes.go_on_duty(start(-0.25).monitor, "Sato")
    assert [notes.on_duty(start(at).monitor) for at in (-1, 11.9, 12.1)] == [None, "Sato", None]
    monitor = start(13).monitor
    for name in ("Mistyped", "Ito"):
        notes.go_on_duty(monitor, name)
    notes.go_on_duty(monitor := start(14).monitor, "")
    assert (notes.on_duty(monitor), notes.staff(monitor)) == (None, ["Ito", "Sato"])


def test_each_childs_last_medicines_are_offered_with_their_latest_dose(start):
    bedside = start(1)
    given = [("Aiko", "Baclofen", "5 mg"), ("Aiko", "Melatonin", "2 mg"), ("Ben", "Iron", "1 ml")]
    given += [("Aiko", "baclofen", "10 mg"), ("Aiko", "", ""), ("Aiko", "Wrong", "")]
    for moment, (person, name, dose) in enumerate(given, 1):
        last = notes.save(bedside.monitor, Note(person, moment, Care.MEDICINE, name, dose=dose))
    notes.delete(bedside.monitor, last)
    bedside.sync()
    offered = [(note.text, note.dose) for note in notes.last_medicines(AIKO)]
    assert offered == [("baclofen", "10 mg"), ("Melatonin", "2 mg")]


def test_a_stale_screen_neither_repeats_overwrites_nor_deletes_a_note(start):
    bedside = start(1)
    monitor, typed = bedside.monitor, Note("Aiko", 5, Care.MEDICINE, "Baclofen", dose="50 mg")
    seen = notes.save(monitor, typed)
    corrected = notes.save(monitor, replace(seen, dose="5 mg"), seen)
    assert notes.save(monitor, typed) == corrected
    with pytest.raises(RefusedError, match="changed this note"):
        notes.save(monitor, replace(seen, text="Diazepam"), seen)
    with pytest.raises(RefusedError, match="changed this note"):
        notes.delete(monitor, seen)
    bedside.sync()
    assert notes.between(monitor, 0, 10) == [corrected]
    assert [before.dose for _, before in notes.earlier_wordings(seen.id)] == ["50 mg"]


def test_a_stale_handover_keeps_what_another_screen_added_and_corrected(start):
    hours = start(1).settings.hours
    blank = notes.handover_of(Who(bed="Cot"), hours, hours.on(DAY))
    seen = notes.save_handover(blank, "Gave 50 mg\nSlept")
    notes.save_handover(seen, "Gave 5 mg\nSlept")
    for _ in range(2):
        assert notes.save_handover(seen, f"{seen.text}\nFed").text == "Slept\nFed\nGave 5 mg"
