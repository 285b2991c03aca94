from contextlib import closing
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import islice
from types import SimpleNamespace

import av
import numpy as np
import pytest

from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, GapReason
from eyesign.core.video import decoding
from eyesign.core.video.network import hls
from eyesign.core.video.reader import VideoReader
from eyesign.core.video.streams import stream_frames
from support.servers import endless, reply, serving

GOP, COUNT = 12, 36
CAMERA = "bframes=0:wpp=0:ctu=16"
HARMS = {
    "cut short": lambda data, at: data[:at],
    "mostly lost": lambda data, at: data[:at] + data[-40:],
    "zeros": lambda data, at: data[:at] + bytes(512) + data[at + 512 :],
    "ones": lambda data, at: data[:at] + b"\xff" * 512 + data[at + 512 :],
}


@cache
def encoded(own=CAMERA, pixels="yuv420p", padded=False, count=COUNT):
    """Packets of noise, with a keyframe in every `GOP`."""
    encoder = av.CodecContext.create("libx265", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 200, 136, pixels
    encoder.time_base = Fraction(1, 15)
    fixed = f"keyint={GOP}:min-keyint={GOP}:scenecut=0:open-gop=0:repeat-headers=1:qp=30"
    quiet = "log-level=none:info=0:pools=1:frame-threads=1"
    encoder.options = {"preset": "ultrafast", "x265-params": f"{fixed}:{quiet}:{own}"}
    noise, packets = np.random.default_rng(0), []
    still = noise.integers(192, size=(3, 136, 200), dtype=np.uint8)
    for n in range(count):
        planes = still + noise.integers(64, size=still.shape, dtype=np.uint8)
        if padded:
            planes[:, -48:] = planes[:, :, -48:] = 0
        frame = av.VideoFrame.from_ndarray(planes, "yuv444p").reformat(format=pixels)
        frame.pts = n
        packets += encoder.encode(frame)
    return packets + encoder.encode(None)


def saved(path, packets, damaged=None, harm=None, **muxing):
    """Damage the picture at this place before it is stored, as a recorder's weak link does."""
    with av.open(str(path), "w", container_options=muxing) as out:
        stream = out.add_mux_stream("hevc", 15, width=200, height=136)
        for n, whole in enumerate(packets):
            data = harm(bytes(whole), whole.size // 3) if n == damaged else bytes(whole)
            packet = av.Packet(data) if data else None
            if packet:
                packet.pts, packet.dts, packet.time_base = whole.pts, whole.dts, Fraction(1, 15)
                packet.stream, packet.is_keyframe = stream, whole.is_keyframe
                out.mux(packet)
    return path


def trusted(frames):
    first_s = frames[0].time_s
    assert {frame.fault for frame in frames} <= {None, GapReason.DAMAGED}
    return [round((frame.time_s - first_s) * 15) for frame in frames if not frame.fault]


def read(path):
    """Let each picture go at once, so that the decoder uses its buffer again."""
    with VideoReader(path) as reader:
        return [Frame(each.time_s, decoding.BLANK, each.fault) for each in reader.frames()]


def faults_from(url, count):
    with closing(stream_frames(url, Clock())) as frames:
        return [frame.fault for frame in islice(frames, count)]


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize(("damaged", "suffix"), [(12, ".mkv"), (12, ".ts"), (20, ".mp4")])
def test_a_file_is_marked_from_its_damage_to_the_next_keyframe(damaged, harm, suffix, tmp_path):
    frames = read(saved(tmp_path / f"a{suffix}", encoded(), damaged, HARMS[harm]))
    assert trusted(frames) == [*range(damaged), *range((damaged // GOP + 1) * GOP, COUNT)]


@pytest.mark.parametrize("damaged", [33, 45, 57])
def test_damage_is_noticed_among_temporal_layers(damaged, tmp_path):
    packets = encoded("bframes=3:b-adapt=0:temporal-layers=3", count=6 * GOP)
    frames = read(saved(tmp_path / "a.mp4", packets, damaged, HARMS["zeros"]))
    assert packets[damaged].pts not in trusted(frames)


@pytest.mark.parametrize("own", [CAMERA, "bframes=3:ref=4:wpp=1:slices=2"])
@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
def test_whole_video_is_trusted_and_decoded_as_ffmpeg_alone_would(own, pixels, tmp_path):
    path = saved(tmp_path / "a.mp4", encoded(own, pixels, padded=True))
    with VideoReader(path) as reader, av.open(str(path)) as plain:
        held = []
        for n, (ours, theirs) in enumerate(zip(reader.frames(), plain.decode(), strict=True)):
            held += [(ours, theirs)] * (n % 5 == 0)
            # A copy, so that the held picture is first read at the end.
            image = copy(ours.picture).image
            assert not ours.fault and np.array_equal(image, theirs.to_ndarray(format="rgb24"))
    # A picture that is still held is never marked.
    assert all(np.array_equal(a.image, b.to_ndarray(format="rgb24")) for a, b in held)


@pytest.mark.parametrize(("suffix", "threads"), [(".mp4", 1), (".mkv", 3), (".ts", 2)])
@pytest.mark.parametrize("layers", [0, 3])
def test_only_pictures_that_nothing_needs_are_skipped(
    layers, suffix, threads, tmp_path, monkeypatch
):
    def frames(slot_of):
        with VideoReader(path) as reader:
            return {(f.time_s, f.fault, f.grey.tobytes()) for f in reader.frames(None, slot_of)}

    def slot_of(time_s):
        return round(time_s * 15) // 2

    monkeypatch.setattr(decoding, "_PIXELS_A_THREAD", 1)
    monkeypatch.setattr(decoding.os, "cpu_count", lambda: threads)
    path = saved(tmp_path / f"a{suffix}", encoded(f"bframes=3:b-adapt=0:temporal-layers={layers}"))
    every, sparing = frames(None), frames(slot_of)
    assert sparing == every if layers else sparing < every
    assert {slot_of(time_s) for time_s, _, _ in sparing} == set(range(COUNT // 2))


@pytest.mark.usefixtures("patient")
def test_hls_is_marked_where_a_segment_begins_with_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(hls, "time", SimpleNamespace(sleep=lambda _: None))
    muxing = {"hls_playlist_type": "vod", "hls_time": "0.5"}
    saved(tmp_path / "a.m3u8", encoded(), 12, HARMS["cut short"], **muxing)
    with serving(lambda get: reply(get, body=(tmp_path / get.path[1:]).read_bytes())) as address:
        faults = faults_from(f"http://{address}/a.m3u8", 26)
    assert faults == [None] * 12 + [GapReason.DAMAGED] * 12 + [None] * 2


@pytest.mark.usefixtures("patient", "slept")
def test_live_mp4_is_marked_from_its_damage_to_the_next_keyframe(tmp_path):
    muxing = {"movflags": "frag_keyframe+delay_moov"}
    path = saved(tmp_path / "a.mp4", encoded(), 12, HARMS["cut short"], **muxing)
    with serving(endless(path.read_bytes())) as address:
        faults = faults_from(f"http://{address}/", 26)
    assert faults == [None] * 12 + [GapReason.DAMAGED] * 12 + [None] * 2
