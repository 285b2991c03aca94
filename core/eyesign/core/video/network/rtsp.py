"""Opens an RTSP camera over TCP or, if that gives no video, over UDP."""

import time
from contextlib import closing

import av

from eyesign.core.errors import SourceError
from eyesign.core.system.clock import Clock
from eyesign.core.video import addresses
from eyesign.core.video.decoding import BOUNDED_PROBE
from eyesign.core.video.network import receiving
from eyesign.core.video.network.line import endpoint
from eyesign.core.video.network.receiving import OPEN_S, READ_S, Pictures
from eyesign.core.video.network.relay import Relay

_OPTIONS = {
    **BOUNDED_PROBE,
    "allowed_media_types": "video",
    "analyzeduration": "500000",
    # A camera's description may not make eyesign read this computer's files.
    "protocol_whitelist": "rtsp,rtp,srtp,tcp,crypto",
    # This is the way to the relay, whichever way the video comes to that.
    "rtsp_transport": "tcp",
}
_REFUSALS = (av.HTTPUnauthorizedError, av.HTTPForbiddenError, av.HTTPNotFoundError)

# The transport of each address, so that a lost camera is found again at the first try.
_worked: dict[str, str] = {}


def pictures(url: str, clock: Clock, redirects: int = 3) -> Pictures:
    """Yield a camera's pictures, by the first transport that gives any."""
    transports = ["udp", "tcp"] if _worked.get(url) == "udp" else ["tcp", "udp"]
    # UDP loses packets, so a camera that has served TCP is not left on it by a stumble as it boots.
    if _worked.get(url) == "tcp" or url.startswith("rtsps:"):
        transports = ["tcp"]
    for transport in transports:
        relay = Relay(url, udp=transport == "udp")
        with closing(_read(relay.url, clock)) as opened:
            try:
                first = next(opened)
            except (av.FFmpegError, SourceError, TimeoutError) as error:
                if redirects and relay.moved_to.startswith(("rtsp://", "rtsps://")):
                    yield from pictures(_moved(url, relay.moved_to), clock, redirects - 1)
                # It is worth a second long wait only if the video was silent, and not the camera.
                worth_it = relay.answered and not (relay.failure or isinstance(error, _REFUSALS))
                if worth_it and transport != transports[-1]:
                    continue
                raise relay.failure or error from None
            _worked[url] = transport
            yield first
            yield from opened


def _moved(url: str, place: str) -> str:
    """Return a redirect's address, with the login if it leads to the same host, as securely."""
    (scheme, host, _), new = endpoint(addresses.bare(url)), endpoint(addresses.bare(place))
    if new[1] != host or new[0] not in (scheme, "rtsps"):
        return place
    user, password = (part.decode(errors="surrogateescape") for part in addresses.login_of(url))
    return addresses.with_login(place, user, password)


def _read(address: str, clock: Clock) -> Pictures:
    began, timeout = time.monotonic(), (OPEN_S, READ_S)
    try:
        container = av.open(address, options=_OPTIONS, timeout=timeout, metadata_errors="ignore")
    except av.InvalidDataError:
        # FFmpeg takes a reply that never came for a wrong one.
        if time.monotonic() - began >= OPEN_S:
            raise TimeoutError from None
        raise
    with container:
        yield from receiving.played(container, clock, finite=bool(container.duration))
    raise receiving.ended()
