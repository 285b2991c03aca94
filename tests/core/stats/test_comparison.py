import json
from dataclasses import replace
from datetime import date, datetime, time

import numpy as np
import pytest

from eyesign.app.services.episodes import Editor
from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes, people
from eyesign.core.records import Change, Verdict, Who
from eyesign.core.stats.comparison import (
    Caution,
    Period,
    Question,
    compare,
    nights_needed,
    trend_of,
)
from eyesign.core.stats.night import summarise
from eyesign.core.stats.rates import Nights, Trend, ratio
from eyesign.core.system.intervals import Hours
from support import logs

HOURS = Hours(time(20), time(8))
ASKED = Question.split(Who("Aiko"), date(2026, 3, 1), date(2026, 3, 7), date(2026, 3, 12))
USUAL = [9, 12, 8, 11, 10, 10]


def watch(journal, first_day, counts, hour=22, **about):
    return [
        logs.record(
            journal,
            datetime(2026, 3, first_day + n, hour).timestamp(),
            6 * 3600,
            [(300.0 * k + 5, 300.0 * k + 5.5) for k in range(count)],
            **about,
        )
        for n, count in enumerate(counts)
    ]


@pytest.mark.parametrize(
    ("before", "after", "finding"),
    [
        (USUAL, [2, 1, 3, 0, 2, 2], Trend.FEWER),
        ([2, 1, 3, 0, 2, 2], USUAL, Trend.MORE),
        (USUAL, [0, 0, 1, 0, 30, 0], Trend.TOO_LITTLE),
        (USUAL, [0, 0, 0], Trend.TOO_LITTLE),
        (USUAL, [], Trend.TOO_LITTLE),
        ([0] * 6, [0] * 6, Trend.TOO_LITTLE),
    ],
)
def test_findings(journal, before, after, finding):
    watch(journal, 1, before)
    watch(journal, 7, after)
    found = compare(journal, ASKED, HOURS)
    assert (found.trend, found.cautions) == (finding, [])
    assert (found.before.total.episodes, found.after.total.episodes) == (sum(before), sum(after))
    assert found.after.observed_nights == len(after)
    for shift, count in found.after.nights:
        assert count == summarise(journal, ASKED.who, HOURS, shift.day, shift.end).count


def test_it_says_how_many_more_nights_would_settle_it():
    def nights(counts):
        return Nights(np.array(counts, float), np.full(len(counts), 8.0))

    before, after = nights([30, 12, 20, 26, 9, 21, 22] * 8), nights([15, 22, 9, 19, 12, 20, 15])
    assert trend_of(ratio(before, after)) is Trend.TOO_LITTLE
    earlier, later = nights_needed(before, after)
    assert earlier == 0 and trend_of(ratio(before, after.continued(later))) is Trend.FEWER
    wild = nights([1, 0, 9, 2, 0, 14, 3])
    more, _ = nights_needed(wild, wild)
    assert more > later and trend_of(ratio(*[wild.continued(more)] * 2)) is Trend.ALIKE
    assert nights_needed(before, nights([0] * 7)) is None


@pytest.mark.parametrize(
    ("at", "hour", "counts"),
    [(None, 10, (0, 1)), (time(9), 10, (0, 1)), (time(14), 10, (1, 0))]
    + [(at, hour, n) for at in (time(2), time(22)) for hour, n in [(0, (1, 0)), (23, (0, 1))]]
    + [(time(2), 3, (0, 1)), (time(22), 21, (1, 0))],
)
def test_a_video_on_the_day_of_a_change_is_on_its_own_side_of_it(journal, at, hour, counts):
    logs.record(journal, datetime(2026, 3, 7, hour).timestamp(), 600, [(5, 6)])
    asked = compare(journal, replace(ASKED, at=at), HOURS)
    notes.add_change(journal, Change("Aiko", date(2026, 3, 7), "Baclofen", at))
    for found in (asked, compare(journal, ASKED, HOURS)):
        assert (found.before.total.episodes, found.after.total.episodes) == counts
        shown = [
            s.day for side in (found.before, found.after) for s, n in side.nights if n.episodes
        ]
        assert shown == [date(2026, 3, 6 if hour < 8 else 7)]


def test_nights_are_counted_once_across_a_change_of_the_clocks(journal, zone):
    zone("Europe/Berlin")
    started = datetime(2026, 10, 23).timestamp()
    logs.watch(journal, started, 5 * 86400, range(900, 5 * 86400, 1800))
    asked = Question.split(Who("Aiko"), *(date(2026, 10, n) for n in (23, 25, 26)), time(2, 30))
    found = compare(journal, asked, HOURS)
    totals = [side.total for side in (found.before, found.after)]
    assert [(n.episodes, n.observed_s / 3600) for n in totals] == [(85, 42.5), (109, 54.5)]


def differently(**changed):
    return {"settings": json.dumps(json.loads(logs.SETTINGS) | changed)}


@pytest.mark.parametrize(
    ("about", "cautions"),
    [
        ({"model": "model-2"} | differently(threshold=0.7), [Caution.DETECTOR]),
        (differently(eyes="left"), [Caution.DETECTOR]),
        (differently(threshold=0.7), [Caution.SENSITIVITY]),
        (differently(lesson="abc"), [Caution.LESSON]),
        (differently(aim=[[0, 0, 0.5, 1], None], lesson=""), []),
        ({"hour": 9}, [Caution.HOURS]),
    ],
)
def test_a_change_of_method_is_named(journal, about, cautions):
    watch(journal, 1, [1] * 4)
    watch(journal, 8, [1] * 4, **about)
    assert compare(journal, ASKED, HOURS).cautions == cautions


def test_reviewing_one_period_only_is_named(journal):
    for recording in watch(journal, 1, [2] * 4):
        logs.annotate(journal, recording, 0, Verdict.FALSE)
    watch(journal, 7, [2] * 4)
    found = compare(journal, ASKED, HOURS)
    assert (found.before.reviewed, found.after.reviewed) == (0.5, 0)
    assert (found.before.total.episodes, found.cautions) == (4, [Caution.REVIEW])


def test_daytime_is_counted_when_there_is_much_of_it(journal):
    watch(journal, 1, [1] * 12)
    logs.record(journal, datetime(2026, 3, 3, 12).timestamp(), 600, [(5, 6)])
    found = compare(journal, ASKED, HOURS)
    assert (found.hours, found.left_out_s, found.before.total.episodes) == (HOURS, 600, 6)
    watch(journal, 2, [1] * 12, hour=13)
    found = compare(journal, ASKED, HOURS)
    assert (found.hours.end, found.left_out_s, found.before.total.episodes) == (time(8), 0, 12)


def test_an_episode_added_to_an_unseen_night_is_in_the_rate(journal):
    blind = logs.record(journal, datetime(2026, 3, 1, 22).timestamp(), 60, gaps=[(0, 60)])
    Editor().add(blind, 5)
    watch(journal, 2, [1] * 5)
    before = compare(journal, ASKED, HOURS).before
    assert before.rate.value == pytest.approx(before.total.per_hour(6))


def test_changes_belong_to_their_person(journal):
    new = notes.add_change(journal, Change("Aiko", date(2026, 3, 7), " Baclofen\n5 mg'); --"))
    notes.add_change(journal, Change("aiko", new.day, new.text))
    other = notes.add_change(journal, Change("Aiko", date(2026, 3, 9), "New pillow"))
    notes.add_change(journal, Change(None, new.day, "Somebody else's"))
    found = compare(journal, ASKED, HOURS)
    assert (found.changes, found.other_changes) == ([new], [other])
    notes.delete_change(journal, other)
    people.rename(journal, "Aiko", "Ai")
    assert notes.changes_of(journal, "Ai") == [Change("Ai", new.day, "Baclofen 5 mg'); --")]
    with pytest.raises(EyesignError, match="Say what changed"):
        notes.add_change(journal, Change("Ai", new.day, "　"))


def test_impossible_periods_are_refused(journal):
    with pytest.raises(EyesignError, match="first must end first"):
        compare(journal, Question(Who(), ASKED.after, ASKED.after), HOURS)
    with pytest.raises(EyesignError, match="ten years"):
        compare(journal, Question(Who(), Period(*[date(2001, 1, 1)] * 2), ASKED.after), HOURS)
