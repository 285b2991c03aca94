"""Webcams, known by an identity that survives replugging rather than by their number."""

import os
import sys
from collections.abc import Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from eyesign.core.errors import SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame, Image

PREFIX = "camera:"
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_LINKS = Path("/dev/v4l")

# OpenCV cannot ask for macOS's permission from a capture thread, so the window asks instead.
os.environ.setdefault("OPENCV_AVFOUNDATION_SKIP_AUTH", "1")


@dataclass(frozen=True)
class Camera:
    address: str
    name: str
    number: int


def cameras() -> list[Camera]:
    found = sorted(enumerate_cameras(_BACKEND), key=lambda info: info.index)
    names = [info.name for info in found]
    return [
        Camera(
            PREFIX + _identity(info.path or info.name, twin=names.count(info.name) > 1),
            f"{info.name} ({info.index})" if names.count(info.name) > 1 else info.name,
            info.index,
        )
        for info in found
    ]


def _identity(device: str, twin: bool) -> str:
    """Linux renumbers devices, but links to each by its serial number and by its socket."""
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
    for camera in cameras():
        if camera.address == address:
            return camera.number
    # A camera that was known by its socket is still there after its twin has gone.
    device = Path(identity).resolve().name
    if identity.startswith(str(_LINKS / "by-path")) and device.startswith("video"):
        return int(device.removeprefix("video"))
    raise SourceError("the camera is not plugged in")


def camera_frames(address: str, clock: Clock) -> Generator[Frame, None, None]:
    """Frames timed by `clock`, until the camera fails."""
    capture = cv2.VideoCapture(_number_of(address), _BACKEND)
    try:
        if not capture.isOpened():
            raise SourceError(
                "the camera cannot be opened: it is unplugged, another program is using it, "
                "or eyesign is not allowed to"
            )
        # Uncompressed, most webcams give 720p at only 10 frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        while True:
            ok, bgr = capture.read()
            if not ok:
                raise SourceError("the camera stopped sending pictures")
            yield Frame(clock.now(), partial(_rgb, cast(Image, bgr)))
    finally:
        capture.release()


def _rgb(bgr: Image) -> Image:
    return cast(Image, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
