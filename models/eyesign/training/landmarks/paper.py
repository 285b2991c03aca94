"""Reproduces the local-GP paper: `python -m eyesign.training.landmarks.paper DATA OUT`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from eyesign.core.errors import EyesignError
from eyesign.core.types import Floats
from eyesign.models.landmarks.shapes import PAPER_49, PAPER_66
from eyesign.training.landmarks import figures
from eyesign.training.landmarks.experiments import Boxes, Experiments, Method, Run

SWEEP = (10, 20, 30, 50, 75, 100, 150, 300)
# Tables 2 and 3 of the paper: mean, standard deviation and median, each for 49/66 points.
_PUBLISHED = {
    "lfpw": {
        Method.LOCAL_EXEMPLARS: "0.058/0.072 | 0.022/0.031 | 0.052/0.064",
        Method.GLOBAL_EXEMPLARS: "0.066/0.084 | 0.035/0.047 | 0.057/0.071",
        Method.LOCAL_CLM: "0.063/0.075 | 0.024/0.034 | 0.059/0.066",
        Method.GLOBAL_CLM: "0.073/0.086 | 0.034/0.044 | 0.063/0.072",
    },
    "helen": {
        Method.LOCAL_EXEMPLARS: "0.062/0.078 | 0.024/0.029 | 0.058/0.070",
        Method.GLOBAL_EXEMPLARS: "0.074/0.092 | 0.035/0.042 | 0.067/0.081",
        Method.LOCAL_CLM: "0.067/0.083 | 0.028/0.035 | 0.062/0.073",
        Method.GLOBAL_CLM: "0.079/0.095 | 0.035/0.044 | 0.069/0.082",
    },
}


def summary(errors: Floats) -> list[str]:
    """The mean, standard deviation and median over faces, each for 49/66 points."""
    inner, whole = errors[:, PAPER_49].mean(axis=1), errors[:, PAPER_66].mean(axis=1)
    return [f"{of(inner):.3f}/{of(whole):.3f}" for of in (np.mean, np.std, np.median)]


def tables(experiments: Experiments) -> Iterator[str]:
    """Lines of Markdown, each as soon as its runs are done."""
    for name, published in _PUBLISHED.items():
        yield from _heading(figures.TITLES[name], "Method", "Boxes", "Mean", "Std", "Median")
        for method in Method:
            if method in published:
                yield _row(method, "*the paper*", published[method])
            for boxes in Boxes:
                yield _row(
                    method, boxes, *summary(experiments.errors(Run(name, name, method, boxes)))
                )

    compared = (Method.LOCAL_EXEMPLARS, Method.GLOBAL_EXEMPLARS)
    yield from _heading("Across data sets", "Bank", "Test", *compared)
    for train, test in (("helen", "lfpw"), ("lfpw", "helen")):
        means = [summary(experiments.errors(Run(train, test, method)))[0] for method in compared]
        yield _row(figures.TITLES[train], figures.TITLES[test], *means)

    yield from _heading("Number of nearest faces, on LFPW", "Faces", *map(str, SWEEP))
    runs = [Run("lfpw", "lfpw", Method.LOCAL_EXEMPLARS, faces=faces) for faces in SWEEP]
    yield _row("Mean", *(summary(experiments.errors(run))[0] for run in runs))


def _heading(title: str, *columns: str) -> list[str]:
    return ["", f"### {title}", "", _row(*columns), "|---" * len(columns) + "|"]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def reproduce(
    data: Annotated[Path, typer.Argument(help="The folder that holds landmarks/.")],
    out: Annotated[Path, typer.Argument(help="For figures and finished runs, which are reused.")],
) -> None:
    """Print the paper's tables with our figures beside its own, and draw its plots."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        experiments = Experiments(data / "landmarks", out)
        for line in tables(experiments):
            typer.echo(line)
        figures.draw_curves(experiments, out / "landmarks-curves.png")
        figures.draw_details(experiments, SWEEP, out / "landmarks-details.png")
    except (EyesignError, OSError) as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(reproduce)
