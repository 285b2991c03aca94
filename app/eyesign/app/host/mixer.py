"""Reads the system's mute and volume for its default output, which Qt cannot."""

import ctypes
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Volume:
    percent: int
    """0 while it is muted."""
    is_bluetooth: bool


def read() -> Volume | None:
    """Return the level, or None where the system does not say. A hung sound server holds it up."""
    try:
        return {"win32": _windows, "darwin": _macos}.get(sys.platform, _pulse)()
    except Exception:
        # Each library has errors of its own, and an output such as HDMI may have no volume.
        return None


def _pulse() -> Volume:
    """Ask PulseAudio, or PipeWire, which speaks its protocol."""
    server = _pulse_server()
    try:
        sink = server.get_sink_by_name(server.server_info().default_sink_name)
    except Exception:
        _pulse_server.cache_clear()
        server.close()
        raise
    return Volume(0 if sink.mute else round(100 * max(sink.volume.values)), "bluez" in sink.name)


@cache
def _pulse_server() -> Any:
    """Return the one connection. It is kept, so that even the quickest restart fails a reading."""
    import pulsectl

    with ExitStack() as failed:
        server = failed.enter_context(pulsectl.Pulse("eyesign", connect=False))
        server.connect(autospawn=False)
        failed.pop_all()
    return server


def _windows() -> Volume:
    import comtypes
    from pycaw.pycaw import AudioUtilities

    comtypes.CoInitialize()
    device = AudioUtilities.GetSpeakers()
    volume = device.EndpointVolume
    percent = 0 if volume.GetMute() else round(100 * volume.GetMasterVolumeLevelScalar())
    return Volume(percent, any(str(each).startswith("BTH") for each in device.properties.values()))


def _macos() -> Volume:
    core_audio = ctypes.CDLL("/System/Library/Frameworks/CoreAudio.framework/CoreAudio")

    def get(owner: int, selector: bytes, scope: bytes) -> ctypes.c_uint32:
        address = (ctypes.c_uint32 * 3)(int.from_bytes(selector), int.from_bytes(scope), 0)
        size, value = ctypes.c_uint32(4), ctypes.c_uint32()
        pointers = ctypes.byref(size), ctypes.byref(value)
        if core_audio.AudioObjectGetPropertyData(owner, address, 0, None, *pointers):
            raise OSError(selector)
        return value

    device = get(1, b"dOut", b"glob").value
    volume = ctypes.c_float.from_buffer(get(device, b"vmvc", b"outp")).value
    percent = 0 if get(device, b"mute", b"outp").value else round(100 * volume)
    return Volume(percent, get(device, b"tran", b"glob").value.to_bytes(4) in (b"blue", b"blea"))
