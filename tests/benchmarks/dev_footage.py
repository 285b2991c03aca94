"""The `dev` splits as the pipeline's tracking stage sees them, for the detector's benchmarks.

Tracking is the slow part and depends on the detector only through its crop, so it is kept in a
cache folder. Delete that folder after changing a tracker.
"""

import argparse
import pickle
import zlib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from made_up import infrared, sleeping, still

from eyesign.core.config import TrackerKind
from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.labels.evaluation import Tally, tally
from eyesign.core.labels.files import LabelledVideo, read_labels
from eyesign.core.types import EventKind
from eyesign.core.video.reader import VideoReader
from eyesign.models.detectors.folder import SHIPPED
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.landmarks.pts import read_picture
from eyesign.models.loading import load_tracker
from eyesign.training.detector.photos import SETS, Photo, labelled_photos

SLEEPERS, SLEEP_S = 96, 300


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
        yield from reader.frames()


class DevFootage:
    def __init__(self, options, tracker=TrackerKind.MEDIAPIPE):
        self._data = options.data
        self._pipeline = Pipeline.of(NetworkDetector(options.model), load_tracker(tracker))
        crop = zlib.crc32(repr(self._pipeline.crop).encode())
        self._cache = options.cache / f"{tracker}-{crop:08x}"
        self._cache.mkdir(parents=True, exist_ok=True)

    def _tracked(self, way, labels, frames):
        """`frames` is called, with a generator seeded by the file's name, only if need be."""
        path = self._cache / f"{way}-{labels.path.name}.pickle"
        if not path.exists():
            seed = zlib.crc32(labels.path.name.encode())
            cv2.setRNGSeed(seed // 2)
            samples = list(self._pipeline.track(frames(np.random.default_rng(seed))))
            path.write_bytes(pickle.dumps(samples))
        return Tracked(labels, pickle.loads(path.read_bytes()))

    def _lit(self, labels, frames, night):
        if night:
            return self._tracked("infrared", labels, lambda _: map(infrared, frames()))
        return self._tracked("day", labels, lambda _: frames())

    def clips(self, night=False):
        for folder in SETS.values():
            for video in read_labels(self._data / folder / "clips" / "labels.csv", "dev"):
                yield self._lit(video, partial(_frames, video.path), night)

    def photos(self, labels, night=False):
        """Each photo with one of these labels, as a video of 2 s."""
        for photo in labelled_photos(self._data, "dev"):
            if photo.label in labels:
                yield self._lit(photo, partial(still, read_picture(photo.path)), night)

    def source(self, name):
        """The photos of one source, from both splits: fair only to a model trained without it."""
        for photo in labelled_photos(self._data, "train") + labelled_photos(self._data, "dev"):
            if photo.source == name and photo.label != "unsure":
                yield self._lit(photo, partial(still, read_picture(photo.path)), night=False)

    def sleep(self):
        """Eight hours: five minutes each of random relaxed faces, every other a child's."""
        rng = np.random.default_rng(0)
        relaxed = [photo for photo in labelled_photos(self._data, "dev") if photo.label == "closed"]
        children = rng.permutation([p for p in relaxed if p.age in ("infant", "child")])
        adults = rng.permutation([p for p in relaxed if p.age == "adult"])
        for pair in list(zip(children, adults, strict=False))[: SLEEPERS // 2]:
            for photo in pair:
                frames = partial(sleeping, read_picture(photo.path), SLEEP_S)
                yield self._tracked("sleep", photo, frames)
