"""The paper's figures 3 to 6 and 8, from our runs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from eyesign.models.landmarks.shapes import PAPER_49, PAPER_66, mean_shape
from eyesign.training.landmarks.experiments import Experiments, Method, Run

TITLES = {"lfpw": "LFPW", "helen": "Helen"}
_STYLES = {
    Method.LOCAL_EXEMPLARS: "C0-",
    Method.GLOBAL_EXEMPLARS: "C0--",
    Method.LOCAL_CLM: "C1-",
    Method.GLOBAL_CLM: "C1--",
    Method.COARSE_TO_FINE: "k-",
}
_ERROR = "Error / distance between pupils"


def draw_curves(experiments: Experiments, path: Path) -> None:
    """Cumulative error, from Viola-Jones boxes."""
    figure = Figure((10, 7), layout="constrained")
    for row, (name, other) in zip(figure.subplots(2, 2), (TITLES, reversed(TITLES)), strict=True):
        curves = [
            (Run(name, name, method), style, str(method)) for method, style in _STYLES.items()
        ]
        curves.append(
            (
                Run(other, name, Method.LOCAL_EXEMPLARS),
                "C2:",
                "Local GP + exemplars, other set's bank",
            )
        )
        for axes, points in zip(row, (PAPER_49, PAPER_66), strict=True):
            for run, style, label in curves:
                errors = np.sort(experiments.errors(run)[:, points].mean(axis=1))
                axes.plot(errors, np.arange(1, len(errors) + 1) / len(errors), style, label=label)
            axes.set(title=f"{TITLES[name]}, {len(points)} points", xlim=(0.02, 0.14), ylim=(0, 1))
            axes.set(xlabel=_ERROR, ylabel="Share of faces")
            axes.grid(alpha=0.3)
    figure.axes[0].legend(loc="lower right", fontsize="small")
    figure.savefig(path, dpi=90)


def draw_details(experiments: Experiments, sweep: Sequence[int], path: Path) -> None:
    """Each point's error on Helen, what local inference gains there, and the sweep on LFPW."""
    figure = Figure((12, 3.8), layout="constrained")
    face, gains, swept = figure.subplots(1, 3)
    local, baseline = (
        experiments.errors(Run("helen", "helen", method)).mean(axis=0)
        for method in (Method.LOCAL_EXEMPLARS, Method.GLOBAL_EXEMPLARS)
    )
    mean = mean_shape(np.array([photo.points for photo in experiments.photos("helen", "testset")]))
    pupils = np.linalg.norm(mean[36:42].mean(axis=0) - mean[42:48].mean(axis=0))
    for point in PAPER_66:
        face.add_patch(Circle(mean[point], local[point] * pupils, alpha=0.4))
    face.set(title="Mean error of each point, to scale (Helen)", xlim=(20, 140), ylim=(140, 20))
    face.set(aspect="equal", xticks=[], yticks=[])

    gains.bar(PAPER_66, (local / baseline)[PAPER_66])
    gains.axhline(1, color="k", linewidth=1)
    gains.set_xticks([8, 21.5, 31, 41.5, 58], ["jaw", "brows", "nose", "eyes", "mouth"])
    gains.set(title="Local error / global error (Helen)")

    runs = [Run("lfpw", "lfpw", Method.LOCAL_EXEMPLARS, faces=faces) for faces in sweep]
    for points in (PAPER_66, PAPER_49):
        means = [experiments.errors(run)[:, points].mean() for run in runs]
        swept.semilogx(sweep, means, "o-", label=f"{len(points)} points")
    swept.set_xticks(sweep, map(str, sweep))
    swept.set(title="Number of nearest faces (LFPW)", xlabel="Faces", ylabel=_ERROR)
    swept.legend()
    figure.savefig(path, dpi=90)
