"""The form that all training material takes, whether filmed, photographed or rendered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from eyesign.core.face import blendshapes
from eyesign.core.face.geometry import cut, eyes_in_view, pose_of, view_matrix
from eyesign.core.types import Face, FacePose, Floats, Grey, Image, greyed
from eyesign.models.detectors.signals import eye_shapes

PATCH = (160, 120)
"""Width and height of what is kept of a frame: the eye crop, with a margin to move it in."""
PATCH_SPAN = 80
"""Pixels between the outer eye corners in a patch."""
PATCH_RISE = 0.04
"""Spans by which a patch's centre lies above the eye line."""

UNKNOWN = float("nan")
NO_CLASS = 0
_NO_SHAPES = np.full(len(blendshapes.NAMES), UNKNOWN, np.float32)


class Origin(Enum):
    VIDEO = auto()
    """Its frames follow each other at the detector's rate."""
    PHOTO = auto()
    WARPED = auto()
    RENDER = auto()
    MULTIFACE = auto()


@dataclass(frozen=True)
class Truth:
    """What is known about one eye, each from 0 to 1."""

    closure: float = UNKNOWN
    """It is squeezed shut."""
    shut: float = UNKNOWN
    tension: float = UNKNOWN
    covered: float = 0.0


def as_seen(eyes: tuple[Truth, Truth], face: Face) -> tuple[Truth, Truth]:
    """Return what is known of each eye, less what a turn of the head hides."""
    right, left = (
        eye if share == 1 else Truth(0, covered=1) if share == 0 else replace(eye, covered=UNKNOWN)
        for eye, share in zip(eyes, eyes_in_view(face.points), strict=True)
    )
    return right, left


@dataclass(frozen=True)
class Sample:
    patch: Grey
    blendshapes: Floats | None
    eyes: tuple[Truth, Truth]
    """The person's right eye and left."""
    closure: float
    """Both eyes are squeezed shut: 1, 0 or unknown."""
    frame_class: int = NO_CLASS

    @property
    def shapes(self) -> Floats:
        """Each eye's own BlendShapes, `eyeBlink` and `browDown` first, or NaN."""
        return eye_shapes(_NO_SHAPES if self.blendshapes is None else self.blendshapes)


@dataclass(frozen=True)
class Take:
    """Some frames of one person."""

    person: str
    origin: Origin
    samples: Sequence[Sample]
    infant: bool = False

    @cached_property
    def closure(self) -> Floats:
        return np.array([each.closure for each in self.samples], np.float32)

    @cached_property
    def classes(self) -> NDArray[np.int64]:
        return np.array([each.frame_class for each in self.samples])


def patch_matrix(pose: FacePose, size: tuple[int, int] = PATCH, rise: float = PATCH_RISE) -> Floats:
    """Return the map from a level view of the eyes, at a patch's scale, to their picture."""
    return view_matrix(pose, size, (size[0] / PATCH_SPAN, size[1] / PATCH_SPAN), -rise)


def patch_of(image: Image, face: Face, infrared: bool = False) -> Grey:
    """Cut out a face's eyes. Under `infrared`, skin is pale and smooth, as in the red channel."""
    view = cut(image, patch_matrix(pose_of(face.points)), PATCH)
    return np.array(view[..., 0] if infrared else greyed(view), np.uint8)
