import itertools
from contextlib import closing
from functools import partial

import pytest

from eyesign.core.errors import SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.video.addresses import with_login
from eyesign.core.video.network import hls
from eyesign.core.video.network.receiving import LATE_S, LateError
from eyesign.core.video.streams import stream_frames
from support.bedside import HandClock
from support.servers import free_port, reply, serving
from support.streams import AWKWARD, Lock, first_frames, hls_camera, numbers_from, rtsp_camera
from support.videos import number_in, numbered, write_video

pytestmark = pytest.mark.usefixtures("patient")


def test_live_segments_play_unbroken_and_their_delay_is_not_overstated():
    with hls_camera(numbered(1020), guard=Lock(AWKWARD, "MD5").guarding) as camera:
        frames = first_frames(with_login(camera.url, "nurse", AWKWARD), 14)
    numbers = [number_in(frame.image) for frame in frames]
    # The first 18 were filmed before it looked.
    assert numbers[0] >= 18 and numbers == list(range(numbers[0], numbers[0] + 14))
    for frame, number in zip(frames, numbers, strict=True):
        assert 1.3 < frame.delay_s < frame.time_s - (camera.filmed + number / 15) + 0.05


def test_a_real_servers_low_latency_hls_is_read(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    settings = {"hls": True, "hlsAddress": address, "hlsSegmentDuration": "400ms"}
    settings |= {"hlsSegmentCount": 300}
    with rtsp_camera(tmp_path, free_port(), numbered(1000), AWKWARD, 6, **settings):
        numbers = numbers_from(with_login(f"http://{address}/cot/index.m3u8", "nurse", AWKWARD), 8)
    assert numbers == [(numbers[0] + 2 * n) % 1000 for n in range(8)]


@pytest.mark.parametrize(("ending", "cause"), [("", "stopped"), ("#EXT-X-ENDLIST", "ended")])
def test_what_a_stopped_camera_left_behind_is_never_played(ending, cause, monkeypatch):
    monkeypatch.setattr(hls, "READ_S", 0)
    with hls_camera(numbered(6), each=2) as camera, pytest.raises(SourceError, match=cause):
        camera.most, camera.ending = 3, ending
        first_frames(camera.url, 1)


def test_a_session_that_runs_out_is_not_called_a_wrong_password():
    def expiring(answer):
        return lambda request: reply(request, 403) if expired else answer(request)

    expired = False
    with hls_camera(numbered(60), guard=expiring) as camera:
        frames = stream_frames(camera.url, Clock())
        expired = bool(next(frames))
        with pytest.raises(SourceError, match="ended"):
            list(frames)
        with pytest.raises(SourceError, match="refused"):
            first_frames(camera.url)


@pytest.mark.parametrize(("kind", "keyframes"), [("fmp4", "3"), ("fmp4", "7"), ("mpegts", "7")])
def test_a_recording_in_ranges_plays_whole_wherever_its_keyframes_lie(kind, keyframes, tmp_path):
    muxing = {"hls_playlist_type": "vod", "hls_segment_type": kind, "hls_time": "0.1"}
    muxing |= {"hls_flags": "single_file+split_by_time"}
    write_video(tmp_path / "a.m3u8", numbered(9), options={"g": keyframes}, muxing=muxing)

    def answer(request):
        data = (tmp_path / request.path[1:]).read_bytes()
        if not (span := request.headers["Range"]):
            return reply(request, body=data)
        start, end = map(int, span.removeprefix("bytes=").split("-"))
        return reply(request, 206, data[start : end + 1])

    with (
        serving(answer) as address,
        closing(stream_frames(f"http://{address}/a.m3u8", Clock())) as frames,
    ):
        played = [(number_in(f.image), f.delay_s) for f in itertools.islice(frames, 9)]
    assert played == [(n, 0) for n in range(9)]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('#EXT-X-KEY:METHOD=AES-128,URI="key"', "encrypted"),
        ("#EXTINF:60,\na.ts", "over 20 s behind"),
        ("#EXTINF:nan,\na.ts", "does not give video"),
        ("#EXT-X-BYTERANGE:10\na.ts", "does not give video"),
        ("#EXTINF:1,\n#EXT-X-BYTERANGE:ten\na.ts", "does not give video"),
        ("#EXT-X-MEDIA-SEQUENCE:first", "does not give video"),
        ("#EXT-X-TARGETDURATION:2.0\n#EXT-X-PROGRAM-DATE-TIME:now\n#EXT-X-ENDLIST", "ended"),
        ("#EXT-X-KEY:METHOD=NONE\n#EXT-X-ENDLIST\n#EXTINF:1,", "ended"),
        ("#" * (4 << 20), "does not give video"),
        ("#EXT-X-PLAYLIST-TYPE:VOD\n#EXTINF:1,\nfile:///a.ts", "does not give video"),
        ("#EXT-X-PLAYLIST-TYPE:VOD\n#EXTINF:1,\nitself", "does not give video"),
        ("#EXT-X-STREAM-INF:BANDWIDTH=1\nitself", "does not give video"),
    ],
    ids=lambda text: text[:60],
)
def test_a_playlist_that_cannot_be_watched_is_named(lines, cause):
    with (
        serving(partial(reply, body=f"#EXTM3U\n{lines}".encode())) as address,
        pytest.raises(SourceError, match=cause),
    ):
        first_frames(f"http://{address}/")


def delays(count, every_s, fetch_s=0.1):
    """Of 2 s segments that appear at this interval, and the time lost between them."""
    clock = HandClock()
    player, began, fetched, until = hls._Pacer(clock), clock.time, 0, None
    for n in range(count):
        listed = began + n * every_s + n % 3 * 0.1
        fetched = max(fetched, listed) + fetch_s
        clock.time = max(fetched, until or 0)
        start, pace, delay_s = player.plan(hls._Fetched(b"", 2.0, False, listed, 3.0), 2.0)
        yield delay_s, start - (until or start)
        until = start + 2 * pace


@pytest.mark.parametrize("every_s", [1.99, 2, 2 * 30 / 29.97])
def test_the_delay_holds_through_a_night_on_a_fast_or_slow_clock(every_s):
    assert all(abs(d - 3) < 0.3 and not lost_s for d, lost_s in delays(6 * 3600, every_s))


@pytest.mark.parametrize(("every_s", "fetch_s"), [(2.2, 0.1), (2, 2.2), (2.01, 0.1)])
def test_a_starved_camera_or_network_is_late_before_the_delay_has_grown_far(
    every_s, fetch_s, monkeypatch
):
    monkeypatch.setattr(hls, "LATE_S", LATE_S)
    with pytest.raises(LateError):
        for delay_s, _ in delays(1000, every_s, fetch_s):
            assert delay_s < 4.01
