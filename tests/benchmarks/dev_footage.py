"""The `dev` splits as the pipeline's tracking stage sees them, for the detector's benchmarks.

Tracking is the slow part and depends on the detector only through its crop, so it is kept in a
cache folder. Delete that folder after changing a tracker.
"""

import argparse
import pickle
import sys
import zlib
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from made_up import altered, infrared, sleeping, still, turning

from eyesign.core.analysis.reading import frames_from
from eyesign.core.config import TrackerKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.labels.evaluation import Tally, tally
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.types import RATE_HZ, EventKind
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import SHIPPED
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.loading import load_tracker
from eyesign.training.detector.photos import Photo, labelled_photos
from eyesign.training.rendering.rig import Rig

# The benchmarks share the tests' helpers.
sys.path.insert(0, str(Path(__file__).parents[1]))

CLIPS = ("clips", "spontaneous/clips")
SLEEP_S = 300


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
class Tracked:
    labels: LabelledVideo | Photo
    samples: list

    @property
    def duration_s(self):
        return 2 * self.samples[-1].time_s - self.samples[-2].time_s


def scored(detector, tracked, threshold=None):
    """The steps and the events that the rest of the pipeline makes of one video."""
    pipeline = replace(Pipeline.of(detector), usual_threshold=threshold or detector.threshold)
    steps = list(pipeline.score(tracked.samples))
    return steps, pipeline.events(steps)


def episodes_in(events):
    return [event for event in events if event.kind is EventKind.CLOSURE]


def total(detector, clips):
    tallies = (tally(clip.labels, scored(detector, clip)[1], clip.duration_s) for clip in clips)
    return sum(tallies, Tally())


def _frames(path):
    with VideoReader(path) as reader:
        yield from frames_from(reader, 0, RATE_HZ)


class DevFootage:
    def __init__(self, options, tracker=TrackerKind.MEDIAPIPE):
        self._data = options.data
        self._pipeline = Pipeline.of(NetworkDetector(options.model), load_tracker(tracker))
        crop = zlib.crc32(repr(self._pipeline.crop).encode())
        self._cache = options.cache / f"{tracker}-{crop:08x}"
        self._cache.mkdir(parents=True, exist_ok=True)

    def tracked(self, way, labels, frames):
        """`frames` is called, with a generator seeded by the file's name, only if need be."""
        path = self._cache / f"{way}-{labels.path.name}.pickle"
        if not path.exists():
            seed = zlib.crc32(labels.path.name.encode())
            cv2.setRNGSeed(seed // 2)
            samples = list(self._pipeline.track(frames(np.random.default_rng(seed))))
            path.write_bytes(pickle.dumps(samples))
        return Tracked(labels, pickle.loads(path.read_bytes()))

    def altered(self, way, video, alter):
        """A clip with each frame's picture replaced by `alter(frame)`."""
        frames = (altered(frame, alter) for frame in _frames(video.path))
        return self.tracked(way, video, lambda _: frames)

    def _lit(self, labels, frames, night):
        if night:
            return self.tracked("infrared", labels, lambda _: map(infrared, frames()))
        return self.tracked("day", labels, lambda _: frames())

    def clips(self, night=False):
        for folder in CLIPS:
            for video in read_labels(self._data / folder / "labels.csv", "dev"):
                yield self._lit(video, partial(_frames, video.path), night)

    def photos(self, labels, only=None, night=False):
        """Each photo with one of these labels, as a video of 2 s. `bedside` is only by name."""
        for photo in labelled_photos(self._data, "dev"):
            if photo.label in labels and (
                photo.set_name == only if only else photo.set_name != "bedside"
            ):
                yield self._lit(photo, lambda path=photo.path: still(read_picture(path)), night)

    def unseen_sources(self):
        """The sources of which `train` has no photo."""
        dev, train = ({p.source for p in labelled_photos(self._data, s)} for s in ("dev", "train"))
        return dev - train

    def source(self, name):
        """The photos of one source, from both splits: fair only to a model trained without it."""
        for photo in labelled_photos(self._data, "train") + labelled_photos(self._data, "dev"):
            if photo.source == name and photo.label != "unsure":
                yield self._lit(photo, partial(still, read_picture(photo.path)), night=False)

    def sleep(self, hours):
        """Five minutes each of random relaxed faces, every other a child's. After each four comes
        a rendered head that turns into profile."""
        return islice(self._sleepers(), round(hours * 3600 / SLEEP_S))

    def _sleepers(self):
        rng = np.random.default_rng(0)
        relaxed = [photo for photo in labelled_photos(self._data, "dev") if photo.label == "closed"]
        # Drawing a large picture anew for each frame would take longer than watching it.
        relaxed = [photo for photo in relaxed if max(read_picture(photo.path).shape) <= 400]
        children = rng.permutation([p for p in relaxed if p.age in ("infant", "child")])
        adults = rng.permutation([p for p in relaxed if p.age == "adult"])
        rig = Rig(self._data / "rigs")
        for number, pair in enumerate(zip(children, adults, strict=False)):
            for photo in pair:
                frames = partial(sleeping, [read_picture(photo.path)], SLEEP_S)
                yield self.tracked("sleep", photo, frames)
            if number % 2:
                head = Photo(Path(f"head {number}"), "")
                yield self.tracked(
                    "sleep", head, lambda rng: sleeping(turning(rig, rng), SLEEP_S, rng)
                )
