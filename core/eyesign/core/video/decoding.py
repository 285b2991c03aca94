"""Turns what FFmpeg decodes into pictures that are upright and have square pixels."""

import os
import threading
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from eyesign.core.config import MAX_PIXELS
from eyesign.core.errors import SourceError
from eyesign.core.types import Grey, Image, Picture, Pixels, greyed

_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
# The first plane of these is 8-bit brightness. Black is 16 and white 235, unless the range is full.
_PLANAR = {f"yuv{full}{parts}p" for full in ("", "j") for parts in (420, 422, 444)}
_VIDEO_LEVELS = (16, 235)
_PIXELS_A_THREAD, _MOST_THREADS = 1_500_000, 4
# Each of eight cameras has a few threads and sizes.
_SCALERS = 48

BOUNDED_PROBE = {"max_pixels": str(MAX_PIXELS * 11 // 10)}
"""Keeps FFmpeg from decoding a picture past the limit, and its padding, just to open a video."""

BLANK = Picture(lambda: np.zeros((90, 160, 3), np.uint8))
"""Stands in for a picture that could not be decoded."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SourceError(f"the picture is {width}×{height}, and the limit is 8K (8192×4320)")


def share_decoding(stream: av.VideoStream) -> None:
    """Decode on several threads what one could not keep up with. Each delays it by a frame."""
    codec = stream.codec_context
    # On several threads, FFmpeg notices less of the damage in H.264.
    load = 0 if codec.name == "h264" else stream.width * stream.height
    codec.thread_type = "AUTO"
    codec.thread_count = min(1 + load // _PIXELS_A_THREAD, os.cpu_count() or 1, _MOST_THREADS)


class DecodedPicture(Picture):
    """A picture that is read in place, from the decoder's own planes."""

    def __init__(self, decoded: av.VideoFrame, aspect: Fraction | None = None) -> None:
        self._decoded, self._aspect = decoded, aspect or 1
        self.key = decoded.key_frame
        kind = decoded.format.name
        self._is_planar = kind in _PLANAR
        if self._is_planar and "j" not in kind and decoded.color_range != ColorRange.JPEG:
            self.levels = _VIDEO_LEVELS
        self._turn = _TURNS.get(round(decoded.rotation / 90) * 90 % 360)

    @cached_property
    def image(self) -> Image:
        # FFmpeg pads rows, and MediaPipe silently finds no face in such an array.
        return np.ascontiguousarray(self._upright(_converted(self._decoded, "rgb24").to_ndarray()))

    @cached_property
    def grey(self) -> Grey:
        if not self._is_planar:
            return greyed(self.image)
        plane = self._decoded.planes[0]
        return self._upright(np.asarray(plane).reshape(-1, plane.line_size)[:, : plane.width])

    def reduced(self, width: int, height: int) -> Pixels:
        if not self._is_planar or self._decoded.interlaced_frame:
            return super().reduced(width, height)
        size = (width, height) if self._turn in (None, cv2.ROTATE_180) else (height, width)
        # Apart, the two steps each take FFmpeg's fast path, in half the time of one.
        small = _scaler(threading.get_ident(), self._decoded.width, size).reformat(
            self._decoded, *size, interpolation="FAST_BILINEAR", threads=1
        )
        return self._turned(_converted(small, "bgra").to_ndarray())

    def _upright(self, pixels: Any) -> Image:
        size = (round(self._decoded.width * self._aspect), self._decoded.height)
        if self._decoded.interlaced_frame:
            # The two fields show different instants, so only one is kept.
            pixels = pixels[::2]
        if pixels.shape[1::-1] != size:
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)
        return self._turned(pixels)

    def _turned(self, pixels: Any) -> Image:
        return np.asarray(pixels if self._turn is None else cv2.rotate(pixels, self._turn))


def _converted(decoded: av.VideoFrame, format: str) -> av.VideoFrame:
    scaler = _scaler(threading.get_ident(), decoded.width, decoded.height, format)
    return scaler.reformat(decoded, format=format, threads=1)


@lru_cache(_SCALERS)
def _scaler(*_job: object) -> VideoReformatter:
    """Return FFmpeg's scaler for one thread's job. It is slow to set up for another."""
    return VideoReformatter()
