"""The stand-ins behave as OpenCV 4.14's cap_dshow.cpp and cap_avfoundation_mac.mm are written."""

import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from eyesign.core.errors import SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.video import cameras

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class Computer:
    """A camera is a shade of grey, and its number is its place in `plugged`."""

    def __init__(self, patch, backend, plugged):
        self.plugged, self.open, self.stalls, self.asleep_s = plugged, {}, 0, 0
        patch.setattr(cameras, "_BACKEND", backend)
        patch.setattr(cameras, "enumerate_cameras", lambda _: self.listed(self.plugged))
        patch.setattr(cv2, "VideoCapture", self.capture)

    def listed(self, shades):
        return [SimpleNamespace(index=n, name=f"{s}", path=f"id{s}") for n, s in enumerate(shades)]

    def capture(self, number, backend, settings=()):
        assert backend == cv2.CAP_DSHOW or not settings
        asked = dict(zip(settings[::2], settings[1::2], strict=True))
        self.open.setdefault(number, SimpleNamespace(shade=self.plugged[number], format=asked))

        def grab():
            self.asleep_s -= 1
            return self.asleep_s < 0 and number in self.open

        def retrieve():
            self.stalls -= 1
            shade = self.open[number].shade if self.stalls < 0 else 255
            return self.stalls < 0, np.full((2, 2, 3), shade, np.uint8)

        def set(key, value):
            asked[key] = value
            if backend == cv2.CAP_DSHOW and key != cv2.CAP_PROP_FOURCC:
                asked.pop(cv2.CAP_PROP_FOURCC, None)

        return SimpleNamespace(
            isOpened=lambda: True,
            set=set,
            grab=grab,
            retrieve=retrieve,
            read=lambda: (True, retrieve()[1]),
            release=lambda: self.open.pop(number, None),
        )


def shades_from(shade):
    for frame in cameras.camera_frames(f"camera:id{shade}", Clock()):
        yield frame.image[0, 0, 0]


@pytest.mark.parametrize("backend", [cv2.CAP_DSHOW, cv2.CAP_V4L2])
def test_a_webcam_gives_compressed_720p(backend, monkeypatch):
    computer, cot = Computer(monkeypatch, backend, [10]), shades_from(10)
    assert next(cot) == 10 and sorted(computer.open[0].format.values()) == [720, 1280, MJPG]
    cot.close()
    assert computer.open == {}


def test_a_slow_start_is_waited_for_and_a_stall_gives_no_picture(monkeypatch):
    computer, cot = Computer(monkeypatch, cv2.CAP_DSHOW, [10]), shades_from(10)
    computer.stalls = 3
    assert next(cot) == 10
    computer.stalls = 100
    with pytest.raises(SourceError, match="stopped sending"):
        next(cot)


def test_a_new_camera_that_takes_a_running_ones_number_gets_its_own_pictures(monkeypatch):
    monkeypatch.setattr(cameras, "_MAKE_WAY_S", 90)
    computer = Computer(monkeypatch, cv2.CAP_DSHOW, [10])
    cot, new = shades_from(10), shades_from(20)
    assert next(cot) == 10
    computer.plugged.insert(0, 20)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(next, new)
        while not first.done():
            assert next(cot) == 10
    assert first.result() == 20
    new.close()
    assert next(cot) == 10
    cot.close()


def test_opening_a_running_camera_again_leaves_it_running(monkeypatch):
    monkeypatch.setattr(cameras, "_MAKE_WAY_S", 0)
    computer, cot = Computer(monkeypatch, cv2.CAP_DSHOW, [10]), shades_from(10)
    next(cot)
    device = computer.open[0]
    with pytest.raises(SourceError, match="already has this camera open"):
        next(shades_from(10))
    assert next(cot) == 10 and computer.open[0] is device
    cot.close()


@pytest.fixture
def mac(monkeypatch):
    """The enumerator lists only camera 30. When asked, the user gives `answer`, if any."""
    made = Computer(monkeypatch, cv2.CAP_AVFOUNDATION, [10, 20, 30])
    made.status, made.answer, made.questions = 0, 3, 0

    def request(_, answered):
        made.questions += 1
        if made.answer:
            made.status = made.answer
            answered(made.answer == 3)

    def devices(kind):
        ids = {"vide": ["id30", "id10"], "muxx": ["id20"]}[kind]
        return [SimpleNamespace(uniqueID=id.__str__) for id in ids]

    framework = SimpleNamespace(
        AVMediaTypeVideo="vide",
        AVMediaTypeMuxed="muxx",
        AVAuthorizationStatusNotDetermined=0,
        AVAuthorizationStatusAuthorized=3,
        AVCaptureDevice=SimpleNamespace(
            authorizationStatusForMediaType_=lambda _: made.status,
            requestAccessForMediaType_completionHandler_=request,
            devicesWithMediaType_=devices,
        ),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", framework)
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: made.listed([30]))
    monkeypatch.setattr(cameras, "_ANSWER_S", 0)
    return made


def test_macos_is_asked_once_and_its_cameras_are_counted_as_opencv_does(mac):
    assert list(cameras.cameras()) == [2]
    assert next(shades_from(30)) == next(shades_from(30)) == 30 and mac.questions == 1


def test_a_camera_that_takes_seconds_to_wake_is_waited_for_on_macos(mac):
    mac.asleep_s = 3
    assert next(shades_from(30)) == 30
    mac.asleep_s = 60
    with pytest.raises(SourceError, match="stopped sending"):
        next(shades_from(30))


@pytest.mark.parametrize("answer", [None, 2])
def test_a_camera_that_macos_has_not_allowed_is_named_as_such(answer, mac):
    mac.answer = answer
    with pytest.raises(SourceError, match="Privacy & Security"):
        next(shades_from(30))
