"""One way to name and open anything that can be watched: a camera, a stream or a file."""

import hashlib
import os
import re
import time
from collections.abc import Generator
from pathlib import Path

from eyesign.core.errors import SourceError
from eyesign.core.settings import Camera
from eyesign.core.system.clock import Clock
from eyesign.core.types import Frame
from eyesign.core.video import addresses, cameras, streams
from eyesign.core.video.reader import VideoReader

_ADDRESS_HINT = "A stream's address starts with rtsp://, rtsps://, http:// or https://"


def source_for(text: str) -> Camera:
    """Read what a user typed: a webcam's number, a stream's URL or a file's path."""
    if text.isdecimal():
        absent = Camera(f"{cameras.PREFIX}{int(text)}", f"Camera {int(text)}")
        return cameras.cameras().get(int(text), absent)
    if "://" in text:
        if text.strip().partition("://")[0].lower() not in addresses.SCHEMES:
            raise SourceError(_ADDRESS_HINT)
        return Camera(text.strip(), addresses.public_name(text))
    if re.search(":.*@", text) and not Path(text).exists():
        # It may be a mistyped address, whose password must not be logged as a file's name.
        raise SourceError(_ADDRESS_HINT)
    return Camera(str(Path(text).absolute()), Path(text).name)


def is_file(address: str) -> bool:
    return not address.startswith(cameras.PREFIX) and "://" not in address


def is_stream(address: str) -> bool:
    return not address.startswith(cameras.PREFIX) and "://" in address


def place_of(address: str) -> str:
    """Return the journal's name for an address. It holds no password, and outlasts a new one."""
    return _digest(addresses.without_passwords(address) if "://" in address else address)


def former_place_of(address: str) -> str:
    """Return the place under which eyesign 0.1 stored it, with any password in path or query."""
    return _digest(addresses.without_login(address) if "://" in address else address)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def open_frames(address: str, clock: Clock) -> Generator[Frame, None, None]:
    """Yield frames in real time. A file's times count from 0, and the others' are `clock`'s."""
    if address.startswith(cameras.PREFIX):
        return cameras.camera_frames(address, clock)
    if is_file(address):
        return _played(Path(address), clock)
    return streams.stream_frames(address, clock)


def _played(path: Path, clock: Clock) -> Generator[Frame, None, None]:
    with VideoReader(path) as reader:
        began = clock.now()
        for frame in reader.frames():
            early_s = began + frame.time_s - clock.now()
            if abs(early_s) > 0.5:
                # Neither race to catch up after a wait, nor sit through a hole in the file.
                began -= early_s
            elif early_s > 0:
                time.sleep(early_s)
            yield frame
