"""Webcams, known by an identity that survives replugging rather than by their number."""

import os
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import cast

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from eyesign.core.errors import SourceError
from eyesign.core.settings import Camera
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, Image, Picture

PREFIX = "camera:"
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_LINKS = Path("/dev/v4l")
# Uncompressed, most webcams give 720p at only 10 frames a second.
_FORMAT = {
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
}
# DirectShow and AVFoundation wait a second for each picture, and a camera's first may take several.
_MISSES = 5
_MAKE_WAY_S = 5.0
# The watchdog gives a camera 30 s to open. macOS's question stays on the screen for the next try.
_ANSWER_S = 20.0

_held: dict[int, threading.Event] = {}
_freed = threading.Condition()

# OpenCV cannot ask for macOS's permission from a capture thread, so `_ask_macos` does.
os.environ.setdefault("OPENCV_AVFOUNDATION_SKIP_AUTH", "1")


def cameras() -> dict[int, Camera]:
    """Return the webcams that are plugged in, by the system's number for each."""
    found = {info.index: info for info in enumerate_cameras(_BACKEND)}
    if _BACKEND == cv2.CAP_AVFOUNDATION:
        numbers = _macos_numbers()
        found = {numbers[info.path]: info for info in found.values() if info.path in numbers}
    names = [info.name for info in found.values()]
    return {
        number: Camera(
            PREFIX + _identity(info.path or info.name, twin=names.count(info.name) > 1),
            f"{info.name} ({number})" if names.count(info.name) > 1 else info.name,
        )
        for number, info in sorted(found.items())
    }


def _identity(device: str, twin: bool) -> str:
    """Return a lasting name: on Linux, which renumbers devices, a link by serial or socket."""
    # Cheap cameras of one model share a serial number, so twins are told apart by socket.
    for kind in ("by-path",) if twin else ("by-id", "by-path"):
        for link in sorted((_LINKS / kind).glob("*")):
            if str(link.resolve()) == device:
                return str(link)
    return device


def _number_of(address: str) -> int:
    identity = address.removeprefix(PREFIX)
    if identity.isdecimal():
        return int(identity)
    for number, camera in cameras().items():
        if camera.address == address:
            return number
    # A camera that was known by its socket is still there after its twin has gone.
    device = Path(identity).resolve().name
    if identity.startswith(str(_LINKS / "by-path")) and device.startswith("video"):
        return int(device.removeprefix("video"))
    raise SourceError("the camera is not plugged in")


def camera_frames(address: str, clock: Clock) -> Generator[Frame, None, None]:
    """Yield frames timed by `clock`, and raise `SourceError` when the camera fails."""
    if _BACKEND == cv2.CAP_AVFOUNDATION:
        _ask_macos()
    while True:
        number, in_doubt = _number_of(address), threading.Event()
        # The numbers may change while it opens, and no bed may be given another's pictures.
        in_doubt.set()
        with _opened(number, in_doubt) as capture:
            for bgr in _pictures(capture):
                if in_doubt.is_set():
                    in_doubt.clear()
                    if _number_of(address) != number:
                        break
                yield Frame(clock.now(), Picture(partial(_rgb, bgr)))


@contextmanager
def _opened(number: int, wanted: threading.Event) -> Iterator[cv2.VideoCapture]:
    with ExitStack() as held:
        if _BACKEND == cv2.CAP_DSHOW:
            held.enter_context(_holding(number, wanted))
            # Set one by one, the size would undo the format.
            capture = cv2.VideoCapture(number, _BACKEND, list(chain(*_FORMAT.items())))
        else:
            # These would refuse to open if one of them could not be set.
            capture = cv2.VideoCapture(number, _BACKEND)
            for setting in _FORMAT.items():
                capture.set(*setting)
        held.callback(capture.release)
        if not capture.isOpened():
            raise SourceError(
                "the camera cannot be opened: it is unplugged, another program is using it, "
                "or eyesign is not allowed to"
            )
        yield capture


def _pictures(capture: cv2.VideoCapture) -> Iterator[Image]:
    """Yield each new picture, in BGR."""
    misses = 0
    # When DirectShow has no new picture, `read` would pass off unfilled memory as one.
    while misses < _MISSES and ((grabbed := capture.grab()) or _BACKEND == cv2.CAP_AVFOUNDATION):
        ok, bgr = capture.retrieve() if grabbed else (False, None)
        misses = 0 if ok else misses + 1
        if ok:
            yield cast(Image, bgr)
    raise SourceError("the camera stopped sending pictures")


def _rgb(bgr: Image) -> Image:
    return cast(Image, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))


@contextmanager
def _holding(number: int, wanted: threading.Event) -> Iterator[None]:
    """Hold a DirectShow number for one capture. `wanted` is set when another waits for it.

    OpenCV files an open camera under the number that it had then, and plugging in another can give
    that number to the new one. Opening it would show the first camera's pictures, and closing it
    would stop them.
    """
    with _freed:
        if number in _held:
            _held[number].set()
        if not _freed.wait_for(lambda: number not in _held, _MAKE_WAY_S):
            raise SourceError("eyesign already has this camera open")
        _held[number] = wanted
    try:
        yield
    finally:
        with _freed:
            del _held[number]
            _freed.notify_all()


def _ask_macos() -> None:
    """Ask for the camera, from any thread. Outside an app bundle Qt is refused with no question."""
    import AVFoundation

    devices, video = AVFoundation.AVCaptureDevice, AVFoundation.AVMediaTypeVideo
    status = devices.authorizationStatusForMediaType_
    if status(video) == AVFoundation.AVAuthorizationStatusNotDetermined:
        answered = threading.Event()
        devices.requestAccessForMediaType_completionHandler_(video, lambda _: answered.set())
        answered.wait(_ANSWER_S)
    if status(video) != AVFoundation.AVAuthorizationStatusAuthorized:
        raise SourceError(
            "macOS has not allowed the camera: answer its question, "
            "or open System Settings, Privacy & Security, Camera"
        )


def _macos_numbers() -> dict[str, int]:
    """Return OpenCV's number for each unique id. It counts devices that the enumerator skips."""
    import AVFoundation

    kinds = (AVFoundation.AVMediaTypeVideo, AVFoundation.AVMediaTypeMuxed)
    of_kind = AVFoundation.AVCaptureDevice.devicesWithMediaType_
    ids = sorted(str(device.uniqueID()) for kind in kinds for device in of_kind(kind))
    return {id: number for number, id in enumerate(ids)}
