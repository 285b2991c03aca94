from datetime import datetime, time

import pytest

from eyesign.core.detection.alarm_rules import COUNTS, RuleCounter, Sighting, is_night
from eyesign.core.person import AlarmRules, Rule, RuleKind

THREE = Rule(RuleKind.REPEATED, count=3, minutes=5)
LONG = Rule(RuleKind.LONG, seconds=3)
NOON = 1_780_000_000.1


def sounding(rule, *spans):
    counter, rules = RuleCounter(), AlarmRules(rule, rule)
    seen = [Sighting(camera, NOON + a, NOON + b, *cut) for camera, a, b, *cut in spans]
    return [int(counter.sounds(each, rules)) for each in seen]


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        ([0, 100, 300], [0, 0, 1]),
        ([0, 100, 301], [0, 0, 0]),
        ([0, 10, 20, 30, 325, 326.5], [0, 0, 1, 1, 0, 1]),
        ([0, 1.4, 2.8], [0, 0, 1]),
    ],
)
def test_a_squeeze_sounds_if_it_is_at_least_the_third_within_five_minutes(starts, expected):
    assert sounding(THREE, *(("a", start, start + 1) for start in starts)) == expected


def test_the_largest_count_is_reached_however_many_came_before():
    starts = [*range(0, 20_000, 400), *range(30_000, 30_100, 5)]
    most = Rule(RuleKind.REPEATED, count=COUNTS[-1], minutes=2)
    assert sounding(most, *(("a", s, s + 1) for s in starts)) == [0] * 69 + [1]


def test_longer_means_longer_and_ten_seconds_pass_every_rule():
    assert sounding(LONG, ("a", 0, 3), ("a", 9, 12.07)) == [0, 1]
    assert sounding(THREE, ("a", 0, 10), ("a", 0, 10.07)) == [0, 1]


def test_two_cameras_see_one_squeeze_and_both_sound():
    both = [
        (camera, s + lag, s + lag + 1) for s in (0, 9, 20) for camera, lag in (("a", 0), ("b", 1.2))
    ]
    assert sounding(THREE, *both) == [0, 0, 0, 0, 1, 1]


def test_only_a_short_loss_of_sight_joins_two_episodes():
    assert sounding(LONG, ("a", 0, 1, True), ("a", 3.5, 4)) == [0, 1]
    assert sounding(LONG, ("a", 0, 1, True), ("a", 4, 5)) == [0, 0]
    assert sounding(LONG, ("a", 0, 1), ("a", 3.5, 4)) == [0, 0]
    assert sounding(THREE, ("a", 0, 1, True), ("a", 2, 3, True), ("a", 4, 5)) == [0, 0, 0]


def test_a_squeeze_has_the_rule_of_its_start_and_the_days_squeezes_count_at_night():
    eight, counter = datetime(2026, 3, 1, 20).timestamp(), RuleCounter()
    rules = AlarmRules(LONG, Rule(RuleKind.REPEATED, count=2))
    assert not counter.sounds(Sighting("a", eight - 9, eight - 8), rules)
    assert not counter.sounds(Sighting("a", eight - 1, eight + 1), rules)
    assert counter.sounds(Sighting("a", eight + 5, eight + 6), rules)


@pytest.mark.parametrize(
    ("start", "end", "hours"), [(22, 2, [0, 1, 22, 23]), (0, 2, [0, 1]), (22, 0, [22, 23])]
)
@pytest.mark.parametrize("day", [(3, 30), (10, 25)])
def test_the_night_follows_the_wall_clock(start, end, hours, day, zone):
    zone("Europe/Berlin")
    rules = AlarmRules(night_start=time(start), night_end=time(end))
    assert [h for h in range(24) if is_night(rules, datetime(2026, *day, h).timestamp())] == hours


def test_held_squeezes_are_shown_until_one_sounds_or_they_no_longer_count():
    counter, rules = RuleCounter(), AlarmRules(THREE, THREE)
    for start in (0, 100):
        counter.sounds(Sighting("a", NOON + start, NOON + start + 1), rules)
    assert [counter.held(THREE, NOON + s) for s in (110, 310, 410)] == [2, 1, 0]
    assert counter.held(Rule(), NOON + 110) == 0
    assert counter.sounds(Sighting("a", NOON + 120, NOON + 121), rules)
    assert counter.held(THREE, NOON + 125) == 0
