"""Made-up takes from real photos: other lids are put on the eyes, which then squeeze or frown.

They carry no BlendShapes: MediaPipe's `browDown` is near 0 on them, but 0.6 on real squeezes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from rich.progress import track

from eyesign.core.face.blendshapes import both_sides
from eyesign.core.face.geometry import cut, mapped, pose_of
from eyesign.core.types import Floats, Image
from eyesign.training.detector.classes import FrameClass
from eyesign.training.detector.photos import Photo
from eyesign.training.detector.synthesis import VIEW, acted
from eyesign.training.detector.takes import Origin, Sample, Take, patch_matrix
from eyesign.training.rendering import expressions
from eyesign.training.rendering.expressions import Expression
from eyesign.training.rendering.warping import Warper, with_lids_of

_FROWNS, _PUT_TO_SLEEP = 12, 0.3


@dataclass(frozen=True)
class Levelled:
    """The eyes of a photo, upright and at a patch's scale."""

    photo: Photo
    image: Image
    points: Floats
    blendshapes: Floats
    """Those of the photo as it was."""

    @classmethod
    def of(cls, photo: Photo, image: Image, points: Floats, blendshapes: Floats) -> "Levelled":
        matrix = patch_matrix(pose_of(points), VIEW)
        inverse = np.asarray(cv2.invertAffineTransform(matrix), np.float32)
        return cls(photo, cut(image, matrix, VIEW), mapped(points, inverse), blendshapes)

    @property
    def is_narrow(self) -> bool:
        """Whether the eyes are open, but not by much."""
        blink = both_sides(self.blendshapes, "eyeBlink")
        return self.photo.label in ("", "open", "open_expression") and 0.2 < blink < 0.45

    def with_lids(self, donors: Sequence["Levelled"], rng: np.random.Generator) -> "Levelled":
        """Return it with the lids of a donor whose head is turned the same way."""
        candidates = [donors[index] for index in rng.integers(len(donors), size=8)]
        donor = min(candidates, key=lambda c: float(np.linalg.norm(c.points[30] - self.points[30])))
        image, points = with_lids_of(self.image, self.points, donor.image, donor.points)
        return replace(self, image=image, points=points)


def altered_takes(faces: Sequence[Levelled], rng: np.random.Generator) -> Iterator[Take]:
    """Return what can be made of each face, with the lids of the others."""
    relaxed, squeezed, lowered = (
        [face for face in faces if face.photo.label == label]
        for label in ("closed", "squeeze", "looking_down")
    )
    narrow = [face for face in faces if face.is_narrow]

    def alterations(face: Levelled) -> Iterator[list[Sample]]:
        label = face.photo.label
        blink, brow_down, smile = (
            both_sides(face.blendshapes, name) for name in ("eyeBlink", "browDown", "mouthSmile")
        )
        if label == "closed":
            yield _squeezing(face, rng)
        elif label == "looking_down":
            yield from (_frowning(face, rng) for _ in range(_FROWNS))
        elif label == "squeeze" and narrow:
            # Only the lids tell a squeeze from a scowl or a laugh, so the same furrows get both.
            yield from (_squinting(face.with_lids(narrow, rng), rng) for _ in range(2))
            yield _squeezing(face.with_lids(squeezed, rng), rng, tense=True)
        elif face.is_narrow:
            yield _squinting(face, rng)
        if blink > 0.3 or not (relaxed and squeezed and lowered):
            return
        if label == "open_expression" and brow_down > 0.4:
            # Real furrows, which renders imitate worst.
            for donors in (relaxed, relaxed, squeezed):
                yield _squeezing(face.with_lids(donors, rng), rng, face, tense=True)
            yield from (_frowning(face.with_lids(lowered, rng), rng) for _ in range(2))
        elif label in ("", "open") and brow_down < 0.55 and smile < 0.75:
            if rng.random() <= _PUT_TO_SLEEP:
                # Sleepers of every age, with the wrinkles and low brows that they really have.
                yield _squeezing(face.with_lids(relaxed, rng), rng, face)
                if rng.random() < 0.25:
                    yield _frowning(face.with_lids(lowered, rng), rng)
        elif label == "" and brow_down > 0.55:
            yield _squeezing(face.with_lids(squeezed, rng), rng, face, tense=True)

    for face in track(faces, "Squeezing eyes in photos"):
        for samples in alterations(face):
            yield Take(f"warped {face.photo.person}", Origin.WARPED, samples)


def _squeezing(
    shut: Levelled, rng: np.random.Generator, awake: Levelled | None = None, tense: bool = False
) -> list[Sample]:
    """Shut eyes that go on to squeeze. If they are `tense` already, they have no relaxed look.

    `awake` is the same photo with open eyes.
    """
    warper = Warper(shut.image, shut.points, rng)
    intense, rest = expressions.squeezed(rng, rng.uniform(0.9, 1.25)), Expression(shut=(1, 1))
    if tense:
        intense = replace(intense, frown=(rng.uniform(0, 0.4),) * 2)
    script = [
        (FrameClass.CLOSED, rest),
        (FrameClass.CLOSED, replace(expressions.relaxed(rng), shut=(1, 1))),
        (FrameClass.CLOSED_MODERATE, rest.towards(intense, 0.45)),
        (FrameClass.MODERATE, rest.towards(intense, 0.65)),
        (FrameClass.MODERATE_INTENSE, rest.towards(intense, 0.8)),
        (FrameClass.INTENSE, intense),
    ][3 if tense else 0 :]
    samples = [acted(warper.warp(each), shut.points, each, number) for number, each in script]
    # The same marks of warping on open eyes, so that those marks alone mean nothing.
    return samples + (_squinting(awake, rng, intense) if awake else [])


def _squinting(
    awake: Levelled, rng: np.random.Generator, intense: Expression | None = None
) -> list[Sample]:
    """Eyes that narrow as if towards an `intense` squeeze, but stay open."""
    intense = intense or expressions.squeezed(rng, 0.9)
    warper = Warper(awake.image, awake.points, rng)
    shares = rng.uniform(0, 0.6), rng.uniform(0.6, 1.0)
    shown = [replace(Expression().towards(intense, share), shut=(0.0, 0.0)) for share in shares]
    return [acted(warper.warp(each), awake.points, each, FrameClass.SQUINT) for each in shown]


def _frowning(lowered: Levelled, rng: np.random.Generator) -> list[Sample]:
    """Eyes that look down and go on to frown, which is easily taken for a squeeze."""
    warper, rest = Warper(lowered.image, lowered.points, rng), Expression(shut=(0.65, 0.65))
    frown = replace(rest, frown=(rng.uniform(0.6, 1.3),) * 2, squeeze=(rng.uniform(0, 0.15),) * 2)
    script = [(FrameClass.OPEN, 0), (FrameClass.LOWERED_OPEN, 0.6), (FrameClass.BROWS_LOWERED, 1)]
    shown = [(number, rest.towards(frown, share)) for number, share in script]
    return [acted(warper.warp(each), lowered.points, each, number) for number, each in shown]
