"""The preview, and that it says what live watching does."""

import itertools
import random
from datetime import datetime, time
from types import SimpleNamespace

import pytest

from eyesign.app.present import rule_preview as words
from eyesign.core.detection.alarm_rules import RuleCounter
from eyesign.core.detection.episodes import EventFinder
from eyesign.core.journal import events
from eyesign.core.monitor.recording import LiveRecording
from eyesign.core.person import AlarmRules, Person, Rule, RuleKind
from eyesign.core.records import Recording, Verdict
from eyesign.core.stats.rule_preview import preview, replay
from eyesign.core.types import GapReason, Prediction, Step
from support.logs import SETTINGS, annotate, record

TWO = Rule(RuleKind.REPEATED, count=2, minutes=1)
CALM, TIGHT, BLIND = Prediction(0, False, 0), Prediction(1, True, 0.9), GapReason.NO_FACE


def at(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute).timestamp()


class Watch:
    """One run of eyesign, without its threads and pictures."""

    def __init__(self, journal, person, started, cameras):
        self.journal, self.rules, self.started = journal, person.alarm_rules, started
        self.news, self.cameras, counter = [], [], RuleCounter()
        counter.recall(events.sightings(journal, person.name, started - 7200, started, True))
        pipeline = SimpleNamespace(rate_hz=15, event_finder=lambda: EventFinder(0.5, 1 / 15))
        for n in range(cameras):
            row = Recording(f"{started}-{n}", "", person.name, started, True, None, "", SETTINGS)
            self.cameras.append(LiveRecording(row, pipeline, 0.0, counter))

    def step(self, moment, outcomes):
        for camera, outcome in zip(self.cameras, outcomes, strict=True):
            self.news += camera.add(Step(moment - self.started, outcome), self.rules, moment)

    def close(self):
        for camera in self.cameras:
            self.news += camera.finish(self.rules)
            camera.recorder.write(self.journal)
        return self.news


def random_rule(chance):
    kind = chance.choice([*RuleKind, RuleKind.REPEATED, RuleKind.LONG])
    return Rule(kind, chance.randint(2, 4), chance.randint(1, 2), chance.randint(1, 10))


def random_squeeze(chance, cameras):
    """For each camera: calm, a squeeze that may be broken or hidden, and calm again."""
    whole = []
    for _ in range(chance.choice([1, 1, 2, 3])):
        whole += (
            [chance.choice([CALM, BLIND])] * chance.choice([2, 5, 6, 7, 20, 44, 46]) * bool(whole)
        )
        whole += [TIGHT] * chance.choice([4, 9, 16, 31, 75, 160])
    whole += [chance.choice([CALM, CALM, BLIND])] * 8
    # The second camera sees a stretch of what the first does.
    a, b = sorted(chance.randrange(len(whole) + 1) for _ in range(2))
    views = [whole, [CALM] * a + whole[a:b] + [CALM] * (len(whole) - b)][:cameras]
    return [*zip(*views, strict=True), *[(CALM,) * cameras] * 8]


@pytest.mark.parametrize("seed", range(12))
def test_the_preview_gives_what_live_watching_did(seed, journal):
    chance, cameras, began = random.Random(seed), 1 + seed % 2, at(9, 19, 55)
    rules = AlarmRules(random_rule(chance), random_rule(chance))
    person, news, step = Person("Aiko", alarm_rules=rules), [], 0
    watch = Watch(journal, person, began, cameras)
    for _ in range(25):
        for outcomes in random_squeeze(chance, cameras):
            if chance.random() < 0.002:
                news += watch.close()
                watch = Watch(journal, person, began + step / 15, cameras)
            watch.step(began + step / 15, outcomes)
            step += 1
        step += chance.choice([0, 15, 150, 450, 1800])
    news += watch.close()
    assert began + step / 15 > at(9, 20)
    stored = events.sightings(journal, "Aiko", began, at(10, 0))
    live = {each.episode: each.sounds for each in news}
    assert len(news) == len(live) >= 25
    assert {(s.recording_id, s.start): s.sounded for s in stored} == live
    squeezes = replay(stored, rules)
    rang = [start for (_, start), sounded in live.items() if sounded]
    did = [any(s.start <= start <= s.end for start in rang) for s in squeezes]
    assert [s.sounded for s in squeezes] == did
    found = preview(journal, "Aiko", rules, rules, at(10, 9))
    assert (found.alarms, found.present_alarms, found.held) == (
        sum(did),
        sum(did),
        did.count(False),
    )


def test_seven_nights_are_counted_beside_the_present_rule_and_the_time_observed(journal):
    pair = [(100, 101), (130, 131)]
    record(journal, at(2, 22), 3600, pair)
    record(journal, at(3, 19, 58), 120, [(100, 101)])
    first = record(journal, at(3, 20), 3600, [(10, 11), (500, 501), (900, 912)], [(1800, 3600)])
    annotate(journal, first, 1, Verdict.REAL)
    for _ in range(2):
        last = record(journal, at(9, 23), 7200, pair, live=True)
    annotate(journal, last, 1, Verdict.FALSE)
    record(journal, at(9, 23), 7200, pair, person="Ben")
    found = preview(journal, "Aiko", AlarmRules(TWO, TWO), AlarmRules(), at(10, 9))
    assert words.sentences(found, changed=True) == (
        "In the last seven nights and their days, this rule would have raised 3 alarms. "
        "It holds back 2 squeezes. You marked 1 of them as real. The present rule gives 5 alarms. "
        "Most of that time was not observed, so there may have been more."
    )
    assert words.table(found, changed=True)[1:] == [
        ("Observed", "2 h 30 min of 84 h 0 min", "Nothing"),
        ("Present rule", "5 alarms", "–"),
        ("This rule", "3 alarms", "–"),
    ]


def test_no_watching_never_reads_as_no_alarms(journal):
    record(journal, at(9, 21), 3600, gaps=[(0, 3600)])
    found = preview(journal, "Aiko", AlarmRules(TWO, TWO), AlarmRules(), at(10, 9))
    assert words.sentences(found, changed=True).startswith("Nothing was observed")
    assert not any("0" in cell for cell in itertools.chain(*words.table(found, changed=True)))


def test_the_rules_own_hours_split_day_from_night_as_the_clocks_change(journal, zone):
    zone("Europe/Berlin")
    record(journal, at(29, 5), 7200, [(10, 11), (3700, 3701)])
    rules = AlarmRules(Rule(), TWO, time(22), time(6))
    found = preview(journal, "Aiko", rules, AlarmRules(), at(29, 23))
    night, day = found.apart
    assert (night.alarms, day.alarms) == (0, 1)
    assert night.observed_s == day.observed_s == pytest.approx(3600)
    assert night.length_s == (7 * 8 - 1 + 1) * 3600
