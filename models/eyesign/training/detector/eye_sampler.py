"""Chooses the eyes that the encoder learns from, and augments them."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from eyesign.core.types import CropShape, Floats, Grey
from eyesign.models.detectors.signals import Estimate
from eyesign.training.detector.takes import Origin, Sample, Take
from eyesign.training.detector.viewing import Viewing

# Each kind of frame's share of a batch. Relaxed closure gets much: it is what fills a night.
# Infants have shares of their own, since they give most of the squeezes but are not most users.
_SHARES = {
    "squeeze": 0.15,
    "infant squeeze": 0.1,
    "shut": 0.13,
    "infant shut": 0.12,
    "narrow": 0.16,
    "infant narrow": 0.04,
    "wide": 0.03,
    "warped": 0.09,
    "warped open": 0.06,
    "rendered": 0.03,
    "profile": 0.09,
}
_KINDS = list(_SHARES)
# A frame is drawn in proportion to its recent error plus this, so easy ones are not forgotten.
_EASY = 0.2
_NO_EYES, _BLENDED = 0.05, 0.25


def _kind(take: Take, sample: Sample) -> str:
    """Return which of `_SHARES` a frame counts towards."""
    shut = all(eye.shut == 1 for eye in sample.eyes if eye.covered != 1)
    if take.origin is Origin.RENDER:
        return "profile" if any(eye.covered for eye in sample.eyes) else "rendered"
    if take.origin is Origin.WARPED:
        return "warped" if shut else "warped open"
    blink, brow_down = sample.shapes.max(0)[:2]
    kind = "squeeze" if sample.closure == 1 else "shut" if shut else "narrow"
    if kind == "narrow" and blink < 0.22 and brow_down < 0.4:
        return "wide"
    return f"infant {kind}" if take.infant else kind


class EyeSampler:
    def __init__(
        self, takes: Sequence[Take], cloths: Grey, shape: CropShape, rng: np.random.Generator
    ) -> None:
        self._cloths, self._shape, self._rng = cloths, shape, rng
        self._samples = [sample for take in takes for sample in take.samples]
        # A long video must not drown the many people of whom there is one photo each.
        groups = [(take.person, _kind(take, sample)) for take in takes for sample in take.samples]
        counts = Counter(groups)
        self._rarity = np.array([counts[group] ** -0.6 for group in groups])
        self._kinds = np.array([_KINDS.index(kind) for _, kind in groups])
        self._errors = np.full(len(groups), _EASY)

    def draw(self, count: int) -> NDArray[np.int64]:
        """The numbers of some frames."""
        weights = self._rarity * (_EASY + self._errors)
        shares = np.array(list(_SHARES.values()))[self._kinds]
        weights *= shares / np.bincount(self._kinds, weights)[self._kinds]
        return self._rng.choice(len(weights), count, p=weights / weights.sum())

    def note(self, picks: NDArray[np.int64], errors: Floats) -> None:
        """Record errors, so that hard frames come up more. A cap keeps wrong labels in check."""
        self._errors[picks] += 0.3 * (errors.clip(0, 0.5) - self._errors[picks])

    def eyes(self, picks: NDArray[np.int64], often: float = 1) -> tuple[Floats, Floats]:
        """Pixels of eyes, mirrored to look like right ones, and targets, NaN where unknown."""
        pixels, targets = zip(*(self._eye(pick, often) for pick in picks), strict=True)
        return np.array(pixels, np.float32), np.array(targets, np.float32)

    def crops(self, count: int) -> Floats:
        """Whole crops, of both eyes."""
        patches = (self._samples[pick].patch for pick in self.draw(count))
        return np.array([Viewing(self._rng, self._shape, p, self._cloths).crop(p) for p in patches])

    def _patch(self, pick: int) -> Grey:
        """Return a patch, or at times a blend of two: real shut eyes would be learned by heart."""
        sample, kind = self._samples[pick], self._kinds[pick]
        patch, few = sample.patch, _KINDS[kind].endswith(("squeeze", "shut"))
        if not few or any(eye.covered for eye in sample.eyes) or self._rng.random() > _BLENDED:
            return patch
        other = self._samples[self._rng.choice(np.flatnonzero(self._kinds == kind))].patch
        share = self._rng.uniform(0, 0.45)
        gain = (patch.std() + 1) / (other.std() + 1)
        offset = share * (patch.mean() - gain * other.mean())
        return np.asarray(cv2.addWeighted(patch, 1 - share, other, share * gain, offset), np.uint8)

    def _eye(self, pick: int, often: float) -> tuple[Floats, Floats]:
        sample, side, patch = self._samples[pick], int(self._rng.integers(2)), self._patch(pick)
        if sample.eyes[side].covered == 1 and self._rng.random() < 0.5:
            side = 1 - side
        # Trackers sometimes settle on an ear, a fist or a fold of cloth.
        astray = self._rng.random() < _NO_EYES
        if astray:
            patch = self._cloths[self._rng.integers(len(self._cloths))]
        viewing = Viewing(self._rng, self._shape, patch, self._cloths, often)
        crop, hidden = viewing.crop(patch), 1 if astray else viewing.hidden[side]
        eye, shapes = sample.eyes[side], sample.shapes[side, :4]
        truth = eye.covered, eye.closure, eye.shut, eye.tension
        target = np.array([*truth, *shapes, np.nan, *viewing.in_the_way])
        if hidden > 0.4 or eye.covered == 1:
            target[: Estimate.UNSURE] = np.nan
        if hidden > 0.8 or eye.covered == 1:
            target[[Estimate.COVERED, Estimate.CLOSURE]] = 1, 0
        return (crop[:, ::-1] if side else crop)[:, : self._shape.size[1]], target
