import random
from contextlib import closing

import av
import numpy as np
import pytest

from eyesign.core.video.reader import VideoReader
from eyesign.core.video.sound import RATE, SoundReader
from support.running import eyesign
from support.videos import aged, beeping, number_in, numbered, write_video

COUNT = 150


def restamped(folder, stamp, suffix=".mkv", adjust=None, options=None):
    """Five seconds, whose packets get the times `stamp(number, time_s)`, as no encoder allows."""
    options = options or {"bf": "0"}
    plain = write_video(folder / "plain.mp4", numbered(COUNT), options=options, adjust=adjust)
    path = folder / f"restamped{suffix}"
    with av.open(str(plain)) as source, av.open(str(path), "w") as copy:
        streams = {each: copy.add_stream_from_template(each) for each in source.streams}
        for packet in (each for each in source.demux() if each.size):
            if packet.stream.type == "video":
                time_s = float(packet.pts * packet.time_base)
                packet.pts = round((stamp(round(time_s * 30), time_s) + 100) / packet.time_base)
            else:
                packet.pts += round(100 / packet.time_base)
            packet.dts += round(1 / packet.time_base)
            packet.stream = streams[packet.stream]
            copy.mux(packet)
    return aged(path)


def read(path):
    """Each frame's time in the order of their numbers, and the doubt."""
    with VideoReader(path) as reader:
        frames = [(number_in(frame.image), frame.time_s) for frame in reader.frames()]
    assert [number for number, _ in frames] == list(range(COUNT))
    with VideoReader(path) as reader:
        return [time_s for _, time_s in frames], reader.check_clock(lambda: None)[0]


@pytest.mark.parametrize("seed", range(6))
def test_frames_with_wild_times_invent_none(seed, tmp_path):
    chance = random.Random(seed)
    first, count = chance.randrange(10, 100), chance.choice([1, 1, 4, 20])
    off_s = [3600, -50, 2, 20_000, -3, 40][seed]
    path = restamped(tmp_path, lambda n, t: t + off_s * (first <= n < first + count))
    times, doubt = read(path)
    assert times == pytest.approx(np.arange(COUNT) / 30, abs=0.02)
    assert doubt == f"frames out of step, which were timed by their neighbours: {count}"


@pytest.mark.parametrize(
    ("off_s", "end_s", "words"),
    [
        (60, 65, "at 2.5 s it leaps 60.0 s with no picture"),
        (-60, 5, "at 2.5 s it goes back, and time may be missing there"),
        (400_000, 5, "at 2.5 s it leaps over a day, which was left out"),
    ],
)
def test_a_lasting_leap_is_named(off_s, end_s, words, tmp_path):
    times, doubt = read(restamped(tmp_path, lambda n, t: t + off_s * (n >= 75)))
    assert (times[-1], doubt) == (pytest.approx(end_s, abs=0.1), words)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
@pytest.mark.parametrize("hole_s", [0, 3])
def test_an_honest_clock_with_reordered_frames_is_left_alone(suffix, hole_s, tmp_path):
    wanted = [n / 30 + hole_s * (n > 73) for n in range(COUNT)]
    path = write_video(tmp_path / f"a{suffix}", numbered(COUNT), wanted, adjust=beeping(5 + hole_s))
    assert read(path) == (pytest.approx(wanted, abs=0.002), None)


@pytest.mark.parametrize(
    ("stamp", "length_s"),
    [
        (lambda n, t: 1.5 * t, 7.5),
        (lambda n, t: t + 3 * (n > 80), 8),
        (lambda n, t: t - 4 * (n < 3), 9),
    ],
)
def test_time_that_the_sound_does_not_have_is_named(stamp, length_s, tmp_path):
    doubt = read(restamped(tmp_path, stamp, adjust=beeping(5)))[1]
    assert doubt.startswith(f"the picture lasts {length_s:.1f} s and the sound 5.")


def test_seeking_finds_picture_and_sound_on_both_sides_of_a_restart(tmp_path):
    images, path = numbered(240), tmp_path / "joined.ts"
    halves = [
        write_video(tmp_path / "half.ts", part, options={"g": "30"}, adjust=sound).read_bytes()
        for part, sound in ((images[:120], beeping(4, silent=[1, 2])), (images[120:], beeping(4)))
    ]
    path.write_bytes(b"".join(halves))
    with VideoReader(path) as reader:
        assert reader.check_clock(lambda: None)[1]
    with VideoReader(path, retimed=True) as reader:
        for time_s in (6.5, 2.5, 7.9, 0):
            shown = [frame for frame in reader.frames(time_s) if frame.time_s <= time_s + 1e-3]
            assert number_in(shown[-1].image) == round(30 * time_s) and len(shown) <= 30
    with closing(SoundReader(path, retimed=True)) as sound:
        for time_s, beeps in ((6, True), (2, False), (0.4, True)):
            samples = np.concatenate([*sound.samples(time_s - 0.4, time_s + 0.6)])
            assert (len(samples), samples.max() > 5000) == (RATE, beeps)


def test_a_clock_that_stands_still_is_named(tmp_path):
    assert (
        read(restamped(tmp_path, lambda n, t: 0))[1]
        == "at 0.0 s it stands still while frames go on"
    )


def test_analyze_warns_of_a_picture_faster_than_its_sound_every_time(bundle, tmp_path):
    times = np.arange(144) / 30 / 1.6
    path = write_video(tmp_path / "fast.mp4", numbered(144), times, adjust=beeping(4.8))
    for _ in range(2):
        done = eyesign("analyze", path)
        assert done.returncode == 0 and "the picture's clock may be wrong" in done.stderr
        assert "the picture lasts 3.0 s and the sound 4." in done.stderr
