"""Fits the landmarks of one picture from a rough first shape."""

from collections.abc import Sequence
from dataclasses import dataclass

from eyesign.core.face.geometry import mapped
from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.bank import Bank, Scale
from eyesign.models.landmarks.exemplars import consensus
from eyesign.models.landmarks.experts import global_experts, local_experts
from eyesign.models.landmarks.features import Hog, View
from eyesign.models.landmarks.responses import Responses, grid


@dataclass(frozen=True)
class FitStage:
    """One choice of training faces, and the rounds of voting and shape fitting that use it."""

    scale: Scale
    faces: int | None
    """How many of the nearest faces give examples. None draws them from the whole bank."""
    rounds: tuple[tuple[float, int], ...]
    """For each round, how far its square of test places reaches, and the places along a side."""
    exemplars: bool
    """Whether the shape is fitted by Consensus of Exemplars, rather than by the CLM."""


COARSE = FitStage(Scale(40, 18), None, ((16, 5), (12, 5)), exemplars=True)
MIDDLE = FitStage(Scale(24, 9), 20, ((8, 5), (6, 5)), exemplars=False)
FINE = FitStage(Scale(18, 5), 20, ((3, 3), (3, 3)), exemplars=False)
FINEST = FitStage(Scale(14, 3), 20, ((2, 3), (2, 3)), exemplars=False)
COARSE_TO_FINE = (COARSE, MIDDLE, FINE, FINEST)


def fitted(
    bank: Bank, image: Image, points: Floats, stages: Sequence[FitStage] = COARSE_TO_FINE
) -> Floats:
    """Return 68 x 2 pixels of an RGB or grey picture, starting from `points`."""
    for stage in stages:
        view = View.of(image, points, bank.mean)
        if stage.faces:
            experts = local_experts(bank, stage.scale, view, stage.faces)
        else:
            experts = global_experts(bank, stage.scale)
        for number, (reach, side) in enumerate(stage.rounds):
            if number:
                view = View.of(image, points, bank.mean)
            places = view.shape[:, None] + grid(reach, side)
            votes, covariances = experts.vote(Hog(view.canvas, stage.scale.patch, places), places)
            responses = Responses(votes, experts.variances(covariances))
            if stage.exemplars:
                shape = consensus(bank.shapes, responses, view.shape, reach)
            else:
                # Mean shift creeps, so the further it may have to go, the more steps it gets.
                shape = bank.distribution.fit(responses, view.shape, reach, 3 + round(1.5 * reach))
            points = mapped(shape, view.to_image)
    return points
