"""Videos made from real pictures: a photo held still, a night's sleep, an infrared camera."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from eyesign.core.types import Frame, Picture
from eyesign.training.rendering import expressions
from eyesign.training.rendering.faces import random_background
from eyesign.training.rendering.scene import Shot, render

# A sleeper barely moves, and at this rate a night is tracked in a third of the time.
SLEEP_FPS = 5


def still(image):
    return [Frame.of(image, number / 15) for number in range(30)]


def _noisy(image, sigma):
    noise = np.empty(image.shape, np.int16)
    cv2.randn(noise.reshape(len(image), -1), 0, sigma)
    return cv2.add(image, noise, dtype=cv2.CV_8U)


@cache
def _beam(height, width):
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    return (0.9 / (1 + 0.45 * (x**2 + y**2)) ** 2).astype(np.float32)


def _infrared(image):
    """Skin as pale as in the red channel, in a beam from the camera, noisy and compressed."""
    grey = cv2.transform(image, np.array([[0.8, 0.2, 0]]))
    lit = cv2.multiply(cv2.GaussianBlur(grey, (3, 3), 0.7), _beam(*grey.shape), dtype=cv2.CV_8U)
    packed = cv2.imencode(".jpg", _noisy(lit, 5), [cv2.IMWRITE_JPEG_QUALITY, 40])[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR)


def infrared(frame):
    return altered(frame, lambda frame: _infrared(frame.image))


def altered(frame, alter):
    return replace(frame, picture=Picture(lambda: alter(frame)))


def lying(image, length_s, rng):
    """Nothing moves, but the camera's noise."""
    noisy = [_noisy(image, 3) for _ in range(7)]
    return [Frame.of(noisy[n % 7], n / SLEEP_FPS) for n in range(length_s * SLEEP_FPS)]


def turning(rig, rng):
    """A rendered sleeper, from the front round to a full profile."""
    head, shot, asleep = (
        rig.random_head(rng, held_out=True),
        Shot.random(rng),
        expressions.relaxed(rng),
    )
    behind, side = random_background(rng, (240, 240)), rng.choice([-1, 1])
    shots = (replace(shot, yaw=side * yaw, pitch=shot.pitch / 2) for yaw in range(0, 91, 6))
    return [render(rig, head, asleep, each, behind, (120, 115), 66)[0] for each in shots]


def sleeping(views, length_s, rng):
    """Drift, breathing, noise and a wavering lamp, a turn of the head each minute, and for half
    of the time infrared. A turn rolls the picture by up to 40 degrees and narrows it a little, and
    goes through the `views`, from the first to the last or back."""
    height, width = views[0].shape[:2]
    phases, night_first = rng.uniform(0, 6.3, 4), rng.random() < 0.5
    minutes = int(length_s // 60) + 1
    moments = np.arange(minutes).repeat(2) * 60 + np.tile([0, 55], minutes)
    rolls, widths = np.r_[[[0, 1]], rng.uniform((-40, 0.85), (40, 1), (minutes - 1, 2))].T.repeat(
        2, 1
    )
    for number in range(length_s * SLEEP_FPS):
        time_s = number / SLEEP_FPS
        x, y, sway, lamp = np.sin(time_s / np.array([5, 3.1, 7, 2.3]) + phases)
        roll = np.interp(time_s, moments, rolls) + 6 * sway
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1)
        narrowing = np.interp(time_s, moments, widths)
        matrix[:, 2] += matrix[:, 0] * (1 - narrowing) * width / 2
        matrix[:, 0] *= narrowing
        matrix[:, 2] += 0.03 * width * np.array([x, y + 0.1 * np.sin(1.6 * time_s)])
        image = views[
            round(np.interp(time_s, moments, np.arange(2 * minutes) // 2 % 2) * (len(views) - 1))
        ]
        moved = cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
        lit = cv2.convertScaleAbs(moved, alpha=0.85 + 0.2 * lamp)
        night = (time_s < length_s / 2) == night_first
        yield Frame.of(_infrared(lit) if night else _noisy(lit, 4), time_s)
