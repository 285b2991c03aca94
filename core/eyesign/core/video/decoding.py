"""Turns what FFmpeg decodes into frames that are upright and have square pixels."""

import os
import threading
from fractions import Fraction
from functools import partial
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from eyesign.core.config import MAX_PIXELS
from eyesign.core.errors import SourceError
from eyesign.core.types import Frame, GapReason, Grey, Image, Pixels

_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
# The first plane of these is 8-bit brightness. Black is 16 and white 235, unless the range is full.
_PLANAR = {f"yuv{full}{parts}p" for full in ("", "j") for parts in (420, 422, 444)}
_VIDEO_LEVELS, _FULL_LEVELS = (16, 235), (0, 255)
_PIXELS_A_THREAD, _MOST_THREADS = 1_500_000, 4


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


def blank() -> Image:
    """Return a stand-in for a picture that could not be decoded."""
    return np.zeros((90, 160, 3), np.uint8)


def _turn(picture: av.VideoFrame) -> int | None:
    """Return OpenCV's code for the turn that sets a picture upright, if it needs one."""
    return _TURNS.get(round(picture.rotation / 90) * 90 % 360)


class Converter:
    """Makes frames of one stream's pictures. It keeps FFmpeg's scaler, which is slow to set up."""

    def __init__(self, aspect: Fraction | None = None) -> None:
        self._aspect = aspect or Fraction(1)
        self._reformatter, self._reformatting = VideoReformatter(), threading.Lock()
        self._shrinker, self._colourer = VideoReformatter(), VideoReformatter()

    def __call__(self, picture: av.VideoFrame, time_s: float, fault: GapReason | None) -> Frame:
        kind = picture.format.name
        narrow = kind in _PLANAR and "j" not in kind and picture.color_range != ColorRange.JPEG
        is_plain = kind in _PLANAR and not picture.interlaced_frame
        return Frame(
            time_s,
            partial(self._rgb, picture),
            fault,
            picture.key_frame,
            brightness=partial(self._grey, picture) if kind in _PLANAR else None,
            levels=_VIDEO_LEVELS if narrow else _FULL_LEVELS,
            reduce=partial(self._reduced, picture) if is_plain else None,
        )

    def _rgb(self, picture: av.VideoFrame) -> Image:
        with self._reformatting:
            rgb = self._reformatter.reformat(picture, format="rgb24", threads=1)
        # FFmpeg pads rows, and MediaPipe silently finds no face in such an array.
        return np.ascontiguousarray(self._upright(rgb.to_ndarray(), picture))

    def _reduced(self, picture: av.VideoFrame, width: int, height: int) -> Pixels:
        turn = _turn(picture)
        size = (width, height) if turn in (None, cv2.ROTATE_180) else (height, width)
        with self._reformatting:
            # Apart, the two steps each take FFmpeg's fast path, in half the time of one.
            small = self._shrinker.reformat(
                picture, *size, interpolation="FAST_BILINEAR", threads=1
            )
            pixels = self._colourer.reformat(small, format="bgra", threads=1).to_ndarray()
        return np.asarray(pixels if turn is None else cv2.rotate(pixels, turn), np.uint8)

    def _grey(self, picture: av.VideoFrame) -> Grey:
        plane = picture.planes[0]
        grey: Any = np.asarray(plane).reshape(-1, plane.line_size)[:, : plane.width]
        return self._upright(grey, picture)

    def _upright(self, pixels: Any, picture: av.VideoFrame) -> Image:
        size = (round(picture.width * self._aspect), picture.height)
        if picture.interlaced_frame:
            # The two fields show different instants, so only one is kept.
            pixels = pixels[::2]
        if pixels.shape[1::-1] != size:
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)
        if (turn := _turn(picture)) is not None:
            pixels = cv2.rotate(pixels, turn)
        return np.asarray(pixels)
