import itertools
import random
import statistics
from bisect import bisect
from concurrent.futures import Future
from functools import partial
from types import SimpleNamespace

import av
import pytest

from eyesign.core.errors import SourceError
from eyesign.core.video import streams
from eyesign.core.video.decoding import DecodedPicture
from eyesign.core.video.network.receiving import LateError, Received
from eyesign.core.video.network.timing import Timing


def test_stream_times_follow_the_clock_through_resets_and_jumps():
    chance, timing, stamp_s, placed = random.Random(0), Timing(None), 500.0, []
    for n in range(3000):
        stamp_s = chance.uniform(0, 1e5) if chance.random() < 0.01 else stamp_s + 1 / 30
        now = n / 30 + chance.uniform(0, 0.02)
        placed.append(timing.place(stamp_s, now))
        assert 0 <= now - placed[-1] + 1e-6 < 0.03
    assert placed == sorted(placed)


@pytest.mark.parametrize(("pace", "late"), [(29.97 / 30, False), (1.01, False), (0.98, True)])
def test_a_slow_clock_is_not_a_late_stream(pace, late):
    timing = Timing(None)
    for now in range(8 * 3600):
        timing.place(now * pace, now)
    assert (timing.late_since is not None) == late


def lateness(seed, fps, stamped_fps, link=10, cpu=10, held_s=0, growth=0, since_s=0, spread=1000):
    """For each frame of a minute: whether it is called late, its true age and its given one.

    From `since_s` on, the camera sends `fps`, the link and the computer can take those multiples of
    its stream, and each frame is held up on its way, by `growth` more each second. Until then all
    is well. A second connection takes 2 s to open, and then gets pictures as they are filmed.
    """

    def look_again():
        opened.append((now + 2, Future()))
        return opened[-1][1]

    chance, timing = random.Random(seed), Timing(look_again)
    keys, well = [1, 2, 4][seed] * fps, (stamped_fps, 10, 10, 0)
    count, opened = round(since_s * stamped_fps + (60 - since_s) * fps), []
    times = [
        min(n / stamped_fps, since_s) + max(0, n - since_s * stamped_fps) / fps
        for n in range(count)
    ]
    sent = now = 0
    for n, filmed in enumerate(times):
        delay_s = held_s + growth * (filmed - since_s)
        rate, room, speed, delay_s = well if filmed < since_s else (fps, link, cpu, delay_s)
        size = (15 if n % keys == 0 else 1) * chance.randint(3000 - spread, 3000 + spread)
        sent = max(filmed, sent) + size / (room * rate * 3000 * (1 + 14 / keys))
        # The computer stalls now and then, and catches up.
        now += 0.4 * (n % 100 == 30)
        waited_s = max(0, sent + delay_s + chance.uniform(0, 0.01) - now)
        now += waited_s + 1 / rate / speed
        for began, look in opened:
            if not look.done() and now > began + 8 / fps + 0.1:
                first = bisect(times, began)
                look.set_result({k: times[k] + 0.05 for k in range(count)[first : first + 8]})
        placed = timing.place(n / stamped_fps, now, size, waited_s)
        timing.check(partial(int, n), now)
        yield timing.late_since is not None, now - filmed, now - placed


@pytest.mark.parametrize(
    ("fps", "stamped"), [(15, 15), (15, 16), (15, 18), (15, 20), (20, 30), (10, 30)]
)
@pytest.mark.parametrize("when", [{}, {"since_s": 20}, {"since_s": 20, "spread": 0, "link": 3}])
def test_a_camera_that_slows_down_but_stamps_its_nominal_rate_is_on_time(fps, stamped, when):
    for seed in range(3):
        late, _, placed_ago_s = zip(*lateness(seed, fps, stamped, **when), strict=True)
        assert not any(late) and statistics.median(placed_ago_s) < (0.2 if "link" in when else 0.1)


@pytest.mark.parametrize(
    ("stamped", "trouble", "within_s"),
    [
        (15, {"link": 0.95}, 1.5),
        (15, {"link": 0.75}, 1.5),
        (20, {"link": 0.75}, 1.5),
        (15, {"cpu": 0.75}, 1.5),
        (15, {"held_s": 2.5, "since_s": 3}, 1.5),
        (20, {"held_s": 2.5, "since_s": 30}, 1.5),
        (15, {"cpu": 0.75, "since_s": 30}, 1.5),
        (15, {"link": 0.75, "since_s": 30}, 1.5),
        (15, {"link": 0.4, "since_s": 30}, 1.5),
        # These arrive just as a slow camera's frames do.
        (15, {"growth": 0.25, "since_s": 30}, 1.5),
        (15, {"growth": 0.05, "since_s": 10}, 1.5),
        (15, {"growth": 0.25}, 1.5),
        # With small frames all alike, only the next keyframe tells.
        (15, {"link": 0.5, "since_s": 28.1, "spread": 0}, 3),
    ],
)
def test_a_stream_that_really_falls_behind_is_late(stamped, trouble, within_s):
    for seed in range(3):
        frames = list(lateness(seed, 15, stamped, **trouble))
        first = next(n for n, (late, _, _) in enumerate(frames) if late)
        assert max(behind_s for _, behind_s, _ in frames[:first]) - frames[0][1] < within_s


def slow_camera(timing):
    """Yields the time of each of its 15 frames a second, which are stamped as 20."""
    for n in itertools.count():
        timing.place(n / 20, n / 15, 3000 if n % 15 else 45000, 0.05)
        timing.check(partial(int, n), n / 15)
        yield n / 15


def test_a_camera_that_has_proved_slow_is_asked_less_and_less_often():
    def look_again():
        asked.append(now)
        (look := Future()).set_result({round(now * 15) + 5: now + 5 / 15})
        return look

    timing, asked = Timing(look_again), []
    for now in slow_camera(timing):
        assert timing.late_since is None
        if now > 200:
            break
    assert asked == pytest.approx([2, 6, 13, 26, 53, 105, 166], abs=3)


def test_a_stream_that_refuses_a_second_look_is_opened_again_before_it_can_be_far_behind():
    (refused := Future()).set_result({})
    answers, times = [refused], []
    with pytest.raises(LateError):
        times += itertools.islice(slow_camera(Timing(answers.pop)), 15 * 200)
    assert times[-1] / 4 == pytest.approx(30, abs=1)


@pytest.mark.parametrize(("breaks", "looks"), [("y-yyy", [1, 0, 1, 0, 0]), ("ynyn", [1] * 4)])
def test_a_camera_that_drops_its_viewer_for_a_second_one_is_left_alone(breaks, looks, monkeypatch):
    """Each connection breaks at its second look (y), after a refused one (n), or at once (-)."""
    picture, opened = DecodedPicture(av.VideoFrame(16, 16, "yuv420p")), []
    clock = SimpleNamespace()

    def look_again(*_):
        opened[-1] += 1
        look = Future()
        if kind == "n":
            look.set_result({})
        return look

    def pictures(*_):
        for n in range(150):
            if kind == "-" or (opened[-1] and kind == "y"):
                raise ConnectionResetError
            clock.now = partial(float, n / 15)
            yield Received(picture, n / 20, 0, 3000 if n % 15 else 45000, 0.05)

    monkeypatch.setattr(streams, "_look_again", look_again)
    monkeypatch.setattr(streams.rtsp, "pictures", pictures)
    for kind in breaks:  # noqa: B007
        opened.append(0)
        frames = []
        with pytest.raises(SourceError):
            frames += streams.stream_frames(f"rtsp://127.0.0.1/{breaks}", clock)
        assert not any(frame.fault for frame in frames)
    assert opened == looks and len(frames) == 150
