"""Alarm rules through the real threads, alarm loop and journal."""

from types import SimpleNamespace

import pytest

from eyesign.app.present import status
from eyesign.app.terminal.headless import _Lines
from eyesign.core.journal import clips, people
from eyesign.core.monitor import notifier
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.person import AlarmRules, Rule, RuleKind
from eyesign.core.settings import Settings
from eyesign.core.types import Target
from support.bedside import Bedside
from support.running import wait_until
from support.shades import AWAY, CALM, TIGHT, load, score_by_shade

HELD_BACK = "held back"
THREE = Rule(RuleKind.REPEATED, count=3, minutes=5)
LONG = Rule(RuleKind.LONG, seconds=2)


@pytest.fixture
def start(monkeypatch):
    """Each call ends the last run and begins another."""
    runs = []

    def again(**settings):
        now = runs[-1].clock.time if runs else 1000.0
        for run in runs[-1:]:
            run.close()
        runs.append(Bedside(monkeypatch, Settings(**settings), load))
        runs[-1].clock.offset += now - runs[-1].clock.time + 10
        return runs[-1]

    score_by_shade(monkeypatch)
    yield again
    runs[-1].close()


def set_rule(journal, rule, name="Aiko"):
    people.named(journal, name)
    people.save_alarm_rules(journal, name, AlarmRules(rule, rule))


def show(bedside, cot, picture, steps):
    bedside.show(cot, [picture] * steps)


def squeeze(bedside, *cots):
    for picture in [CALM] * 2 + [TIGHT] * 6 + [CALM] * 7:
        for n, cot in enumerate(cots):
            bedside.clock.time -= bool(n) / bedside.fps - n * 1e-6
            bedside.show(cot, [picture])


def kinds(bedside):
    events = [e for e in bedside.events() if isinstance(e, Alert | Tone)]
    return [HELD_BACK if isinstance(e, Alert) and not e.sounds else type(e) for e in events]


def episodes(bedside):
    return [event for _, found in bedside.log() for event in found if not event.reason]


def test_held_squeezes_are_logged_filmed_and_shown_but_reach_no_ear(start, journal, monkeypatch):
    sent, said = [], []
    monkeypatch.setattr(notifier.Notifier, "notify", lambda _, urls, message: sent.append(message))
    set_rule(journal, THREE)
    bedside = start(clips=True)
    cot, read = bedside.plug_in(), bedside.monitor.subscribe()
    printer = SimpleNamespace(say=lambda text, error=False: said.append((text, error)))
    lines = _Lines(printer, bedside.monitor)
    assert status.rule(bedside.status(cot)) == "Sounds only at 3 squeezes within 5 min"
    squeeze(bedside, cot)
    squeeze(bedside, cot)
    assert (kinds(bedside), sent) == ([HELD_BACK, HELD_BACK], [])
    assert status.headline(bedside.status(cot)) == "Watching, alerts held back"
    assert status.detail(bedside.status(cot)).startswith("2 squeezes held back · Sounds only")
    lines.announce(read())
    lines.show(bedside.status(cot))
    assert [text for text, error in said if not error] == ["Aiko: watching"]
    assert sum("held back by the alarm rule" in text for text, _ in said) == 2
    [(recording, _)] = bedside.log()
    wait_until(lambda: any(clips.path_for(recording.id, 0).parent.glob("*")))
    squeeze(bedside, cot)
    assert (kinds(bedside), len(sent), bedside.status(cot).alerts) == ([Alert, Tone], 1, 1)
    bedside.monitor.acknowledge(bedside.status(cot).id)
    logged = [(e.held_back, bool(e.acknowledged), e.sounded_s) for e in episodes(bedside)]
    assert logged == [(True, False, None), (True, False, None), (False, True, None)]


@pytest.mark.parametrize(("rule", "seconds"), [(LONG, 2), (THREE, 10)])
def test_a_long_squeeze_sounds_as_its_seconds_pass(rule, seconds, start, journal):
    set_rule(journal, rule)
    bedside = start()
    cot = bedside.plug_in()
    show(bedside, cot, TIGHT, 15 * seconds)
    assert (kinds(bedside), bedside.status(cot).held) == ([], 1)
    show(bedside, cot, TIGHT, 1)
    assert (kinds(bedside), bedside.status(cot).held) == ([Alert, Tone], 0)
    assert "Sounds only" not in status.story(bedside.status(cot))
    show(bedside, cot, CALM, 8)
    [episode] = episodes(bedside)
    assert not kinds(bedside) and not episode.held_back
    assert episode.sounded_s - episode.start_s == pytest.approx(seconds + 1 / 15)


def test_a_fault_sounds_and_a_short_gap_does_not_restart_the_seconds(start, journal):
    set_rule(journal, LONG)
    bedside = start(face_grace_s=4)
    cot = bedside.plug_in()
    bedside.show(cot, [TIGHT] * 12 + [AWAY] * 12 + [TIGHT] * 8)
    assert kinds(bedside) == [HELD_BACK, Alert, Tone]
    show(bedside, cot, AWAY, 70)
    assert Tone.FAULT in bedside.events()


def test_a_new_rule_applies_in_mid_squeeze_and_changes_nothing_else(start, journal):
    set_rule(journal, THREE)
    bedside, before = start(), load("Aiko").settings(Target())
    cot = bedside.plug_in(person="aiko")
    show(bedside, cot, TIGHT, 8)
    set_rule(journal, Rule())
    bedside.monitor.person_changed("Aiko", "Aiko")
    assert not kinds(bedside)
    show(bedside, cot, TIGHT, 1)
    assert kinds(bedside) == [Alert, Tone] and not status.rule(bedside.status(cot))
    assert (cot.openings, len(bedside.log()), len(episodes(bedside))) == (1, 1, 1)
    assert load("Aiko").settings(Target()) == before


def test_a_rule_that_another_eyesign_saves_is_followed(start, journal):
    bedside = start()
    cot = bedside.plug_in()
    set_rule(journal, LONG)
    bedside.sync()
    squeeze(bedside, cot)
    assert kinds(bedside) == [HELD_BACK]


def test_each_person_has_one_count_on_all_their_cameras(start, journal):
    set_rule(journal, THREE)
    set_rule(journal, THREE, "Ben")
    bedside = start()
    cot, chair = bedside.plug_in(), bedside.plug_in("Chair")
    squeeze(bedside, cot, chair)
    squeeze(bedside, cot, chair)
    assert kinds(bedside) == [HELD_BACK] * 4 and bedside.status(chair).held == 2
    bedside.monitor.change_camera(bedside.status(chair).id, person="Ben")
    bedside.sync()
    squeeze(bedside, cot, chair)
    assert [(bedside.status(c).alerts, bedside.status(c).held) for c in (cot, chair)] == [
        (1, 0),
        (0, 1),
    ]
    assert chair.openings == 1
    assert status.story(bedside.status(chair)) == "Ben (1 squeeze held back)"


def test_a_restart_keeps_the_count_even_while_the_journal_is_locked(start, journal, monkeypatch):
    monkeypatch.setattr("eyesign.core.monitor.writer._WAIT_S", 0)
    set_rule(journal, THREE)
    bedside = start()
    cot = bedside.plug_in()
    squeeze(bedside, cot)
    bedside = start()
    with journal.transaction():
        cot = bedside.plug_in()
        assert (bedside.status(cot).alerts, bedside.status(cot).held) == (0, 1)
        squeeze(bedside, cot)
        squeeze(bedside, cot)
        assert kinds(bedside) == [HELD_BACK, Alert, Tone]
        assert len(bedside.monitor.writer.unstored()) == 2
    assert [event.held_back for event in episodes(bedside)] == [True, True, False]
    bedside = start()
    assert bedside.status(bedside.plug_in()).alerts == 1


def test_an_answer_is_not_spent_on_a_squeeze_that_sounds_after_it(start, journal, monkeypatch):
    monkeypatch.setattr("eyesign.core.monitor.writer._WAIT_S", 0)
    set_rule(journal, LONG)
    bedside = start()
    cot = bedside.plug_in()
    with journal.transaction():
        bedside.show(cot, [TIGHT] * 32 + [CALM] * 8 + [TIGHT] * 8)
        bedside.monitor.acknowledge(bedside.status(cot).id)
        bedside.sync()
        show(bedside, cot, TIGHT, 24)
    assert [bool(event.acknowledged) for event in episodes(bedside)] == [True, False]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_lapsed_alarm_is_never_logged_as_answered(restarted, start):
    bedside = start()
    bedside.monitor.set_latching(False)
    squeeze(bedside, cot := bedside.plug_in())
    bedside.fps = 2
    show(bedside, cot, CALM, 245)
    assert not bedside.status(cot).alerts
    bedside.fps = 15
    bedside.monitor.set_latching(True)
    squeeze(bedside, cot)
    if restarted:
        cot = (bedside := start()).plug_in()
    assert bedside.status(cot).alerts == 1
    bedside.monitor.acknowledge(bedside.status(cot).id)
    assert [bool(event.acknowledged) for event in episodes(bedside)] == [False, True]


def test_every_squeeze_sounds_under_a_rule_that_cannot_be_read(start, journal):
    set_rule(journal, THREE)
    journal.run("UPDATE people SET alarm_rules = substr(alarm_rules, 1, 40)")
    bedside = start()
    squeeze(bedside, bedside.plug_in())
    assert kinds(bedside) == [Alert, Tone]
    assert "rule of Aiko cannot be read" in str(bedside.monitor.health().warnings[0])
