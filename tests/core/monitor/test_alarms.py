import random

import pytest

from eyesign.core.monitor.alarms import EpisodeAlarm, GapAlarm, Tone
from eyesign.core.types import GapReason
from eyesign.core.video.addresses import public_name


def tones(alarm, squeezes, until):
    heard = []
    for now in range(until):
        if now in squeezes:
            alarm.ring(now, now, {("id", now): None})
        if tone := alarm.due(now):
            heard.append((now, tone))
    return heard


def test_an_unanswered_alarm_grows_more_insistent():
    chime, insistent = Tone.CHIME, Tone.INSISTENT
    assert tones(EpisodeAlarm(), {0}, 80) == [
        (0, chime),
        (30, chime),
        (60, insistent),
        (72, insistent),
    ]


def test_a_burst_is_one_alarm_that_grows_more_insistent():
    alarm = EpisodeAlarm()
    assert tones(alarm, {0, 2, 4, 6}, 15) == [(0, Tone.CHIME), (8, Tone.INSISTENT)]
    assert (alarm.since, len(alarm.episodes)) == (0, 4)


@pytest.mark.parametrize("seed", range(20))
def test_an_alarm_sounds_exactly_while_it_waits_for_an_answer(seed):
    chance, alarm = random.Random(seed), EpisodeAlarm()
    waiting, heard_at = False, None
    for now in range(2000):
        if chance.random() < 0.03:
            alarm.ring(now, now, {("id", now): None})
            waiting = True
        if chance.random() < 0.01:
            alarm.end(now)
            waiting, heard_at = False, None
        if alarm.due(now):
            assert waiting
            heard_at = now
        assert not waiting or now - heard_at <= 30


@pytest.mark.parametrize("seed", range(20))
def test_blindness_beyond_its_grace_is_never_silent_for_long(seed):
    chance, fault = random.Random(seed), GapAlarm()
    reason, since, heard_at = None, 0, -1000
    for now in range(3000):
        if chance.random() < 0.02:
            new = chance.choice(
                [None, GapReason.NO_FACE, GapReason.CAMERA_LOST, GapReason.FROZEN, GapReason.PAUSED]
            )
            reason, since = new, since if new is reason else now
        fault.see(reason, since, now, 60, 3)
        if fault.due(now):
            heard_at = now
            assert reason is not GapReason.PAUSED and (reason or now - since < 2)
        if (
            reason
            and reason is not GapReason.PAUSED
            and now - since >= (60 if reason is GapReason.NO_FACE else 3)
        ):
            assert now - heard_at <= 30


def test_a_glimpse_of_the_face_does_not_restart_the_grace_period():
    fault = GapAlarm()
    for now in range(62):
        fault.see(None if now % 10 == 5 else GapReason.NO_FACE, now, now, 60, 3)
        assert fault.raised == (now >= 60)


def test_a_lost_camera_sounds_even_if_a_hidden_face_was_acknowledged():
    fault = GapAlarm()
    fault.see(GapReason.NO_FACE, 0, 60, 60, 3)
    fault.acknowledge(60)
    assert fault.due(70) is None
    fault.see(GapReason.CAMERA_LOST, 70, 73, 60, 3)
    assert fault.due(73) is Tone.FAULT


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://admin:secret@cot:554/live",
        "RTSP://admin:se@cr/et#@cot:554",
        "rtsp://cot:554/user=admin&password=secret",
        "rtsp://cot:554/live?password=se@cret",
    ],
)
def test_a_streams_name_holds_no_password(url):
    assert public_name(url) == "rtsp://cot:554"


def test_squeezes_that_never_let_up_are_news_every_five_minutes():
    alarm = EpisodeAlarm()
    news = [now for now in range(0, 900, 15) if alarm.ring(now, now, {("id", now): None})]
    assert news == [0, 315, 630]
