"""From what a user typed or picked to a camera's streams, and the one that suits the face."""

from contextlib import closing, suppress
from dataclasses import replace

from eyesign.core.errors import SourceError
from eyesign.core.face.quality import Advice, advice_for
from eyesign.core.system.clock import Clock
from eyesign.core.types import TrackedFace
from eyesign.core.video import addresses, devices, sources
from eyesign.core.video.devices import Device, Stream

# Another stream must show the face this much larger than is needed, so that the choice is steady.
_MARGIN = 1.25
_FULL_HD = 1920 * 1080
_MIN_RATE_HZ = 10


def streams_at(typed: str, user: str, password: str, found: Device | None = None) -> list[Stream]:
    """A camera is asked, which takes seconds. A stream's own address is only checked."""
    address, user = devices.tidied(typed), user.strip()
    if device := found or devices.device_at(address):
        from eyesign.core.video import onvif

        try:
            return onvif.streams_of(device, user, password)
        except onvif.NoOnvifError:
            if "://" not in address or device.path != devices.SERVICE:
                raise
            # Some cameras give their video there. With no port it is more often their web page.
            if not (device.port or _gives_video(addresses.with_login(address, user, password))):
                raise
    return [Stream(addresses.with_login(sources.source_for(address).address, user, password))]


def _gives_video(url: str) -> bool:
    with suppress(SourceError), closing(sources.open_frames(url, Clock())) as frames:
        return bool(next(frames))
    return False


def first_choice(streams: list[Stream]) -> Stream:
    """Until a face is seen: large enough for a bed from across the room, and no larger."""
    ranked = _by_size(streams)
    return next((each for each in ranked if each.width * each.height >= _FULL_HD), ranked[-1])


def suiting(streams: list[Stream], shown: Stream, face: TrackedFace | None) -> Stream:
    """The smallest with no advice to move closer, since every pixel costs. `shown` has the face."""
    if not face:
        return first_choice(streams)

    def is_enough(stream: Stream) -> bool:
        # A small stream may be squeezed into another shape.
        scale = min(stream.width / shown.width, stream.height / shown.height)
        points = face.face.points * (1 if stream == shown else scale / _MARGIN)
        return Advice.CLOSER not in advice_for(
            replace(face, face=replace(face.face, points=points))
        )

    ranked = _by_size(streams)
    return next((each for each in ranked if each.width and is_enough(each)), ranked[-1])


def _by_size(streams: list[Stream]) -> list[Stream]:
    """One of unknown size counts as the largest: it is usually the main stream, in H.265."""
    quick = [each for each in streams if not 0 < each.rate_hz < _MIN_RATE_HZ]
    unknown = [each for each in quick or streams if not each.width]
    known = [each for each in quick or streams if each.width]
    return sorted(known, key=lambda each: each.width * each.height) + unknown[:1]
