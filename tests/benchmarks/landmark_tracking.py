"""Speed, error and steadiness of live fitting: `python tests/benchmarks/landmark_tracking.py DATA`.

Times are CPU times of one thread. Only the first frame of a video gets a hint, which is the mean
shape's fit from the finder's head, so nothing but the local GP is measured.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from eyesign.core.face.geometry import mapped, pose_of
from eyesign.core.video.reader import VideoReader
from eyesign.models.landmarks.bank import shipped_bank
from eyesign.models.landmarks.fitter import fitted
from eyesign.models.landmarks.live import LiveFitter
from eyesign.models.landmarks.pts import read_picture, read_pts
from eyesign.models.landmarks.shapes import PAPER_49, eye_opening, point_errors, shape_at
from eyesign.models.landmarks.still import StillFitter
from eyesign.training.landmarks.labelling import ibug_points, mesh_finder

CLIPS = {
    "woman_eye_routine.mp4": 5,
    "woman_scream.mp4": 0,
    "man_eye_routine_104.mp4": 2,
    "man_eye_routine_306.mp4": 2,
    "man_glasses_fast_motion.mp4": 0,
    "man_laugh.mp4": 0,
    "woman_smiling_outdoors.mp4": 0,
    "woman_still_blinks.mp4": 0,
}
"""Each clip, and the second at which its stretch starts."""
STRETCH_S = 4
SCRATCH_EVERY = 20
PHOTOS, PHOTO_FRAMES = 40, 30


def timed(times_ms, function, *arguments):
    started = time.thread_time()
    result = function(*arguments)
    times_ms.append((time.thread_time() - started) * 1000)
    return result


def error(points, true):
    return point_errors(points, true)[PAPER_49].mean()


def tremor(track):
    """The median second difference of the points over time, in spans: smooth motion has none."""
    jerks = np.linalg.norm(np.diff(track, 2, axis=0), axis=2).mean(axis=1)
    return np.median(jerks) / pose_of(track[0]).span


def stretch(path, start_s):
    with VideoReader(path) as reader:
        for frame in reader.frames(start_s):
            if frame.time_s >= start_s + STRETCH_S:
                return
            yield frame.image


def real_clips(data, bank):
    """Errors here are distances from MediaPipe's points, since the clips have no others."""
    still = StillFitter(bank)
    tracked_ms, scratch_ms, compared, lids, lost = [], [], [], [], 0
    with mesh_finder() as find:
        for name, start_s in CLIPS.items():
            images = stretch(data / "clips" / name, start_s)
            first, live, pairs = next(images), LiveFitter(), []
            live.fit(first, still.fit(first))
            for number, image in enumerate(images):
                fit = timed(tracked_ms, live.fit, image)
                reference = ibug_points(find(image))
                if fit is None:
                    lost += 1
                    fit = live.fit(image, still.fit(image))
                    continue
                pairs.append((fit.points, reference))
                if number % SCRATCH_EVERY == SCRATCH_EVERY // 2:
                    start = shape_at(pose_of(reference), bank.mean)
                    scratch = timed(scratch_ms, fitted, bank, image, start)
                    compared.append((error(fit.points, reference), error(scratch, reference)))
            ours, theirs = np.array(pairs).swapaxes(0, 1)
            lids += zip(eye_opening(ours).ravel(), eye_opening(theirs).ravel(), strict=True)
            print(
                f"{name}: tremor {tremor(ours):.4f} (MediaPipe, unsmoothed: {tremor(theirs):.4f})"
            )

    mean_ms, (tracked, scratch) = np.mean(tracked_ms), np.mean(compared, axis=0)
    print(f"{len(tracked_ms)} tracked frames, {lost} lost: mean {mean_ms:.1f} ms, ", end="")
    print(f"99th percentile {np.percentile(tracked_ms, 99):.1f} ms")
    print(f"From scratch: {np.mean(scratch_ms):.0f} ms, {np.mean(scratch_ms) / mean_ms:.0f} times")
    print(f"From MediaPipe on {len(compared)} frames: tracked {tracked:.4f}, scratch {scratch:.4f}")
    print(f"Correlation of eye opening with MediaPipe's: {np.corrcoef(np.array(lids).T)[0, 1]:.2f}")


def moving_photos(data, bank):
    """LFPW's first test photos sway, turn and zoom under noise, so the true points are known."""
    still, rng, errors = StillFitter(bank), np.random.default_rng(0), []
    for path in sorted((data / "landmarks" / "lfpw" / "testset").glob("*.jpg"))[:PHOTOS]:
        photo, true = read_picture(path), read_pts(path.with_suffix(".pts"))
        live, fit = LiveFitter(), None
        for phase in np.arange(PHOTO_FRAMES) / 5:
            matrix = cv2.getRotationMatrix2D(
                true[30], 8 * np.sin(phase), 1 + 0.1 * np.sin(phase / 2)
            )
            matrix[:, 2] += 15 * np.sin(phase * np.array([0.8, 1.3]))
            moved = cv2.warpAffine(photo, matrix, photo.shape[1::-1])
            image = cv2.convertScaleAbs(moved + 3 * rng.standard_normal(moved.shape, np.float32))
            fit = live.fit(image, None if fit else still.fit(image))
        if fit and (scratch := still.fit(image)) is not None:
            errors.append([error(points, mapped(true, matrix)) for points in (fit.points, scratch)])
    for name, average in (("mean", np.mean), ("median", np.median)):
        tracked, scratch = average(errors, axis=0)
        print(f"{len(errors)} moving photos, {name}: tracked {tracked:.4f}, scratch {scratch:.4f}")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    real_clips(Path(sys.argv[1]), shipped_bank())
    moving_photos(Path(sys.argv[1]), shipped_bank())
