"""The paper's Table I on the `dev` clips. Heads are trained anew on the shipped encoder."""

import pickle

import numpy as np
import torch
from dev_footage import DevFootage, arguments, total

from eyesign.core.config import GateKind
from eyesign.models.detectors.folder import Model, write_model
from eyesign.models.detectors.network import NetworkDetector
from eyesign.models.detectors.rule import RuleDetector
from eyesign.training.detector.export import head_graph
from eyesign.training.detector.learning import HEAD_STEPS, WINDOWS_PER_STEP, train_head
from eyesign.training.detector.material import Sources, gather
from eyesign.training.detector.windows import WindowMaker
from eyesign.training.networks.gc2sa import COMPACT
from eyesign.training.networks.head import Difference, WindowHead

SEEDS = (1, 2, 3)


def errors(tally):
    return tally.false_positives + tally.false_negatives


def main():
    options = arguments(__doc__).parse_args()
    torch.set_num_threads(1)
    source = options.model
    model, clips = Model(source), list(DevFootage(options).clips())
    stored, folder = options.cache / "material.pickle", options.cache / "head"
    if not stored.exists():
        stored.write_bytes(pickle.dumps(gather(Sources(options.data), np.random.default_rng(0))))
    takes = pickle.loads(stored.read_bytes()).takes
    maker = WindowMaker(takes, model.encode, model.crop, np.random.default_rng(0))
    folder.mkdir(exist_ok=True)
    rows = {}
    for seed in SEEDS:
        windows = maker.windows(HEAD_STEPS * WINDOWS_PER_STEP)
        for difference in Difference:
            torch.manual_seed(seed)
            head = WindowHead(COMPACT.embedding, difference)
            train_head(head, windows, HEAD_STEPS)
            graphs = (source / "encoder.onnx").read_bytes(), head_graph(head, COMPACT.embedding)
            write_model(folder, *graphs, model.crop, model.rate_hz, model.threshold)
            runs = {difference.name: (GateKind.ADAPTIVE, clips)}
            if difference is Difference.TEDE:
                runs["TEDE, paper's gate"] = GateKind.PAPER, clips
            for name, (gate, seen) in runs.items():
                rows.setdefault(name, []).append(total(NetworkDetector(folder, gate), seen))
    rows["Rule"] = [total(RuleDetector(), clips)]
    rows["Shipped"] = [total(NetworkDetector(source), clips)]

    baseline = np.mean([errors(tally) for tally in rows["NONE"]])
    print("| Model | P | R | F1 | BA | Error reduction, % | False alerts |")
    for name, tallies in rows.items():
        table = [
            (
                t.precision,
                t.recall,
                t.f1,
                t.balanced_accuracy,
                100 - 100 * errors(t) / baseline,
                t.false_alerts,
            )
            for t in tallies
        ]
        cells = [
            f"{np.mean(column):.{digits}f}"
            + (f" ± {np.std(column, ddof=1):.{digits}f}" if len(column) > 1 else "")
            for column, digits in zip(zip(*table, strict=True), (2, 2, 2, 2, 0, 1), strict=True)
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
