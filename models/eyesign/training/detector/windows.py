"""The head's training set: windows cut from real videos and pseudo-videos of encoded frames."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eyesign.core.types import CropShape, Floats
from eyesign.models.detectors.signals import (
    EYE_SIGNALS,
    WINDOW,
    Estimate,
    combine,
    expit,
    head_inputs,
)
from eyesign.training.detector.classes import pseudo_video
from eyesign.training.detector.takes import Origin, Take
from eyesign.training.detector.viewing import Viewing

Encode = Callable[[Floats], tuple[Floats, Floats]]
"""Grey crops to each eye's embedding and estimates."""

SHIFT = 5
_PSEUDO_STEPS = 60
_PHOTO_REPEATS = 2
# Each kind of take's share of the windows, and how many takes of it are encoded.
_KINDS = {
    "squeeze photo": (0.22, 900),
    "shut photo": (0.20, 1000),
    "other photo": (0.16, 800),
    "squeeze video": (0.04, 10),
    "video": (0.12, 40),
    "warped": (0.12, 500),
    "acted": (0.14, 120),
}
_MOST_VIEWINGS = 10
_WINKS = 0.15
# The encoder has seen these people. This much noise stands in for its errors on strangers.
_STRANGENESS = 0.35


class Windows(NamedTuple):
    embeddings: Floats
    inputs: Floats
    labels: Floats


@dataclass(frozen=True)
class _Encoded:
    """One viewing of a take, with a row for each frame."""

    take: Take
    labels: Floats
    embeddings: Floats
    estimates: Floats


def _kind(take: Take) -> str | None:
    squeezes = (take.closure == 1).any()
    if np.isnan(take.closure).all():
        return None
    if take.origin is Origin.VIDEO:
        return "squeeze video" if squeezes else "video"
    if take.origin is not Origin.PHOTO:
        return "warped" if take.origin is Origin.WARPED else "acted"
    if squeezes:
        return "squeeze photo"
    if all(eye.shut == 1 for eye in take.samples[0].eyes):
        return "shut photo"
    # Wide-open eyes never reach the head, and there are thousands of such photos.
    return "other photo" if take.samples[0].shapes[:, :2].max() > 0.3 else None


class WindowMaker:
    def __init__(
        self,
        takes: Sequence[Take],
        encode: Encode,
        shape: CropShape,
        rng: np.random.Generator,
    ) -> None:
        self._rng = rng
        self._kinds: dict[str, list[_Encoded]] = defaultdict(list)
        self._people: dict[str, list[_Encoded]] = defaultdict(list)
        for kind, (_, wanted) in _KINDS.items():
            pool = [take for take in takes if _kind(take) == kind]
            # A user's videos are all used, however many there are.
            wanted = max(wanted, len(pool)) if "video" in kind else wanted
            for index in np.tile(rng.permutation(len(pool)), _MOST_VIEWINGS)[:wanted]:
                take = pool[index]
                repeats = _PHOTO_REPEATS if take.origin is Origin.PHOTO else 1
                viewing = Viewing(rng, shape, take.samples[0].patch)
                crops = np.array([viewing.crop(each.patch) for each in [*take.samples] * repeats])
                encoded = _Encoded(take, np.tile(take.closure, repeats), *encode(crops))
                self._kinds[kind].append(encoded)
                self._people[take.person].append(encoded)
        self._all = [each for kind in self._kinds.values() for each in kind]
        self._resting = (
            self._kinds.get("video", []) + self._kinds.get("shut photo", []) or self._all
        )

    def windows(self, count: int) -> Windows:
        """About `count` windows, each labelled by its last step."""
        total = sum(_KINDS[kind][0] for kind in self._kinds)
        rows: list[tuple[Floats, Floats, float]] = []
        for kind, pool in self._kinds.items():
            wanted = len(rows) + count * _KINDS[kind][0] / total
            for _ in range(count):
                if len(rows) >= wanted:
                    break
                rows += self._cut(pool[self._rng.integers(len(pool))])
        return Windows(*(np.array(column, np.float32) for column in zip(*rows, strict=True)))

    def _order(self, encoded: _Encoded) -> NDArray[np.int64]:
        """Rows of `encoded` in the order of a short video."""
        rng, take = self._rng, encoded.take
        if take.origin is Origin.PHOTO:
            order = rng.integers(_PHOTO_REPEATS, size=WINDOW + 1)
        elif take.origin is Origin.VIDEO:
            blinks = np.nan_to_num(expit(encoded.estimates[..., Estimate.BLINK]).mean(1))
            interest = (blinks**2 + 0.01 + 2 * (take.closure == 1)).astype(np.float64)
            middle = rng.choice(len(blinks), p=interest / interest.sum())
            order = np.arange(max(0, middle - WINDOW - SHIFT), min(len(blinks), middle + SHIFT + 1))
        else:
            order = np.array(pseudo_video(take.classes, _PSEUDO_STEPS, rng), np.int64)
        if rng.random() < 0.25:
            # At 10 frames a second, every third step repeats a frame.
            order = order[np.arange(len(order)) - (np.arange(len(order)) % 3 == 2)]
        if rng.random() < 0.25:
            # When watching starts, the first step fills the window.
            order = np.concatenate([order[:1].repeat(WINDOW - 1), order[: -SHIFT or None]])
        return order

    def _any_row(self) -> tuple[Floats, Floats]:
        encoded = self._all[self._rng.integers(len(self._all))]
        row = self._rng.integers(len(encoded.labels))
        return encoded.embeddings[row], encoded.estimates[row]

    def _winking(self, encoded: _Encoded) -> _Encoded:
        """The same take with one eye held open, so that none of it is a strong eye closure."""
        open_rows = np.flatnonzero([each.eyes[0].shut == 0 for each in encoded.take.samples])
        if not len(open_rows):
            return encoded
        # The narrowest open eye, since the other eye of a hard wink is nearly shut too.
        row = open_rows[encoded.estimates[open_rows, 0, Estimate.CLOSURE].argmax()]
        embeddings, estimates = encoded.embeddings.copy(), encoded.estimates.copy()
        embeddings[:, 0], estimates[:, 0] = embeddings[row, 0], estimates[row, 0]
        return _Encoded(encoded.take, np.zeros_like(encoded.labels), embeddings, estimates)

    def _cut(self, encoded: _Encoded) -> Iterator[tuple[Floats, Floats, float]]:
        rng = self._rng
        if encoded.take.origin in (Origin.WARPED, Origin.RENDER) and rng.random() < _WINKS:
            encoded = self._winking(encoded)
        (embedding_a, estimate_a), (embedding_b, estimate_b) = self._any_row(), self._any_row()
        strange = rng.normal(0, _STRANGENESS)

        def seen(each: _Encoded) -> tuple[Floats, Floats]:
            embeddings = each.embeddings + strange * (embedding_a - embedding_b)
            estimates = each.estimates + strange * (estimate_a - estimate_b)
            return combine(embeddings, estimates, None)

        (embeddings, signals), labels = seen(encoded), encoded.labels
        # The resting look often comes from another moment, and so from another light.
        others = self._people[encoded.take.person]
        other = others[rng.integers(len(others))] if rng.random() < 0.4 else encoded
        if encoded.take.origin is Origin.PHOTO and (labels.all() or rng.random() < 0.6):
            # Given only itself to differ from, no frown would ever be a change, and every squeeze
            # would. So photos borrow the resting look of a stranger.
            other = self._resting[rng.integers(len(self._resting))]
        calm = np.flatnonzero(other.labels == 0)
        rest, trust = np.zeros(EYE_SIGNALS, np.float32), 0.0
        if len(calm) and rng.random() < 0.7:
            looks = signals if other is encoded else seen(other)[1]
            rest = np.median(looks[rng.choice(calm, rng.choice([1, 5])), :EYE_SIGNALS], axis=0)
            trust = rng.random() ** 0.4
        inputs, order = head_inputs(signals, rest, trust, False), self._order(encoded)
        for end in range(len(order), WINDOW - 1, -SHIFT):
            rows = order[end - WINDOW : end]
            if not np.isnan(labels[rows[-1]]):
                yield embeddings[rows], inputs[rows], labels[rows[-1]]
