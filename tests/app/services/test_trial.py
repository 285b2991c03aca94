"""The guide's trial squeeze, on a clock that is turned by hand."""

import pytest

from eyesign.app.services import storage
from eyesign.app.services.trial import Trial
from eyesign.core.journal import events, people, recordings
from eyesign.core.person import AlarmRules, Rule, RuleKind
from support.bedside import Bedside
from support.shades import CALM, TIGHT, load, score_by_shade


def episodes(journal):
    found = (e for each in recordings.everything(journal) for e in events.detected(journal, each))
    return [event for event in found if not event.reason]


class Cot:
    """Aiko's, with a trial on it."""

    def __init__(self, bedside):
        self.bedside, self.camera, self._tried = bedside, bedside.plug_in(), []
        self.trial = Trial(bedside.monitor, self._tried.append)
        self.show([CALM] * 4)

    @property
    def status(self):
        self.bedside.sync()
        return self.bedside.status(self.camera)

    def show(self, pictures):
        self.bedside.show(self.camera, pictures)
        self.trial.follow(self.status)

    def squeeze(self):
        self.show([CALM] * 2 + [TIGHT] * 6 + [CALM] * 7)

    def begin(self):
        self.trial.begin()
        assert self.bedside.monitor.settled().wait(180)
        self.trial.follow(self.status)
        assert "Relax" in self.trial.words.text

    def end(self):
        """Returns once all that it would erase is gone."""
        self.trial.end()
        self.bedside.sync()
        assert self.bedside.monitor.settled().wait(180)
        for id in self._tried:
            storage.erase_recording(id)


@pytest.fixture
def cot(monkeypatch):
    score_by_shade(monkeypatch)
    bedside = Bedside(monkeypatch, load_pipeline=load)
    yield Cot(bedside)
    bedside.close()


def test_a_trial_sounds_whatever_the_persons_rule_and_gives_the_bed_back(cot, journal):
    three = Rule(RuleKind.REPEATED, count=3, minutes=5)
    people.save_alarm_rules(journal, "Aiko", AlarmRules(three, three))
    cot.begin()
    cot.squeeze()
    assert cot.status.alerts == 1
    cot.end()
    assert (cot.status.person, cot.status.rule, cot.status.alerts) == ("Aiko", three, 0)
    assert episodes(journal) == []


def test_an_alarm_just_before_the_trial_takes_hold_is_neither_answered_nor_erased(cot, journal):
    cot.bedside.show(cot.camera, [TIGHT] * 6)
    cot.trial.begin()
    cot.trial.follow(cot.status)
    cot.end()
    assert (cot.status.person, cot.status.alerts, len(episodes(journal))) == ("Aiko", 1, 1)


def test_a_waiting_alarm_is_named_as_the_reason_why_no_trial_can_begin(cot):
    cot.squeeze()
    assert "Answer it" in cot.trial.words.text and not cot.trial.can_begin


def test_a_trial_that_was_walked_away_from_leaves_its_alarm_and_its_log(cot, journal):
    cot.begin()
    cot.squeeze()
    cot.bedside.idle(46, step_s=2)
    cot.trial.follow(cot.status)
    cot.end()
    assert "real one" in cot.trial.words.text
    assert (cot.status.person, cot.status.alerts, len(episodes(journal))) == ("Aiko", 1, 1)
    assert {each.person for each in recordings.everything(journal)} == {"Aiko"}
