"""How doubtful each point is, from the variance of its process's predictions."""

import numpy as np

from eyesign.core.types import Floats
from eyesign.models.landmarks.fitter import FINE
from eyesign.models.landmarks.responses import Responses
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
_MOST_WHEN_NEW, _MOST_WHEN_FOLLOWED = 0.5, 0.62
_HIDDEN_EYE = 0.8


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


def is_lost(doubt: Floats, new: bool = False) -> bool:
    """Whether the shape lies on no face, or on one with neither eye in sight.

    A `new` fit must be surer than one that has been followed.
    """
    clearer_eye = min(doubt[RIGHT_EYE].mean(), doubt[LEFT_EYE].mean())
    most = _MOST_WHEN_NEW if new else _MOST_WHEN_FOLLOWED
    return bool(doubt[PAPER_49].mean() > most or clearer_eye > _HIDDEN_EYE)
