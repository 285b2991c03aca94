"""How doubtful a point or a whole shape is, from the variance of the processes' predictions."""

import numpy as np

from eyesign.core.types import Floats, Image
from eyesign.models.landmarks.bank import Bank
from eyesign.models.landmarks.experts import global_experts
from eyesign.models.landmarks.features import Hog, View
from eyesign.models.landmarks.fitter import COARSE, FINE, MIDDLE
from eyesign.models.landmarks.responses import Responses, grid
from eyesign.models.landmarks.shapes import ALL, JAW, LEFT_EYE, PAPER_49, RIGHT_EYE

_EXAMPLE_VARIANCE = FINE.scale.radius**2 / 3
_SCATTER_WEIGHT = 0.6
# Total variance stays under the first on nine in ten clear points of real clips, and passes the
# second under a mask or a hand. The jaw is an edge, along which no point is ever sure.
_SURE = np.where(np.isin(ALL, JAW), 0.7, 0.4)
_DOUBTFUL = _SURE + 0.4
# Whatever covers a point covers those within about this many canvas pixels too.
_NEIGHBOURHOOD = 7
# Mean doubt is about 0.4 on a masked face, and nearly always over 0.7 on things that are no face.
_MOST = 0.62
_HIDDEN_EYE = 0.8
# A whole shape is tested from this share of the distance that the examples cover.
_TEST_REACH = 0.55


def doubt_of(responses: Responses, places: Floats, mean: Floats) -> Floats:
    """68 values from 0 to 1, for responses from test `places` around each point.

    Each vote's own variance is high on a patch unlike any example. A plain sheet is much like
    skin, so the variance between votes counts too: there they stay as far apart as their places.
    """
    within = responses.variances.mean(axis=1) / _EXAMPLE_VARIANCE
    between = responses.votes.var(axis=1).sum(axis=1) / places.var(axis=0).sum()
    shares = (within + _SCATTER_WEIGHT * between - _SURE) / (_DOUBTFUL - _SURE)
    xs, ys = mean.T / _NEIGHBOURHOOD
    weights = np.exp(-((xs[:, None] - xs) ** 2 + (ys[:, None] - ys) ** 2) / 2)
    return np.asarray((weights @ shares / weights.sum(axis=1)).clip(0, 1), np.float32)


def doubt_of_shape(bank: Bank, image: Image, points: Floats) -> float:
    """Return the doubt of all the inner points: about 0.25 on a clear face, and 0.8 on none.

    It joins the variances of `doubt_of` at three scales. Unclipped, it can rank doubtful shapes.
    """
    view, doubts = View.of(image, points, bank.mean), []
    for scale in (COARSE.scale, MIDDLE.scale, FINE.scale):
        experts, offsets = global_experts(bank, scale), grid(_TEST_REACH * scale.radius, 3)
        places = view.shape[:, None] + offsets
        votes, covariances = experts.vote(Hog(view.canvas, scale.patch, places[PAPER_49]), places)
        centre = covariances[:, len(offsets) // 2, None]
        within = experts.variances(centre)[PAPER_49].mean() / (scale.radius**2 / 3)
        between = votes[PAPER_49].var(axis=1).mean() / offsets.var(axis=0).mean()
        doubts.append(within + _SCATTER_WEIGHT * between)
    return float(np.mean(doubts))


def is_lost(doubt: Floats) -> bool:
    """Whether a followed shape lies on no face, or on one with neither eye in sight."""
    clearer_eye = min(doubt[RIGHT_EYE].mean(), doubt[LEFT_EYE].mean())
    return bool(doubt[PAPER_49].mean() > _MOST or clearer_eye > _HIDDEN_EYE)
