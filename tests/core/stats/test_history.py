from datetime import date, datetime

import pytest

from eyesign.core.errors import EyesignError
from eyesign.core.journal import notes
from eyesign.core.journal.query import everybody
from eyesign.core.records import Care, Note, Verdict
from eyesign.core.requests import Selection
from eyesign.core.stats.counting import Count
from support import logs

HOUR = 3600


def history(journal, first, last):
    return logs.history(journal, Selection("aiko", None, first, last))


def test_rates_count_observed_time_and_leave_out_false_episodes(journal, zone):
    zone("Asia/Tokyo")
    episodes = [(100, 101), (200, 202), (300, 301), (3 * HOUR, 3 * HOUR + 4)]
    recording = logs.record(
        journal, datetime(2026, 5, 1, 22).timestamp(), 4 * HOUR, episodes, [(HOUR, 2 * HOUR)]
    )
    logs.record(journal, recording.started, HOUR, [(5, 6)], person="Ben")
    logs.annotate(journal, recording, 0, Verdict.REAL)
    logs.annotate(journal, recording, 1, Verdict.FALSE)
    logs.annotate(journal, recording, 2, Verdict.UNSURE)
    for offset_s in (250, 260):
        notes.add(journal, Note("Aiko", recording.started + offset_s, Care.SUCTION))
    seen = history(journal, date(2026, 5, 1), date(2026, 5, 2))
    assert seen.total == Count(1, 2, pytest.approx(3 * HOUR))
    assert (seen.false, seen.recorded_s) == (1, pytest.approx(4 * HOUR))
    assert seen.count((0, 22)) == Count(1, 1, pytest.approx(HOUR))
    assert seen.count((0, 23)).per_hour(0) is None
    assert seen.count((1, 1)) == Count(0, 1, pytest.approx(HOUR))
    assert list(seen.durations_s) == pytest.approx([1, 1, 4])
    [around] = seen.around_care
    assert (around.notes, around.before, around.after) == (
        2,
        Count(1, 0, pytest.approx(260)),
        Count(0, 1, pytest.approx(1810)),
    )
    assert history(journal, date(2026, 5, 2), date(2026, 5, 2)).total == Count(
        0, 1, pytest.approx(2 * HOUR)
    )


@pytest.mark.parametrize(
    ("day", "hours", "at_two"), [(date(2026, 3, 29), 23, 0), (date(2026, 10, 25), 25, 2)]
)
def test_days_are_local_across_a_change_of_the_clocks(day, hours, at_two, journal, zone):
    zone("Europe/Berlin")
    midnight = datetime(day.year, day.month, day.day).timestamp()
    late = (hours + 1) * HOUR - 60
    logs.record(journal, midnight - HOUR, 30 * HOUR, [(late, late + 1), (late + 120, late + 121)])
    seen = history(journal, day, day)
    assert seen.period_s == hours * HOUR == pytest.approx(seen.total.observed_s)
    assert seen.observed_s[0, 2] == pytest.approx(at_two * HOUR)
    assert seen.total.unreviewed == seen.unreviewed[0, 23] == 1


def test_two_cameras_on_one_person_count_once(journal):
    start = datetime(2026, 5, 1, 12).timestamp()
    logs.record(journal, start, HOUR, [(100, 102)], live=True)
    logs.record(journal, start + 60, HOUR, [(40.5, 42)], live=True)
    assert history(journal, date(2026, 5, 1), date(2026, 5, 1)).total == Count(
        0, 1, pytest.approx(HOUR + 60)
    )


def test_one_day_of_a_night_still_knows_what_came_before_midnight(journal):
    started = datetime(2026, 5, 1, 22).timestamp()
    recording = logs.record(journal, started, 8 * HOUR, [(7000, 7001)], [(100, 700)])
    logs.annotate(journal, recording, 0, Verdict.REAL)
    notes.add(journal, Note("Aiko", started + 2 * HOUR + 60, Care.SUCTION))
    seen = history(journal, date(2026, 5, 2), date(2026, 5, 2))
    assert (seen.total.confirmed, len(seen.durations_s)) == (0, 0)
    assert seen.around_care[0].before == Count(1, 0, pytest.approx(1800))


def test_neither_a_blank_name_nor_too_many_days_passes_for_a_choice(journal):
    logs.record(journal, 1e9, HOUR)
    with pytest.raises(EyesignError, match="nobody called"):
        everybody(journal, Selection(""))
    with pytest.raises(EyesignError, match="more than ten years"):
        history(journal, None, date(2026, 5, 1))


def test_a_first_day_after_all_that_is_recorded_is_one_unobserved_day(journal):
    logs.record(journal, 1e9, HOUR, [(1, 2)])
    seen = history(journal, date(2999, 1, 1), None)
    assert (seen.days, seen.total, seen.period_s) == ([date(2999, 1, 1)], Count(0, 0, 0), 24 * HOUR)
