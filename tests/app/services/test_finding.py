from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest

from eyesign.app.services import finding
from eyesign.core.errors import SourceError
from eyesign.core.types import Face, TrackedFace
from eyesign.core.video import devices
from eyesign.core.video.devices import Stream
from eyesign.core.video.network import line
from support.servers import mjpeg_camera, reply, serving
from support.videos import numbered

pytestmark = pytest.mark.usefixtures("patient")
UHD, FULL, HD, SMALL = (Stream(str(h), h * 16 // 9, h, 15) for h in (2160, 1080, 720, 360))


def face(span):
    points = np.zeros((68, 2), np.float32)
    points[45, 0], points[30, 0] = span, span / 2
    return TrackedFace(Face(points), np.zeros((64, 112), np.uint8))


@pytest.mark.parametrize(
    ("shown", "span", "best"),
    [
        (FULL, 240, SMALL),
        (FULL, 110, HD),
        (FULL, 90, FULL),
        (HD, 60, HD),
        (HD, 50, FULL),
        (FULL, 20, UHD),
        (SMALL, None, FULL),
    ],
)
def test_the_smallest_stream_that_shows_the_eyes_well_is_chosen(shown, span, best):
    assert finding.suiting([HD, UHD, SMALL, FULL], shown, span and face(span)) == best


def test_a_slow_stream_is_passed_over_and_one_of_unknown_size_is_taken_for_the_main_one():
    slow, unknown = Stream("slow", 640, 360, 5), Stream("main")
    assert finding.suiting([FULL, slow], FULL, face(400)) == FULL
    assert finding.first_choice([slow]) == slow
    assert finding.first_choice([unknown, SMALL]) == unknown


def test_a_typed_stream_takes_its_login_from_the_boxes():
    (stream,) = finding.streams_at("ｒｔｓｐ：／／１２７．０．０．１／a%20b", " me ", " p%20@ ")
    assert stream.url == "rtsp://me:%20p%2520%40%20@127.0.0.1/a%20b"
    with pytest.raises(SourceError, match="starts with rtsp://"):
        finding.streams_at("ftp://127.0.0.1/a", "", "")


def test_a_web_address_with_a_port_and_no_onvif_is_taken_for_a_stream():
    with serving(lambda request: reply(request, 405)) as address:
        assert finding.streams_at(f"http://{address}", "", "") == [Stream(f"http://{address}")]


@pytest.mark.parametrize("video", [True, False])
def test_a_web_address_with_no_port_is_a_stream_only_if_it_gives_video(video, monkeypatch):
    with mjpeg_camera(numbered(8)) if video else serving(partial(reply, body=b"<p>")) as address:
        port = int(address.partition(":")[2])
        monkeypatch.setattr(devices, "USUAL_PORTS", (port,))
        monkeypatch.setitem(line._PORTS, "http", port)
        with nullcontext() if video else pytest.raises(SourceError, match="ONVIF off"):
            assert finding.streams_at("http://127.0.0.1/", "", "") == [Stream("http://127.0.0.1/")]
