"""Gives the kept footage of live moments to a pipeline, as its own tracking would have."""

from collections.abc import Iterator

import numpy as np

from eyesign.core.detection.pipeline import Pipeline
from eyesign.core.face import geometry
from eyesign.core.journal import moments
from eyesign.core.journal.database import Journal
from eyesign.core.journal.footage import Footage
from eyesign.core.journal.looks import CORNERS
from eyesign.core.journal.recordings import Recording
from eyesign.core.types import (
    CropShape,
    Face,
    FacePose,
    FaceSample,
    Floats,
    GapReason,
    Image,
    TrackedFace,
)


def samples_at(
    journal: Journal, recording: Recording, time_s: float, pipeline: Pipeline
) -> list[FaceSample]:
    """The whole stretch that holds this time, in the recording's seconds, if one was kept."""
    footage = moments.footage_at(journal, recording.id, time_s)
    return samples_of(footage, pipeline) if footage else []


def every_stretch(
    journal: Journal, recording: Recording, pipeline: Pipeline
) -> Iterator[list[FaceSample]]:
    """They were chosen for being unusual, so they give no rate."""
    for id in moments.ids_in(journal, recording.id):
        if footage := moments.footage_of(journal, id):
            yield samples_of(footage, pipeline)


def samples_of(footage: Footage, pipeline: Pipeline) -> list[FaceSample]:
    """At the pipeline's rate, each step takes the nearest crop."""
    first_s, last_s, samples = footage.times[0], footage.times[-1], []
    for step in range(round((last_s - first_s) * pipeline.rate_hz) + 1):
        time_s = float(first_s + step / pipeline.rate_hz)
        index = int(np.abs(footage.times - time_s).argmin())
        if abs(footage.times[index] - time_s) > 0.6 / footage.rate_hz:
            samples.append(FaceSample(time_s, GapReason.NO_FACE))
            continue
        shapes = footage.blendshapes[index]
        face = Face(points_of(footage.corners[index]), None if np.isnan(shapes[0]) else shapes)
        crop = _recropped(footage.crop(index), footage.shape, pipeline.crop)
        samples.append(FaceSample(time_s, TrackedFace(face, crop)))
    return samples


def points_of(corners: Floats) -> Floats:
    """Landmarks that are enough for `geometry.pose_of`, and for nothing else."""
    points = np.zeros((68, 2), np.float32)
    points[CORNERS] = corners
    return points


def _recropped(crop: Image, kept: CropShape, wanted: CropShape) -> Image:
    """Where the wanted crop reaches beyond the kept one, the edge is repeated."""
    if kept == wanted:
        return crop
    face = FacePose(0, 0, 1, 0)
    old, new = (
        np.vstack([geometry.view_matrix(face, each.size, each.spans, -each.rise), (0, 0, 1)])
        for each in (kept, wanted)
    )
    return geometry.cut(crop, np.linalg.solve(old, new)[:2].astype(np.float32), wanted.size)
