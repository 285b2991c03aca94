import numpy as np
import pytest

from eyesign.app.services import finding
from eyesign.core.errors import SourceError
from eyesign.core.types import Face, TrackedFace
from eyesign.core.video.devices import Stream
from support.servers import reply, serving

UHD, FULL, HD, SMALL = (Stream(str(h), h * 16 // 9, h, 15) for h in (2160, 1080, 720, 360))


def face(span):
    points = np.zeros((68, 2), np.float32)
    points[45, 0], points[30, 0] = span, span / 2
    return TrackedFace(Face(points), np.zeros((64, 112, 3), np.uint8))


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
