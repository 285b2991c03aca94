"""Where the detector fails as real clips are spoiled, and whether the picture's limits say so."""

import math
from collections import Counter
from dataclasses import astuple, replace
from functools import cache, partial
from unittest.mock import patch

import cv2
import numpy as np
from dev_footage import DevFootage, arguments, episodes_in
from kept import tracked

from eyesign.core.config import PipelineConfig
from eyesign.core.face.geometry import pose_of
from eyesign.core.face.quality import PictureCheck
from eyesign.core.labels.evaluation import tally
from eyesign.core.labels.files import read_labels
from eyesign.core.types import RATE_HZ, FacePose, Frame, GapReason, TrackedFace
from eyesign.core.video.reader import VideoReader
from eyesign.models.loading import load_pipeline

# Every `dev` adult who squeezes, two crying newborns, and two people who rest with shut eyes.
CLIPS = (
    "man_cheeks_nose",
    "man_eye_routine",
    "man_eye_routine_104",
    "man_eye_routine_306",
    "woman_eye_routine",
    "woman_short_264",
    "newborn_crying_green_top",
    "newborn_crying_pink_hat",
    "long_closure_man_beard",
    "long_closure_woman_headdress",
)
LONGEST_SIDE = 400


def lit(image, gain, face):
    return cv2.convertScaleAbs(image, alpha=gain)


def grey(image, gain, face):
    return cv2.transform(image, np.array([[0.8 * gain, 0.2 * gain, 0]] * 3))


def blurred(image, spans, face):
    return cv2.GaussianBlur(image, (0, 0), spans * face.span)


def distant(image, span, face):
    return cv2.resize(image, None, None, span / face.span, span / face.span, cv2.INTER_AREA)


def under_a_sheet(image, spans, face):
    """Its edge lies this far below the eyes."""
    edge = (0, round(face.y + spans * face.span))
    return cv2.rectangle(image.copy(), edge, image.shape[1::-1], (170, 180, 200), -1)


# Each way to spoil a picture, the sensor's noise after it in grey levels, and its degrees.
WAYS = {
    "as filmed": (lit, 2, [1]),
    "dark": (lit, 2, [0.2, 0.12, 0.06, 0.04]),
    "grey and noisy": (grey, 6, [0.4, 0.2, 0.1]),
    "blurred": (blurred, 2, [0.015, 0.03, 0.045, 0.07]),
    "blurred and noisy": (blurred, 6, [0.02, 0.05]),
    "overexposed": (lit, 2, [1.5, 2, 3, 5]),
    "distant": (distant, 2, [40, 28, 20]),
    "under a sheet": (under_a_sheet, 2, [0.2, 0.03]),
}


@cache
def pictures(path):
    images = []
    with VideoReader(path) as reader:
        for frame in reader.frames():
            if frame.time_s >= len(images) / RATE_HZ - 0.01:
                scale = min(1, LONGEST_SIDE / max(frame.image.shape))
                small = cv2.resize(frame.image, None, None, scale, scale, cv2.INTER_AREA)
                images += [small] * (math.floor(frame.time_s * RATE_HZ + 1.15) - len(images))
    return images


def filmed(path, spoil, sigma, degree, face):
    cv2.setRNGSeed(0)
    for number, picture in enumerate(pictures(path)):
        image = spoil(picture, degree, face)
        noise = cv2.randn(np.empty(image.shape[:2], np.int16), 0, sigma)
        yield Frame.of(cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U), number / RATE_HZ)


def faces_in(samples):
    return [sample.seen for sample in samples if isinstance(sample.seen, TrackedFace)]


def usual_pose(samples):
    poses = [astuple(pose_of(seen.face.points)) for seen in faces_in(samples)]
    return FacePose(*np.median(poses, axis=0))


def spoiled(options, pipeline):
    """Each clip's labels and tracked samples, for each way and degree."""
    tables = (options.data / folder / "labels.csv" for folder in ("clips", "spontaneous/clips"))
    for video in (v for table in tables for v in read_labels(table) if v.path.stem in CLIPS):
        face = None
        for way, (spoil, sigma, degrees) in WAYS.items():
            for degree in degrees:
                row = f"{way} {degree}"
                frames = partial(filmed, video.path, spoil, sigma, degree, face)
                samples = tracked(options.cache, f"{row} {video.path.stem}", pipeline, frames)
                face = face or usual_pose(samples)
                yield row, video, samples
        pictures.cache_clear()


def judged(pipeline, video, samples):
    """A silent miss is a squeeze with no alert, of which less than half is unobserved."""
    steps = list(pipeline.score(samples))
    events = pipeline.events(steps)
    counts = Counter(steps=len(steps), observed=sum(bool(step.prediction) for step in steps))
    counts["poor"] = sum(step.reason is GapReason.POOR_PICTURE for step in steps)
    counts["false"] = tally(video, events, len(steps) / RATE_HZ).false_alerts
    for start_s, end_s in video.closures:
        blind = np.mean([bool(s.reason) for s in steps if start_s <= s.time_s <= end_s]) >= 0.5
        found = any(
            e.start_s < end_s + 0.15 and e.end_s > start_s - 0.15 for e in episodes_in(events)
        )
        counts["found" if found else "unobserved" if blind else "silent"] += 1
    return counts


def summary(counts):
    return (
        f"observed {counts['observed'] / counts['steps']:4.0%}, found {counts['found']:2}, "
        f"unobserved {counts['unobserved']:2}, silently missed {counts['silent']}, "
        f"false alerts {counts['false']}"
    )


def clips(options):
    pipeline = load_pipeline(PipelineConfig(model=options.model))
    detector = pipeline.make_detector()
    pipeline, rows = replace(pipeline, make_detector=lambda: detector), {}
    for row, video, samples in spoiled(options, pipeline):
        limited, unlimited = rows.setdefault(row, (Counter(), Counter()))
        limited.update(counts := judged(pipeline, video, samples))
        with patch.object(PictureCheck, "too_poor", return_value=False):
            unlimited.update(judged(pipeline, video, samples) if counts["poor"] else counts)
    for row, (limited, unlimited) in rows.items():
        print(f"{row:24}{summary(limited)}\n{'  with no limits':24}{summary(unlimited)}")


def photos(options):
    """Many are of babies, and soft or pale, which must not pass for blur or glare."""
    for name, night in (("photos", False), ("photos as if infrared", True)):
        verdicts = []
        for photo in DevFootage(options).photos(("squeeze", "closed"), night):
            check, faces = PictureCheck(), faces_in(photo.samples)
            verdicts += [np.mean([check.too_poor(face) for face in faces]) > 0.5] if faces else []
        print(f"{name}: {sum(verdicts)} of {len(verdicts)} with a face are too poor")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=["clips", "photos"])
    options = parser.parse_args()
    for part in (clips, photos):
        if options.only in (None, part.__name__):
            part(options)


if __name__ == "__main__":
    main()
