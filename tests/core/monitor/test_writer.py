"""The writer alone, with a journal that is locked, full or deleted."""

import shutil
import threading
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import pytest

from eyesign.app.services import episodes
from eyesign.core.errors import JournalError, RefusedError
from eyesign.core.journal import (
    erase,
    events,
    face_clips,
    notes,
    outbox,
    people,
    places,
    recordings,
    writes,
)
from eyesign.core.journal.database import Journal
from eyesign.core.monitor import writer
from eyesign.core.monitor.writer import Writer
from eyesign.core.records import Note, Subject, Verdict, new_annotation
from support import journal_faults, logs
from support.bedside import HandClock
from support.journal_faults import full, locked

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture(autouse=True)
def _faults(monkeypatch):
    journal_faults.prepare(monkeypatch)


@pytest.fixture
def told():
    return []


@pytest.fixture
def live(told):
    Journal().close()
    made = Writer(told.append, HandClock(), lambda: True)
    yield made
    made.stop()


def settle(live):
    live.flush(done := threading.Event())
    assert done.wait(90)


@pytest.mark.parametrize(
    "delete", [partial(erase.erase_person, name="Aiko"), erase.erase_everything]
)
def test_what_is_deleted_does_not_come_back_from_a_running_watch(delete, live, monkeypatch):
    monkeypatch.setattr(writer, "_RETRY_S", 90)
    with full():
        live.promise(Subject("care note", "Aiko", 5), notes.add, Note("Aiko", 5, "turning"))
        settle(live)
        with pytest.raises(RefusedError, match="Free some disk space"):
            live.secure()
    live.secure()
    with Journal() as journal:
        delete(journal)
        settle(live)
        assert not people.everyone(journal) and not live.unstored()


@pytest.mark.parametrize("room", [True, False])
def test_thousands_of_waiting_writes_are_all_stored_or_the_loss_is_told(room, live, monkeypatch):
    monkeypatch.setattr(writer, "_HELD_BYTES", 20_000)
    with locked(), nullcontext() if room else full():
        live.promise(Subject("care note", "Aiko", 5), notes.add, Note("Aiko", 5, "turning"))
        settle(live)
        for n in range(3000):
            live.put(notes.save_pause, n, n + 1)
        settle(live)
        assert live._held_bytes <= 20_000
    settle(live)
    with Journal() as journal:
        assert len(notes.between(journal, 0, 10)) == 1
        assert (len(notes.pauses_between(journal, 0, 1e10)) == 3000) == room == (not live.loss)


def test_a_write_that_can_never_be_stored_is_named_and_holds_up_no_other(live, told):
    subject = Subject("marked sign", "Aiko", 5)
    live.promise(subject, writes.mark, new_annotation("deleted meanwhile", 1, 2))
    live.put(notes.add, Note("Aiko", 5, "turning"))
    settle(live)
    assert live.unstored() == [(subject, False)] and "could not be stored" in str(*told)
    with Journal() as journal:
        assert notes.between(journal, 0, 10) and not live.problem


def test_a_garbled_file_in_the_outbox_is_named_and_kept(live, told, home):
    outbox.folder().mkdir()
    (outbox.folder() / "1-a-1.json").write_bytes(b"[{\xff")
    live.put(notes.save_pause, 1, 2)
    settle(live)
    [kept] = home.glob("*.damaged-*")
    assert str(kept) in str(*told) and not list(outbox.folder().iterdir())


def test_every_kind_of_write_that_version_6_left_in_the_outbox_is_stored(home):
    shutil.copytree(STORED / "6", home, dirs_exist_ok=True)
    with Journal() as journal:
        assert outbox.deliver(journal) == outbox.Delivery()
        [recording] = recordings.everything(journal)
        first, second = (each for each in events.reviewed(journal, recording) if not each.reason)
        assert (recording.person, recording.name) == ("Aiko", "Cot")
        assert (first.acknowledged_by, first.verdict, second.verdict) == ("夜勤", "real", None)
        assert places.unanswered(journal, "new") == {(recording.id, recording.started + 5): None}
        assert places.target_of(journal, "Aiko", "new").spot == (0.2, 0.3)
        [note] = notes.between(journal, 0, 1e10)
        assert (note.person, note.bed, note.text) == ("Aiko", "Cot", "left side")
        assert len(face_clips.spans_in(journal, recording.id)) == 2
        assert notes.pauses_between(journal, 0, 1e10) == [(1, 2)]


def test_a_file_name_that_is_not_unicode_goes_through_the_outbox(live, journal):
    with locked():
        live.promise(
            Subject("care note", "\udcff", 5), notes.add, Note(None, 5, "x", bed="a\udcff")
        )
        live.stop()
    outbox.deliver(journal)
    assert [note.bed for note in notes.between(journal, 0, 10)] == ["a?"]


def test_a_verdict_is_refused_under_a_lock_and_is_not_undone_by_a_mark_that_waited(
    live, journal, monkeypatch
):
    monkeypatch.setattr(episodes, "changing", partial(episodes.changing, wait_s=0))
    recording = logs.record(journal, 0, 10, [(2, 3)])
    [event] = events.reviewed(journal, recording)
    with locked():
        live.promise(Subject("marked sign", "Aiko", 2), writes.mark, event.as_annotation())
        live.stop()
        with pytest.raises(JournalError, match="locked"):
            episodes.Editor().judge(event, Verdict.FALSE)
    episodes.Editor().judge(event, Verdict.FALSE)
    outbox.deliver(journal)
    assert [each.verdict for each in events.reviewed(journal, recording)] == [Verdict.FALSE]
