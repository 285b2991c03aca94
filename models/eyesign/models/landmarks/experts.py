"""A Gaussian process for each landmark, fitted to the bank's faces that look most like this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.landmarks.bank import Bank, Scale
from eyesign.models.landmarks.features import HOG_SIZE, Hog, View, intersection
from eyesign.models.landmarks.gp import Processes
from eyesign.models.landmarks.shapes import ALL, BROWS, EYES, JAW, MOUTH, NOSE, Indices

EXAMPLES = 300
"""Examples in each process, whatever the number of faces that they come from."""


@dataclass(frozen=True, eq=False)
class Part:
    """Points that share their nearest faces."""

    points: Indices
    region: int
    """Which of `features.REGIONS` counts towards similarity, beside the whole face."""


EYE_PART = Part(EYES, 1)
PARTS = (EYE_PART, Part(MOUTH, 3), Part(BROWS, 1), Part(NOSE, 2), Part(JAW, 0))


class PatchExperts(Processes):
    """The 68 processes of one scale. Threads may share them once they have learned."""

    def __init__(self, bank: Bank, scale: Scale) -> None:
        super().__init__(bank.kernels[scale], EXAMPLES, HOG_SIZE)
        self._bank, self._scale = bank, scale

    def learn(self, points: Indices, faces: Sequence[int]) -> None:
        """Refit some points' processes to equal numbers of examples from each of `faces`."""
        features, offsets = self._bank.examples(faces, points, self._scale, EXAMPLES // len(faces))
        for point, *examples in zip(points, features, offsets, strict=True):
            self.fit(point, *examples)

    def vote(self, hog: Hog, places: Floats) -> tuple[Floats, Floats]:
        """Return the votes of 68 x n x 2 test places, and the covariances for their `variances`."""
        features, places = hog.at(places)
        covariances = self.covariances(features)
        return places + self.means(covariances), covariances


@lru_cache(5)
def global_experts(bank: Bank, scale: Scale) -> PatchExperts:
    """Return processes that suit any face. They are learned once, and take 31 MB."""
    experts = PatchExperts(bank, scale)
    experts.learn(ALL, spread(bank))
    return experts


def local_experts(bank: Bank, scale: Scale, view: View, count: int) -> PatchExperts:
    """Return processes that learn each part of a face from the `count` faces most like it."""
    experts, alike = PatchExperts(bank, scale), similarities(bank, view)
    for part in PARTS:
        experts.learn(part.points, nearest(bank, alike[part.region], count))
    return experts


def similarities(bank: Bank, view: View) -> list[Floats]:
    """For each region, how like this face each of the bank's is, 0-1."""
    regions = list(map(intersection, bank.histograms, view.histograms()))
    return [(regions[0] + region) / 2 for region in regions]


def nearest(bank: Bank, similarity: Floats, count: int, half_shut: bool = False) -> list[int]:
    """The most alike faces. With `half_shut`, half have shut eyes, if the bank has that many."""
    order = np.argsort(-similarity)
    if half_shut:
        shut, opened = order[bank.shut[order]], order[~bank.shut[order]]
        order = np.concatenate([shut[: count // 2], opened, shut[count // 2 :]])
    return [int(face) for face in np.resize(order[:count], count)]


def spread(bank: Bank) -> list[int]:
    """Faces from all over the bank: one for each example, or as many as can share them equally."""
    count = max(n for n in range(1, min(len(bank), EXAMPLES) + 1) if EXAMPLES % n == 0)
    return [int(face) for face in np.random.default_rng(0).permutation(len(bank))[:count]]
