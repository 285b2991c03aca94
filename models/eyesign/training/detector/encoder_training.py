"""Trains the encoder on single eyes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import cv2
import numpy as np
import torch
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR

from eyesign.core.types import Floats
from eyesign.models.detectors.signals import Estimate, eye_shapes
from eyesign.training.detector.takes import Grey, Origin, Take
from eyesign.training.detector.viewing import Viewing
from eyesign.training.networks.encoder import Encoder

BATCH = 48
_LOSS_WEIGHTS = torch.tensor([0.7, 2.0, 0.7, 1.0, 2.0, 2.5, 2.0, 1.0])
# Each kind of frame's share of a batch. Relaxed closure gets much: it is what fills a night.
_SHARES = {
    "real squeeze": 0.09,
    "real shut": 0.15,
    "real tense": 0.15,
    "real other": 0.08,
    "warped": 0.31,
    "rendered": 0.22,
}


def _kind(take: Take, index: int) -> str:
    if take.origin in (Origin.WARPED, Origin.RENDER):
        return "warped" if take.origin is Origin.WARPED else "rendered"
    if take.closure[index] == 1:
        return "real squeeze"
    if (take.eyes[index, :, 1] == 1).all():
        return "real shut"
    blink, brow_down = eye_shapes(take.shapes[index]).max(0)[:2]
    return "real tense" if blink > 0.3 or brow_down > 0.35 else "real other"


class EyeSampler:
    """Draws augmented eyes, with their targets, from all takes."""

    def __init__(
        self,
        takes: Sequence[Take],
        cloths: Grey,
        crop_size: tuple[int, int],
        rng: np.random.Generator,
    ) -> None:
        self._cloths, self._size, self._rng = cloths, crop_size, rng
        kinds = defaultdict(list)
        for take in takes:
            for index in range(len(take.patches)):
                kinds[_kind(take, index)].append((take, index))
        self._squeezes = [
            take.patches[index]
            for take, index in kinds.get("warped", []) + kinds.get("real squeeze", [])
            if take.closure[index] == 1
        ]
        self._frames, weights = [], []
        for kind, frames in kinds.items():
            # A long video must not drown the many people of whom there is one photo each.
            counts = Counter(take.person for take, _ in frames)
            within = np.array([counts[take.person] ** -0.6 for take, _ in frames])
            self._frames += frames
            weights.append(_SHARES[kind] * within / within.sum())
        self._cumulative = np.concatenate(weights).cumsum()

    def batch(self) -> tuple[Floats, Floats]:
        """Pixels of eyes, mirrored to look like right ones, and targets, NaN where unknown."""
        pixels, targets = zip(*(self._eye(*frame) for frame in self._draw(BATCH)), strict=True)
        return np.array(pixels, np.float32), np.array(targets, np.float32)

    def crops(self, count: int) -> Floats:
        """Whole crops, of both eyes."""
        patches = (take.patches[index] for take, index in self._draw(count))
        return np.array([Viewing(self._rng, self._size, p, self._cloths).crop(p) for p in patches])

    def _draw(self, count: int) -> list[tuple[Take, int]]:
        picks = np.searchsorted(self._cumulative, self._rng.random(count) * self._cumulative[-1])
        return [self._frames[pick] for pick in picks]

    def _eye(self, take: Take, index: int) -> tuple[Floats, Floats]:
        side, patch = self._rng.integers(2), take.patches[index]
        if _kind(take, index) == "real squeeze" and self._rng.random() < 0.5:
            # Real squeezes are so few that they would be learned by heart, so they are blended.
            other, share = (
                self._squeezes[self._rng.integers(len(self._squeezes))],
                self._rng.uniform(0, 0.5),
            )
            gain = (patch.std() + 1) / (other.std() + 1)
            offset = share * (patch.mean() - gain * other.mean())
            patch = cv2.addWeighted(patch, 1 - share, other, share * gain, offset)
        viewing = Viewing(self._rng, self._size, patch, self._cloths)
        crop, hidden = viewing.crop(patch), viewing.hidden[side]
        target = np.concatenate(
            [[0], take.eyes[index, side], eye_shapes(take.shapes[index])[side, :4]]
        )
        if hidden > 0.4:
            target[:] = np.nan
        if hidden > 0.8:
            target[[Estimate.COVERED, Estimate.CLOSURE]] = 1, 0
        return (crop[:, ::-1] if side else crop)[:, : self._size[1]], target


def train_encoder(
    encoder: Encoder, sampler: EyeSampler, steps: int, rate: float, advance: Callable[[], None]
) -> None:
    """`advance` is called after each step."""
    encoder.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in encoder.parameters() if p.ndim > 1], "weight_decay": 0.08},
        {"params": [p for p in encoder.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), fused=True)
    schedule = LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1, 1.3 * (1 - step / steps)))
    for _ in range(steps):
        pixels, targets = map(torch.from_numpy, sampler.batch())
        # Labels are a model's, and some are wrong, so certainty is never asked for.
        softened = targets.nan_to_num() * 0.98 + 0.01
        losses = functional.binary_cross_entropy_with_logits(
            encoder.eye(pixels)[1], softened, reduction="none"
        )
        encoder.zero_grad()
        torch.autograd.backward((losses * ~targets.isnan() * _LOSS_WEIGHTS).mean())
        optimiser.step()
        schedule.step()
        advance()
    encoder.eval()
