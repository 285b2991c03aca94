import io
from fractions import Fraction

import av
import numpy as np
import pytest

from eyesign.core.errors import SourceError
from eyesign.core.types import GapReason
from eyesign.core.video.network import receiving
from eyesign.core.video.network.receiving import Received
from support import rtp
from support.servers import endless, serving
from support.streams import first_frames, numbers_from, segment_of
from support.videos import numbered, write_video

pytestmark = pytest.mark.usefixtures("patient", "slept")


def test_every_picture_from_a_damaged_one_to_the_next_keyframe_is_marked():
    noise = np.random.default_rng(0)
    with av.open(data := io.BytesIO(), "w", "mpegts") as out:
        options = {"tune": "zerolatency", "g": "6", "sc_threshold": "0", "threads": "1"}
        stream = out.add_stream("h264", 15, options, width=96, height=96)
        for n in range(12):
            image = noise.integers(256, size=(96, 96, 3), dtype=np.uint8)
            [packet] = stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24"))
            sent = av.Packet(bytes(packet)[: packet.size // 2 if n == 2 else None])
            sent.pts, sent.dts, sent.time_base = packet.pts, packet.dts, packet.time_base
            sent.stream = stream
            out.mux(sent)
    with serving(endless(data.getvalue())) as address:
        faults = [frame.fault for frame in first_frames(f"http://{address}/", 10)]
    assert faults == [None] * 2 + [GapReason.DAMAGED] * 4 + [None] * 4


@pytest.mark.parametrize("damaged", [6, 8])
def test_a_hole_in_an_h265_transport_stream_is_marked_up_to_the_next_keyframe(damaged):
    with av.open(data := io.BytesIO(), "w", "mpegts") as out:
        stream = out.add_mux_stream("hevc", 15, width=64, height=64)
        for n, picture in enumerate(rtp.encoded("hevc")):
            packet = av.Packet(picture)
            packet.pts, packet.dts, packet.time_base = n, n, Fraction(1, 15)
            packet.stream = stream
            out.mux(packet)
    whole, picture = data.getvalue(), rtp.encoded("hevc")[damaged]
    at = max(whole.find(picture[n : n + 16]) for n in (700, 720)) // 188 * 188
    with serving(endless(whole[:at] + whole[at + 188 :])) as address:
        faults = [frame.fault for frame in first_frames(f"http://{address}/", 14)]
    assert faults[: damaged - 1] + faults[12:] == [None] * (damaged + 1)
    assert set(faults[damaged:12]) == {GapReason.DAMAGED}


def test_damage_is_never_trusted_with_time_and_the_stream_is_given_up(slept, monkeypatch):
    def packets(container):
        """A second apart. The third is flagged, and no keyframe follows."""
        for n, packet in enumerate(container.demux()):
            slept.time += 1
            packet.is_corrupt = n == 2
            yield packet

    monkeypatch.setattr(receiving, "OPEN_S", 14.5)
    marked = []
    with av.open(io.BytesIO(segment_of(numbered(40)))) as container:
        decoder = receiving.Decoder(receiving.video_of(container))
        with pytest.raises(SourceError, match="stays damaged"):
            marked += (each.damaged for each in decoder.pictures(packets(container)))
    assert marked == [False] * 2 + [True] * 15


def test_a_keyframe_heals_a_loss_though_the_clock_has_started_again():
    first, second = (av.open(io.BytesIO(segment_of(numbered(n)))) for n in (60, 3))
    with first, second:
        packets = [each for one in (first, second) for each in one.demux() if each.size]
        packets[58].is_corrupt = True
        pictures = receiving.Decoder(receiving.video_of(first)).pictures(packets)
        assert [each.damaged for each in pictures] == [False] * 58 + [True] * 2 + [False] * 3


def test_go2rtcs_playlist_is_read_as_live_mp4_whose_backlog_is_not_played_out(tmp_path, slept):
    muxing, began = {"movflags": "frag_keyframe+empty_moov"}, slept.time
    video = write_video(tmp_path / "a.mp4", numbered(60), options={"g": "15"}, muxing=muxing)
    with serving(endless(video.read_bytes(), ["/api/stream.mp4?src=cot"])) as address:
        assert len(numbers_from(f"http://{address}/api/stream.m3u8?src=cot", 60)) == 60
    assert slept.time == began


@pytest.mark.parametrize("fragment", [1, 15, 30])
@pytest.mark.parametrize("speed", [0.99, 1, 1.01])
def test_live_fragments_play_evenly_and_never_fall_behind(fragment, speed, slept):
    def arriving():
        """At 15 frames a second, after 10 s that the server had kept."""
        for n in range(15 * 600):
            waited_s = max(0, began + (n // fragment + 1) * fragment / 15 - 10 - slept.time)
            slept.time += waited_s
            yield Received(None, n / 15 * speed, waited_s=waited_s)

    began = slept.time
    shown = np.array([slept.time - began for _ in receiving.unbunched(arriving(), slept)])[200:]
    ages_s = shown - (np.arange(200, 15 * 600) / 15 - 10)
    assert ages_s.max() < fragment / 15 + 0.05 and min(np.diff(shown)) > 0.05
    assert max(np.diff(shown)) < 0.3
