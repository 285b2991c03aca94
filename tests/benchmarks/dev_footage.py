"""The `dev` splits as the pipeline's first half sees them, for the detector's benchmarks.

Tracking is the slow part and does not depend on the detector, so it is kept in a cache folder.
Delete that folder after changing a tracker.
"""

import argparse
import pickle
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.config import TrackerKind
from eyesign.core.detection.pipeline import FaceSampler, Pipeline
from eyesign.core.face.following import FaceFollower
from eyesign.core.face.geometry import pose_of
from eyesign.core.labels.evaluation import Tally, tally
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.types import EventKind, Frame, TrackedFace
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import SHIPPED, Model
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.loading import load_tracker
from eyesign.training.detector.footage import labelled_photos

RATE_HZ = 15
SLEEPERS, SLEEP_S = 60, 60


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path, help="a folder for tracked footage")
    parser.add_argument(
        "--model", type=Path, default=SHIPPED, help="a detector in place of the shipped one"
    )
    cv2.setNumThreads(1)
    return parser


@dataclass
class Seen:
    video: LabelledVideo
    samples: list
    duration_s: float


def judged(detector, seen, threshold=None):
    """The steps and events that the pipeline's second half makes of one video."""
    pipeline = replace(Pipeline.of(detector), usual_threshold=threshold or detector.threshold)
    steps = list(pipeline.score(seen.samples))
    return steps, pipeline.events(steps)


def episodes_in(events):
    return [event for event in events if event.kind is EventKind.CLOSURE]


def total(detector, clips):
    tallies = (tally(clip.video, judged(detector, clip)[1], clip.duration_s) for clip in clips)
    return sum(tallies, Tally())


def _noisy(image, sigma):
    noise = np.empty(image.shape[:2], np.float32)
    cv2.randn(noise, 0, sigma)
    return cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U)


def _grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def _sleeping(image, rng):
    """A minute of drift, noise and changing light. Half of it is in dim grey, like infrared."""
    height, width = image.shape[:2]
    phases, lights = rng.uniform(0, 6.3, 4), [image, cv2.convertScaleAbs(_grey(image), alpha=0.5)]
    rng.shuffle(lights)
    for step in range(SLEEP_S * RATE_HZ):
        time_s = step / RATE_HZ
        x, y, turn, lamp = np.sin(time_s / np.array([5, 3.1, 7, 2.3]) + phases)
        matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 6 * turn, 1)
        matrix[:, 2] += 0.03 * width * np.array([x, y + 0.1 * np.sin(1.6 * time_s)])
        lit = cv2.convertScaleAbs(lights[time_s >= SLEEP_S / 2], alpha=0.85 + 0.2 * lamp)
        moved = cv2.warpAffine(lit, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)
        yield Frame(time_s, _noisy(moved, 4).copy)


class DevFootage:
    def __init__(self, options, tracker=TrackerKind.MEDIAPIPE):
        self._data, self._cache, self._kind = options.data, options.cache, tracker
        self._crop_size = Model(options.model).crop_size
        self._cache.mkdir(parents=True, exist_ok=True)

    def _cached(self, name, videos):
        """`videos` yields each video's labels and frames."""
        path = self._cache / f"{name}-{self._kind}-{self._crop_size[1]}.pickle"
        if not path.exists():
            cv2.setRNGSeed(0)
            with closing(load_tracker(self._kind)) as tracker:
                path.write_bytes(pickle.dumps([self._observe(tracker, *each) for each in videos]))
        return pickle.loads(path.read_bytes())

    def _observe(self, tracker, video, frames):
        sampler = FaceSampler(FaceFollower(tracker), RATE_HZ, self._crop_size)
        samples = [each for frame in frames for each in sampler.sample(frame)]
        return Seen(video, samples, samples[-1].time_s + 1 / RATE_HZ)

    def _recordings(self):
        for video in read_labels(self._data / "clips" / "labels.csv", "dev"):
            with VideoReader(video.path) as reader:
                yield video, reader.frames()

    def clips(self):
        return self._cached("clips", self._readers())

    def dim_clips(self):
        """Grey, at 35% of the brightness, with noise of 5 grey levels."""

        def dim(frame):
            return lambda: _noisy(cv2.convertScaleAbs(_grey(frame.image), alpha=0.35), 5)

        videos = self._readers()
        return self._cached("dim", ((v, (Frame(f.time_s, dim(f)) for f in fs)) for v, fs in videos))

    def small_clips(self):
        """At 10 frames a second, and shrunk until the eye corners are at most 60 pixels apart."""

        def small(clip, frames):
            tracked_faces = [
                each.seen for each in clip.samples if isinstance(each.seen, TrackedFace)
            ]
            scale = min(
                1, 60 / np.median([pose_of(s.face.points).span for s in tracked_faces] or [60])
            )
            due = 0
            for frame in frames:
                if frame.time_s * 10 > due - 0.01:
                    image = cv2.resize(frame.image, None, None, scale, scale, cv2.INTER_AREA)
                    yield Frame(due / 10, image.copy)
                    due += 1

        pairs = zip(self.clips(), self._readers(), strict=True)
        return self._cached("small", ((v, small(clip, frames)) for clip, (v, frames) in pairs))

    def _photos(self, label):
        for photo in labelled_photos(self._data, "dev"):
            if photo.label == label:
                closures = [(0, 2)] if label == "squeeze" else []
                yield (
                    LabelledVideo(photo.path, photo.person, "dev", closures),
                    read_picture(photo.path),
                )

    def photos(self, label):
        """Each photo with that label, as a video of 2 s."""

        def still(image):
            return [Frame(step / RATE_HZ, image.copy) for step in range(2 * RATE_HZ)]

        return self._cached(label, ((video, still(image)) for video, image in self._photos(label)))

    def sleep(self):
        """An hour: a minute each of 60 relaxed faces, drawn at random."""
        rng, photos = np.random.default_rng(0), list(self._photos("closed"))
        drawn = [photos[index] for index in rng.permutation(len(photos))[:SLEEPERS]]
        return self._cached("sleep", ((video, _sleeping(image, rng)) for video, image in drawn))
