from fractions import Fraction
from functools import partial

import av
import cv2
import numpy as np
import pytest

from eyesign.core.analysis.playback import Playback
from eyesign.core.detection.pipeline import step_due
from eyesign.core.errors import SourceError
from eyesign.core.records import Recording
from eyesign.core.types import GapReason
from eyesign.core.video.discovery import videos_in
from eyesign.core.video.reader import CutShortError, VideoReader
from support.running import closures, events_in
from support.videos import number_in, numbered, write_video


def events_of(path):
    with VideoReader(path) as reader:
        return events_in(reader.frames())


@pytest.fixture(scope="module")
def plain(squeeze_video):
    [episode] = closures(events_of(squeeze_video))
    assert episode == pytest.approx((0.65, 2.33), abs=0.25)
    return episode


def at_times(times):
    def make(path, images):
        write_video(path, [images[round(t * 30)] for t in times], list(times))

    return make


def rotated(degrees):
    def make(path, images):
        stored = [np.rot90(image, -degrees // 90) for image in images]
        write_video(path, stored, adjust=lambda _, stream: stream.set_display_rotation(degrees))

    return make


def anamorphic(path, images):
    def adjust(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    write_video(path, [cv2.resize(i, (250, i.shape[0])) for i in images], adjust=adjust)


def interlaced(path, images):
    woven = [image.copy() for image in images]
    for frame, later in zip(woven, images[1:], strict=False):
        frame[1::2] = later[1::2]
    write_video(path, woven, options={"flags": "+ildct+ilme"})


def hdr(path, images):
    options = {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"}
    tags = {"color_trc": "arib-std-b67", "color_primaries": "bt2020"}
    write_video(path, images, codec="hevc", pixels="yuv420p10le", options=options | tags)


def titled(path, images):
    write_video(path, images, adjust=lambda c, _: c.metadata.update(title="夜 é"))


def encoded(codec, pixels="yuv420p", **options):
    return lambda path, images: write_video(path, images, None, codec, pixels, options)


VARIANTS = {
    "turned90.mp4": rotated(90),
    "turned180.mov": rotated(180),
    "turned270.mp4": rotated(270),
    "10fps.mp4": at_times(np.arange(0, 3, 1 / 10)),
    "60fps.mp4": at_times(np.arange(0, 3, 1 / 60)),
    "variable.mkv": at_times(np.r_[0 : 1 : 1 / 20, 1 : 2 : 1 / 10, 2 : 3 : 1 / 30]),
    "late.mkv": lambda path, images: write_video(
        path, images, [7 + n / 30 for n in range(len(images))]
    ),
    "late.MTS": lambda path, images: write_video(
        path, images, [90 + n / 30 for n in range(len(images))]
    ),
    "hlg10bit.mov": hdr,
    "interlaced.mts": interlaced,
    "anamorphic.mp4": anamorphic,
    "odd.mkv": lambda path, images: write_video(
        path, [i[:617, :499] for i in images], pixels="yuv444p"
    ),
    "vp8.webm": encoded("vp8", deadline="realtime", b="2M", **{"cpu-used": "8"}),
    "mjpeg.avi": encoded("mjpeg", "yuvj420p", qmax="4"),
    "reordered.avi": encoded("h264", bf="3"),
    "テスト é: 1%d.mp4": titled,
}


@pytest.mark.parametrize("name", VARIANTS)
def test_another_way_of_saving_gives_the_same_episode(name, squeeze, plain, tmp_path):
    VARIANTS[name](tmp_path / name, squeeze)
    events = events_of(tmp_path / name)
    assert len(events) == 1
    assert closures(events)[0] == pytest.approx(plain, abs=0.14)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_rotation_tag_is_applied_once(degrees, tmp_path):
    upright = np.zeros((64, 96, 3), np.uint8)
    upright[:16, :16] = 255
    rotated(degrees)(tmp_path / "turned.mp4", [upright] * 3)
    with VideoReader(tmp_path / "turned.mp4") as reader:
        image = next(reader.frames()).image
    assert image.shape == upright.shape and image.flags.c_contiguous
    assert image[:12, :12].min() > 200


def coloured(space, levels):
    def adjust(_, stream):
        stream.codec_context.colorspace, stream.codec_context.color_range = space, levels

    return lambda path, images: write_video(path, images, adjust=adjust)


SAVED = VARIANTS | {"bt709.mp4": coloured(1, 1), "full.mp4": coloured(1, 2)}


@pytest.mark.parametrize("name", [n for n in SAVED if not n.startswith(("10", "60", "var", "la"))])
def test_a_reduced_picture_is_the_whole_one_made_small(name, tmp_path):
    patches = np.uint8([[(200, 30, 40), (20, 180, 60)], [(30, 40, 210), (240, 240, 240)]])
    SAVED[name](tmp_path / name, [patches.repeat(310, axis=0).repeat(250, axis=1)] * 3)
    with VideoReader(tmp_path / name) as reader:
        frame = next(reader.frames())
    small = frame.picture.reduced(100, 120)
    assert small.shape == (120, 100, 4)
    assert (
        np.abs(small[30::60, 25::50, 2::-1] - frame.image[150::310, 125::250].astype(int)).max()
        <= 3
    )


def test_pixels_are_made_square(tmp_path):
    anamorphic(tmp_path / "wide.mp4", [np.zeros((100, 500, 3), np.uint8)] * 3)
    with VideoReader(tmp_path / "wide.mp4") as reader:
        assert next(reader.frames()).image.shape == (100, 500, 3)


def only_sound(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=8000)
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.rate = 8000
        container.mux(stream.encode(frame) + stream.encode())


def first_half(path, **options):
    content = write_video(path, numbered(300), **options).read_bytes()
    path.write_bytes(content[: len(content) * 2 // 3])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "no such file"),
        ("empty.mp4", lambda path: path.touch(), "empty"),
        ("words.mp4", lambda path: path.write_text("hello\n" * 500), "not a video"),
        ("words.txt", lambda path: path.write_text("hello\n" * 500), "not a video"),
        ("photo.png", lambda path: cv2.imwrite(str(path), numbered(1)[0]), "a photo"),
        ("photo.jpg", lambda path: cv2.imwrite(str(path), numbered(1)[0]), "a photo"),
        ("sound.mp4", only_sound, "only sound"),
        ("half.mp4", first_half, "incomplete"),
        (
            "indexed.mp4",
            lambda path: first_half(path, muxing={"movflags": "faststart"}),
            "incomplete",
        ),
        ("half.mkv", first_half, "incomplete"),
        ("half.avi", lambda path: first_half(path, codec="mjpeg", pixels="yuvj420p"), "incomplete"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(name, make, cause, tmp_path):
    make(tmp_path / name)
    with pytest.raises(SourceError, match=cause), VideoReader(tmp_path / name) as reader:
        list(reader.frames())


def test_a_cut_file_gives_what_it_has_first(tmp_path):
    first_half(tmp_path / "half.mkv")
    numbers = []
    with pytest.raises(CutShortError) as caught, VideoReader(tmp_path / "half.mkv") as reader:
        numbers.extend(number_in(frame.image) for frame in reader.frames())
    assert numbers[:100] == list(range(100))
    assert caught.value.promised_s == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
@pytest.mark.parametrize("where", [0.4, 0.8])
def test_a_damaged_stretch_is_unobserved_and_the_rest_is_read(suffix, where, calm, tmp_path):
    path = write_video(tmp_path / f"damaged{suffix}", calm * 3, options={"g": "15"})
    content = bytearray(path.read_bytes())
    start, size = int(len(content) * where), len(content) // 20
    content[start : start + size] = bytes(size)
    path.write_bytes(content)
    events = events_of(path)
    assert events and {event.reason for event in events} == {GapReason.DAMAGED}
    assert events[0].start_s == pytest.approx(4.5 * where, abs=0.6)
    assert events[-1].end_s < 4.5 * where + 1.2


def test_joined_recordings_keep_counting_up(tmp_path):
    part = write_video(tmp_path / "part.ts", numbered(60)).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part + part)
    with VideoReader(tmp_path / "joined.ts") as reader:
        times = [frame.time_s for frame in reader.frames()]
    assert times == pytest.approx(np.arange(120) / 30, abs=0.01)


def test_a_folder_gives_its_videos_in_any_letter_case(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("a.MP4", "sub/b.mts", "._a.MP4", "labels.csv"):
        (tmp_path / name).touch()
    assert videos_in(tmp_path) == [tmp_path / "a.MP4", tmp_path / "sub/b.mts"]
    assert videos_in(tmp_path, most=0) == [tmp_path / "a.MP4"]


@pytest.mark.parametrize("hidden", [".AppleDouble", ".Trashes/501", "$RECYCLE.BIN", "@eaDir/a.mp4"])
def test_a_hidden_folder_is_searched_only_if_it_is_named(hidden, tmp_path):
    (tmp_path / hidden).mkdir(parents=True)
    for folder in (tmp_path, tmp_path / hidden):
        (folder / "a.mp4").touch()
    assert videos_in(tmp_path) == [tmp_path / "a.mp4"]
    assert videos_in(tmp_path / hidden) == [tmp_path / hidden / "a.mp4"]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".avi"])
def test_playback_lands_on_the_exact_frame(suffix, tmp_path):
    path = write_video(
        tmp_path / f"numbered{suffix}", numbered(400), options={"bf": "3", "g": "50"}
    )
    with VideoReader(path) as reader:
        times = [frame.time_s for frame in reader.frames()]
    playback = Playback(Recording("id", path.name, None, 0, False, str(path), "", ""))
    for number in [399, 0, 50, 49, *np.random.default_rng(0).integers(400, size=25)]:
        assert number_in(playback.frame_at(times[number] + 0.01).image) == number
        assert number_in(playback.step(times[number], -1).image) == max(number - 1, 0)
        assert number_in(playback.step(times[number], 2).image) == min(number + 2, 399)
    playback.close()


@pytest.mark.parametrize("rates", [[30], [60], [24], [10, 30, 60]])
def test_skipping_frames_leaves_no_step_without_one(rates, tmp_path):
    times = np.cumsum(1 / np.random.default_rng(0).choice(rates, 200)).tolist()
    coding = {"bf": "3", "b_strategy": "0", "sc_threshold": "0"}
    path = write_video(tmp_path / "video.mp4", numbered(200), times, options=coding)
    step_of = partial(step_due, rate_hz=15)

    def read(slot_of):
        with VideoReader(path) as reader:
            frames = list(reader.frames(None, slot_of))
        return {number_in(frame.image): frame.time_s for frame in frames}

    plain, sparing = read(None), read(step_of)
    assert sparing.items() < plain.items() and len(plain) == 200
    assert set(map(step_of, sparing.values())) == set(map(step_of, plain.values()))


@pytest.mark.parametrize("offset_s", [0, 1 / 30])
def test_one_frame_is_decoded_for_each_step_wherever_its_edges_fall(offset_s, tmp_path):
    coding = {"bf": "3", "b_strategy": "0", "sc_threshold": "0"}
    path = write_video(tmp_path / "video.mp4", numbered(201), options=coding)
    with VideoReader(path) as reader:
        frames = list(reader.frames(None, lambda time_s: step_due(time_s + offset_s, 15)))
    assert 101 <= len(frames) <= 105


@pytest.mark.posix
def test_linked_folders_are_followed_once(tmp_path):
    for name in ("in", "card"):
        (tmp_path / name).mkdir()
    (tmp_path / "card/MOV001.MOD").touch()
    (tmp_path / "in/link").symlink_to(tmp_path / "card")
    (tmp_path / "card/back").symlink_to(tmp_path / "in")
    assert videos_in(tmp_path / "in") == [tmp_path / "in/link/MOV001.MOD"]


@pytest.mark.parametrize("rest", ["zeros", "another stream"])
def test_a_transport_stream_whose_video_stops_is_incomplete(rest, calm, tmp_path):
    first = write_video(tmp_path / "a.ts", calm).read_bytes()
    other = write_video(tmp_path / "b.ts", calm, muxing={"mpegts_start_pid": "512"}).read_bytes()
    (tmp_path / "joined.ts").write_bytes(first + (bytes(len(first)) if rest == "zeros" else other))
    with VideoReader(tmp_path / "joined.ts") as reader, pytest.raises(CutShortError) as caught:
        list(reader.frames())
    assert caught.value.promised_s == pytest.approx(3, abs=0.3)


def test_a_wmv_that_starts_late_is_whole(calm, tmp_path):
    times = [100 + n / 30 for n in range(len(calm))]
    with VideoReader(write_video(tmp_path / "late.wmv", calm, times, "wmv2")) as reader:
        assert len(list(reader.frames())) == len(calm)


def test_a_time_lapse_is_unobserved_for_its_frame_rate(calm, tmp_path):
    events = events_of(write_video(tmp_path / "lapse.mp4", calm[:6], list(range(6))))
    assert (events[-1].reason, events[-1].end_s) == (GapReason.FEW_FRAMES, pytest.approx(5))


def test_playback_goes_on_into_the_recorders_next_file(tmp_path):
    def recording(name, images):
        path = write_video(tmp_path / name, images)
        return Recording(name, name, None, 0, False, str(path), "", "", covered_s=1)

    playback = Playback(recording("a.mp4", numbered(30)), recording("b.mp4", numbered(60)[30:]))
    assert [number_in(playback.frame_at(n / 30).image) for n in (29, 45, 3)] == [29, 45, 3]
    assert [number_in(playback.step(n / 30, by).image) for n, by in ((28, 3), (31, -3))] == [31, 28]
    playback.close()
