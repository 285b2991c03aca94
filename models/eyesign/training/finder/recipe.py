"""The whole of `eyesign train finder`: scenes, training, export."""

from contextlib import closing
from itertools import cycle
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eyesign.core.errors import EyesignError
from eyesign.core.system.atomic import replacing
from eyesign.core.types import Floats
from eyesign.models.trackers.finder import Finder, Output
from eyesign.models.trackers.mediapipe import MediaPipeTracker
from eyesign.training.descent import descend
from eyesign.training.detector.export import graph_of, quantised
from eyesign.training.detector.photos import labelled_photos, unlabelled_photos
from eyesign.training.detector.proposals import placed, proposer
from eyesign.training.finder.views import ViewSampler, photo_scenes, rendered_scenes
from eyesign.training.networks.finder import finder_net
from eyesign.training.rendering.rig import Rig

BATCH, RENDERS, _CALIBRATING_VIEWS = 64, 1800, 256
_PLACE = slice(Output.X, Output.RIGHT_SEEN)
_PLACE_WEIGHTS = torch.tensor([2.0, 2.0, 3.0, 2.5]).view(1, -1, 1, 1)


def train(data: Path, out: Path, *, yunet: Path | None, steps: int, seed: int = 0) -> None:
    """Train on the `train` photos and the rigs in `data`, and write the graph to `out`."""
    torch.manual_seed(seed)
    rng, rig, net = np.random.default_rng(seed), Rig(data / "rigs"), finder_net()
    photos = labelled_photos(data, "train") + unlabelled_photos(data)
    if not any(photo.label == "empty" for photo in photos):
        raise EyesignError(f"Nothing to learn from: {data / 'bedside'} shows no empty bed.")
    with replacing(out) as temporary:
        with closing(MediaPipeTracker()) as tracker:
            scenes = list(photo_scenes(placed(photos, proposer(yunet), tracker)))
        rooms = [each for each in scenes if each.kind == "empty"]
        scenes += rendered_scenes(rig, rooms, RENDERS, rng)
        sampler = ViewSampler(scenes, rng)
        _fit(net, sampler, steps)
        temporary.write_bytes(finder_graph(net, sampler.draw(_CALIBRATING_VIEWS)[0]))


def finder_graph(net: nn.Sequential, views: Floats) -> bytes:
    """Return the graph, in 8 bits between its first layer and its last."""
    graph = graph_of(
        net, {"views": torch.from_numpy(views[:1])}, ["cells"], {2: "height", 3: "width"}
    )
    return quantised(graph, lambda name: not name.startswith(("/0/", f"/{len(net) - 1}/")), views)


def _tiled(batch: Tensor) -> Tensor:
    """Lay views 4 x 4, so that cells also meet neighbours, as in a search, and not only an edge."""
    _, planes, height, width = batch.shape
    grid = batch.reshape(-1, 4, 4, planes, height, width).permute(0, 3, 1, 4, 2, 5)
    return grid.reshape(-1, planes, 4 * height, 4 * width)


def _untiled(batch: Tensor) -> Tensor:
    _, planes, height, width = batch.shape
    grid = batch.reshape(-1, planes, 4, height // 4, 4, width // 4).permute(0, 2, 4, 1, 3, 5)
    return grid.reshape(-1, planes, height // 4, width // 4)


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    chances = (
        functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none") * known
    )
    places = functional.smooth_l1_loss(outputs, targets, reduction="none", beta=0.04) * known
    placing = (places[:, _PLACE] * _PLACE_WEIGHTS).sum()
    eyes = chances[:, Output.RIGHT_SEEN :].sum()
    return torch.div(2 * chances[:, Output.HEAD].sum() + 0.5 * placing + 0.25 * eyes, len(outputs))


def _fit(net: nn.Sequential, sampler: ViewSampler, steps: int) -> None:
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    # Following climbs to whatever is most like a head, which random views seldom show.
    hunter = Finder(torch.no_grad()(lambda v: net(torch.from_numpy(v)[None, None])[0].numpy()))
    tiling = cycle((False, True))

    def loss() -> Tensor:
        net.eval()
        sampler.hunt(hunter)
        net.train()
        views, targets = map(torch.from_numpy, sampler.draw(BATCH))
        outputs = _untiled(net(_tiled(views))) if next(tiling) else net(views)
        imagined = (outputs[:, Output.HEAD] > -1) & (targets[:, Output.HEAD] == 0)
        sampler.note(imagined.flatten(1).any(1).nonzero()[:, 0].tolist())
        return _loss(outputs, targets)

    *filters, last = (each for each in net.parameters() if each.ndim > 1)
    others = [last, *(each for each in net.parameters() if each.ndim == 1)]
    adam = torch.optim.AdamW(others, 4e-3, weight_decay=0, fused=True)
    descend("Training", loss, steps, adam, Muon(filters, {"lr": 1}), warming=50, cooling=1.25)
    net.eval()


class Muon(torch.optim.Optimizer):
    """Orthogonal steps (Jordan and others, 2024), which need far fewer batches than Adam's.

    torch's own are in 16 bits, which a CPU does slowly.
    """

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
            x = weights.grad.lerp(momentum.lerp_(weights.grad, 0.1), 0.9).flatten(1)
            x = x / (x.norm() + 1e-7)
            for _ in range(4):
                square = x @ x.T
                x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
            weights.mul_(1 - 6e-4 * group["lr"])
            weights.sub_(x.view(weights.shape), alpha=0.018 * group["lr"])
