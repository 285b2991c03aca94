from datetime import time

import pytest

from eyesign.core.journal import people
from eyesign.core.person import AlarmRules, Person, Rule, RuleKind

RULES = AlarmRules(
    Rule(RuleKind.LONG, seconds=4), Rule(RuleKind.REPEATED, 2, 30), time(21, 30), time(6, 15)
)


@pytest.fixture(autouse=True)
def aiko(journal):
    people.named(journal, "Aiko")
    people.save_alarm_rules(journal, "Aiko", RULES)


def test_rules_outlast_a_new_name_and_the_saving_of_an_older_profile(journal):
    people.save(journal, Person("Aiko", sensitivity=1))
    people.rename(journal, "Aiko", "Ai")
    assert people.everyone(journal) == [Person("Ai", sensitivity=1, alarm_rules=RULES)]


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("}", ""),
        ('"version": 1', '"version": 2'),
        ('"long"', '"rare"'),
        ('"seconds": 4', '"seconds": 40'),
        ('"count": 2', '"count": "2"'),
        ('"minutes": 30', '"minutes": NaN'),
        ("21:30", "25:30"),
        ('"06:15"', "6"),
        ("by_day", "day"),
    ],
)
def test_a_rule_in_doubt_holds_nothing_back(text, garbled, journal):
    journal.run("UPDATE people SET alarm_rules = replace(alarm_rules, ?, ?)", text, garbled)
    rules = people.find(journal, "Aiko").alarm_rules
    assert rules.unreadable and not rules.may_hold_back
