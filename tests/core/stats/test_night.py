import random
from dataclasses import replace
from datetime import date, datetime, time

import pytest

from eyesign.app.present import night_words
from eyesign.app.services.nights import to_offer, to_open
from eyesign.core.errors import EyesignError
from eyesign.core.journal import events, notes, people
from eyesign.core.records import Care, Note, Verdict, Who
from eyesign.core.requests import Selection
from eyesign.core.settings import DEMO
from eyesign.core.stats.night import everybody, summarise, to_report
from eyesign.core.system.intervals import DAY, Hours
from eyesign.core.system.times import TimeDoubt, TimeSource
from eyesign.core.types import GapReason
from support import logs

HOUR, MINUTE = 3600, 60
HOURS, NIGHT, AIKO = Hours(time(20), time(8)), date(2026, 5, 20), Who("Aiko")


def at(day, hour, minute=0):
    return datetime(2026, 5, day, hour, minute).timestamp()


def night_of(journal, who=AIKO, hours=HOURS, day=NIGHT, now=None):
    return summarise(journal, who, hours, day, now or at(28, 12))


def told(journal, **about):
    return night_words.sentences(night_of(journal, **about))


def answer(journal, recording, start_s, wait_s):
    moment = recording.started + start_s + wait_s
    logs.answer(journal, recording, start_s + wait_s, moment)


def test_a_night_in_three_lines(journal):
    for day in range(10, 20):
        logs.watch(journal, at(day, 21), 10 * HOUR, [HOUR * n for n in range(1, 2 + day % 2)])
    cluster = [5 * HOUR + n * 3 * MINUTE for n in range(8)]
    gaps = [(2 * HOUR, 2.5 * HOUR, GapReason.NO_FACE), (9000, 9005, GapReason.FROZEN)]
    watched = logs.watch(journal, at(20, 21), 11 * HOUR, [60, *cluster, 9 * HOUR, 10 * HOUR], gaps)
    events.hold_back(journal, watched.id, 9 * HOUR, None)
    for start_s, wait_s in ((60, 20), (cluster[0], 30), (cluster[1], 19 * MINUTE)):
        answer(journal, watched, start_s, wait_s)
    logs.annotate(journal, watched, 0, Verdict.FALSE)
    logs.annotate(journal, watched, 1, Verdict.REAL)
    notes.add(journal, Note("Aiko", at(21, 1, 48), Care.FEEDING))
    notes.add(journal, Note("Ben", at(21, 1, 55), Care.SUCTION))
    notes.save_pause(journal, at(20, 20, 55), at(20, 21, 10))
    assert told(journal) == [
        "Observed for 10 h 30 min of 12 h (87%). "
        "Not observed: nothing was watching (1 h); no face in view (30 min).",
        "10 episodes (1 confirmed; 9 not reviewed; 1 marked false and left out). "
        "That is more than usual: 1.0 an observed hour, against 0.1 on 10 earlier nights. "
        "One cluster: 8 from 02:00 to 02:21, 12 min after “Feeding”.",
        "3 alarms were answered, typically after 30 s and at most 19 min. "
        "The alarm for one episode was never answered. The alarm rule held back one episode. "
        "Sound was paused for 10 min.",
    ]


def test_a_night_that_was_hardly_observed_never_reads_as_calm(journal):
    people.named(journal, "Aiko")
    assert told(journal) == [
        "Nothing was observed, so eyesign cannot say how the night went. "
        "Not observed: nothing was watching (12 h)."
    ]
    for day in range(10, 20):
        logs.watch(journal, at(day, 20), 12 * HOUR, range(0, 12 * HOUR, 1800))
    logs.watch(journal, at(20, 20), 12 * HOUR, gaps=[(3 * HOUR, 12 * HOUR, GapReason.CAMERA_LOST)])
    assert told(journal) == [
        "Most of the night was not observed: only 3 h of 12 h (25%). "
        "Not observed: no picture from the camera (9 h).",
        "No episode in the time that was observed. "
        "Too little was observed to tell whether that is usual.",
    ]


def test_a_night_that_still_runs_counts_the_time_so_far_against_as_much_of_others(journal):
    for day in range(10, 20):
        logs.watch(journal, at(day, 20), 12 * HOUR, [HOUR, *range(9 * HOUR, 11 * HOUR, 100)])
    logs.watch(journal, at(20, 20), 4 * HOUR, [2 * HOUR])
    notes.add(journal, Note("Aiko", at(20, 21, 50), "Bath"))
    assert told(journal, now=at(21, 0)) == [
        "Observed for 4 h of the 4 h so far (100%).",
        "One episode, at 22:00 (1 not reviewed). That is within the usual ups and downs: 0.2 an "
        "observed hour, against 0.2 on 10 earlier nights. "
        "The episode came within 30 min after “Bath”.",
        "The alarm for one episode has not been answered.",
    ]
    assert told(journal, now=at(20, 19)) == ["This night has not begun."]


def test_a_video_has_no_alarms_and_its_doubtful_time_is_said(journal):
    doubt = TimeDoubt.FILE_DATE
    logs.watch(journal, at(20, 20), 12 * HOUR, [60, 9000], live=False, time_doubt=doubt)
    first, second = told(journal)
    assert first.endswith("time of one video is doubtful, so it may be from another time.")
    assert second.endswith("Too little to tell whether it is usual: that takes 5 earlier nights.")


@pytest.mark.parametrize(("doubt", "episodes"), [(None, 1), (TimeDoubt.ZONE, 2)])
def test_a_video_of_what_was_watched_counts_once_if_its_time_is_sure(doubt, episodes, journal):
    logs.watch(journal, at(20, 22), HOUR, [100])
    filmed = {"live": False, "time_source": TimeSource.NAME, "time_doubt": doubt}
    logs.watch(journal, at(20, 22), HOUR, [101], **filmed)
    assert night_of(journal).count.episodes == episodes


def test_two_cameras_make_one_episode_and_one_alarm(journal):
    first, second = (logs.watch(journal, at(20, 22) + n, HOUR, [100], name=str(n)) for n in (0, 1))
    logs.watch(journal, first.started, HOUR, [100], person="Ben")
    answer(journal, second, 100, 15)
    night = night_of(journal)
    assert (night.count.episodes, night.waits_s, night.unanswered) == (1, [15], 0)


@pytest.mark.parametrize("seed", range(8))
def test_each_moment_is_observed_or_has_one_reason_and_history_agrees(seed, journal, zone):
    zone("Europe/Berlin")
    chance, day, whole = random.Random(seed), date(2026, 10, 25), Hours(time(0), time(0))
    for _ in range(5):
        edges = sorted(chance.uniform(0, 8 * HOUR) for _ in range(40))
        reasons = chance.choices(list(GapReason), k=10)
        gaps = zip(edges[::4], edges[1::4], reasons, strict=True)
        started = whole.on(day).start + chance.uniform(-6, 24) * HOUR
        logs.watch(journal, started, 8 * HOUR, edges[2::4], gaps)
    night = night_of(journal, hours=whole, day=day, now=2e9)
    assert night.count.observed_s + sum(s for _, s in night.unobserved_s) == pytest.approx(
        25 * HOUR
    )
    assert all(night.observed.seconds(gap.start, gap.end) < 1e-3 for gap in night.gaps)
    total = logs.history(journal, Selection("Aiko", None, day, day)).total
    assert night.count == replace(total, observed_s=pytest.approx(total.observed_s))
    night = night_of(journal, hours=Hours(time(21, 10), time(9, 40)), day=day - DAY, now=2e9)
    hours = Selection("Aiko", since=night.shift.start, until=night.shift.end)
    total = logs.history(journal, hours).total
    assert night.count == replace(total, observed_s=pytest.approx(total.observed_s))


def test_medicine_outside_the_hours_is_handed_over_with_the_nearest_night(journal):
    for day, hour in ((20, 13), (20, 19), (21, 3), (21, 9), (21, 15)):
        for care in (Care.MEDICINE, Care.FEEDING):
            notes.add(journal, Note("Aiko", at(day, hour), care))
    nights = [night_of(journal, day=NIGHT + n * DAY) for n in (-1, 0, 1)]
    given = [row[-1] for row in night_words.overview(nights)[1:]]
    assert given == ["13:00", "19:00, 03:00, 09:00", "15:00"]
    assert [(len(n.notes), len(n.notes_within)) for n in nights] == [(1, 0), (4, 2), (1, 0)]


def test_a_child_who_was_only_given_medicine_outside_the_hours_is_handed_over(journal):
    notes.add(journal, Note("Aiko", at(20, 19), Care.MEDICINE))
    notes.add(journal, Note("Ben", at(20, 19), Care.FEEDING))
    listed = [everybody(journal, HOURS, NIGHT + n * DAY) for n in (-1, 0, 1)]
    assert listed == [[], [AIKO], []]


def test_beds_without_a_name_are_kept_apart(journal):
    logs.watch(journal, at(20, 22), HOUR, [100], person=None, name="Room 3")
    logs.watch(journal, at(20, 22), HOUR, [100, 200], person=None, name="Cot")
    logs.watch(journal, at(20, 22), HOUR, person=None, live=False, name="night.mp4")
    logs.watch(journal, at(20, 19), HOUR, person="Before")
    notes.add(journal, Note(None, at(20, 22), Care.TURNING, bed="Cot"))
    notes.add(journal, Note("Zoe", at(21, 7), Care.TURNING, bed="Room 3"))
    found = everybody(journal, HOURS, NIGHT)
    assert found == [Who("Zoe"), Who(), Who(bed="Cot"), Who(bed="Room 3")]
    nights = [night_of(journal, who) for who in found]
    assert [(n.count.episodes, len(n.notes)) for n in nights] == [(0, 1), (0, 0), (2, 1), (1, 0)]
    notes.save_handover(journal, replace(nights[2].handover, text="Restless"))
    assert [night_of(journal, who).handover.text for who in found] == ["", "", "Restless", ""]


def test_a_handover_note_is_found_once_under_any_hours(journal):
    people.named(journal, "Aiko")
    for text in ("Draft", "Slept badly"):
        notes.save_handover(journal, replace(night_of(journal).handover, text=text))
    assert night_of(journal, hours=Hours(time(22), time(6))).handover.text == "Slept badly"
    for start, end in ((0, 6), (8, 20), (8, 8), (13, 15), (3, 9)):
        hours = Hours(time(start), time(end))
        nights = [night_of(journal, hours=hours, day=NIGHT + n * DAY) for n in range(-1, 3)]
        assert "".join(map(night_words.handover, nights)) == "Slept badly"
    by_day = night_of(journal, hours=Hours(time(8), time(20)), day=NIGHT + DAY).handover
    notes.save_handover(journal, replace(by_day, text="A good day"))
    with pytest.raises(EyesignError, match="at most 10,000"):
        notes.save_handover(journal, replace(night_of(journal).handover, text="x" * 10_001))
    people.rename(journal, "Aiko", "Ai")
    assert night_of(journal, Who("Ai")).handover.text == "Slept badly"


def test_a_watched_night_is_offered_once_it_is_over(journal):
    def offered(day, hour, already=""):
        shift = to_offer(HOURS, at(day, hour), already)
        return shift and shift.day

    logs.watch(journal, at(20, 22), HOUR, live=False)
    logs.watch(journal, at(20, 22), HOUR, name=DEMO[0], person=DEMO[1])
    assert not offered(21, 8)
    logs.watch(journal, at(20, 22), HOUR)
    assert [offered(21, hour) for hour in (7, 8, 21)] == [None, NIGHT, NIGHT]
    assert not offered(21, 9, "2026-05-20")
    assert not offered(22, 9)


def test_a_phone_is_not_sent_to_a_night_that_it_may_not_see(journal):
    logs.watch(journal, at(10, 22), HOUR)
    assert [to_open(HOURS, at(21, 9), at(first, 20)).day.day for first in (10, 13)] == [10, 20]


def test_the_page_and_the_handover_fall_back_on_the_same_night_however_old(journal):
    def days(now):
        return to_open(HOURS, now).day.day, to_report(journal, Selection(), HOURS, now).day.day

    logs.watch(journal, at(3, 22), HOUR)
    logs.watch(journal, at(5, 12), HOUR)
    assert days(at(21, 9)) == days(at(21, 9) + 90 * 24 * HOUR) == (3, 3)
    logs.watch(journal, at(21, 20), HOUR)
    assert days(at(21, 21)) == (21, 21)
    logs.watch(journal, at(20, 22), HOUR)
    assert days(at(21, 21)) == (20, 20)
