"""Google's Face Landmarker bundle, which is downloaded once and never shipped in the source."""

import hashlib
import os
from pathlib import Path

from eyesign.core.errors import EyesignError
from eyesign.core.system import atomic, paths

URL = (
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker/float16/1/"
    "face_landmarker.task"
)
SHA256 = "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff"
_SIZE = 3_758_596
_NAME = "face_landmarker.task"
_TIMEOUT_S = 20


def path() -> Path:
    """Where the bundle is, or belongs. A packaged app may carry its own copy."""
    packaged = Path(__file__).parents[1] / "weights" / _NAME
    if packaged.exists() and not os.environ.get("EYESIGN_MODELS"):
        return packaged
    return paths.models() / _NAME


def how_to_get() -> str:
    return f"Run `eyesign doctor --download`, or save {URL} as {path()}."


def read() -> bytes:
    try:
        content = path().read_bytes()
    except OSError as error:
        raise EyesignError(f"Google's face model cannot be read. {how_to_get()}") from error
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise EyesignError(f"Google's face model is damaged or is another version. {how_to_get()}")
    return content


def ensure() -> None:
    """Download the bundle unless a sound copy is there already."""
    try:
        read()
    except EyesignError:
        if os.environ.get("EYESIGN_MODELS"):
            raise EyesignError(
                f"EYESIGN_MODELS is set, so nothing is downloaded. Save {URL} as {path()}."
            ) from None
        download(URL, paths.models() / _NAME)


def download(url: str, target: Path) -> None:
    # Every start reads the bundle, and only the first needs the network's modules.
    from eyesign.core.system.fetching import fetch

    try:
        content = fetch(url, most=_SIZE + 1, timeout_s=_TIMEOUT_S)
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = getattr(error, "reason", error)
        raise EyesignError(
            f"Google's face model could not be downloaded ({cause}). Check the internet "
            f"connection and try again, or save {url} as {target}."
        ) from error
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise EyesignError(
            "Google's face model did not arrive whole (wrong checksum), so it was not kept. "
            "Try again, on another network if this one has a sign-in page."
        )
    atomic.write(target, content)
