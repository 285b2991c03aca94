import json
from dataclasses import replace
from pathlib import Path

import pytest

from eyesign.app.services.teaching import TeachingService
from eyesign.core.journal import people, recordings
from eyesign.core.journal.database import Journal, journal_path
from eyesign.core.monitor.snapshot import Alert
from support import signs


def test_a_running_camera_takes_up_a_lesson_that_it_was_not_told_of(bedside, journal, tmp_path):
    once = signs.frown()
    recording = signs.without_episodes(journal, signs.film(tmp_path / "a.mp4", once * 2), 66)
    for start_s in (0.1, 2.3):
        signs.add(journal, recording, start_s, start_s + 0.8)
    cot = bedside.plug_in()

    def alerts():
        bedside.show(cot, once[::-1])
        return sum(isinstance(event, Alert) and event.sounds for event in bedside.events())

    assert alerts() == 0
    service = TeachingService(signs.USUAL, "Aiko")
    service.teach(service.previewer.lesson())
    bedside.idle(3.5, step_s=0.5)
    assert alerts() == 1 and cot.openings == 1
    bedside.idle(3.5, step_s=0.5)
    watched = [each for each in recordings.everything(journal) if each.live]
    assert [bool(json.loads(each.settings)["lesson"]) for each in watched] == [False, True]


def test_a_running_camera_follows_somebody_who_is_renamed_elsewhere(bedside, journal):
    cot = bedside.plug_in()
    people.rename(journal, "Aiko", "Aiko Mori")
    bedside.idle(3.5, step_s=0.5)
    assert bedside.status(cot).person == "Aiko Mori"
    assert [each.name for each in people.everyone(journal)] == ["Aiko Mori"]


@pytest.mark.posix
def test_a_profile_that_is_lost_with_its_journal_stays_in_use(bedside):
    def set_sensitivity(level):
        with Journal() as journal, journal.transaction():
            people.save(journal, replace(people.named(journal, "Aiko"), sensitivity=level))
        bedside.sync()
        return bedside.status(cot).threshold

    cot = bedside.plug_in()
    keen = set_sensitivity(2)
    for suffix in ("-wal", "-shm", ""):
        Path(f"{journal_path()}{suffix}").unlink()
    bedside.idle(1)
    assert bedside.status(cot).threshold == keen < set_sensitivity(1)
