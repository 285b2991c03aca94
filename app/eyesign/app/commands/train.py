"""`eyesign train`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from eyesign.core.errors import EyesignError

train = typer.Typer(
    help="Rebuild the shipped models, or train on your own data.", no_args_is_help=True
)
YuNetFile = Annotated[
    Path | None,
    typer.Option(help="YuNet's ONNX file, to find the faces in photos as for the shipped models."),
]


@contextmanager
def _training_extra() -> Iterator[None]:
    """Explain an import that fails for want of the `train` extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise EyesignError(
            f"Training needs {error.name}: install eyesign's `train` extra."
        ) from error


@train.command("detector")
def train_detector(
    out: Annotated[Path, typer.Option(help="Folder for the model, to pass to --model.")],
    data: Annotated[
        Path | None, typer.Option(help="The project's data folder: clips, stills, rigs and so on.")
    ] = None,
    labels: Annotated[
        Path | None,
        typer.Option(help="Labels of your own videos. Splits dev and test are left out."),
    ] = None,
    multiface: Annotated[
        Path | None, typer.Option(help="A Multiface folder with frame classes in labels.csv.")
    ] = None,
    resnet: Annotated[
        Path | None,
        typer.Option(help="Start from timm's ResNet-18 (.safetensors), as the shipped model did."),
    ] = None,
    published: Annotated[
        bool,
        typer.Option("--published", help="Use the paper's network sizes, which are far slower."),
    ] = False,
    checkpoint: Annotated[
        Path | None, typer.Option(help="Start from GC2SA-Net.pth. This implies --published.")
    ] = None,
    yunet: YuNetFile = None,
    steps: Annotated[int, typer.Option(min=1, help="Batches to train the encoder on.")] = 4000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the strong-eye-closure detector on any mix of --data, --labels and --multiface."""
    if not (data or labels or multiface):
        raise typer.BadParameter("Give at least one of --data, --labels and --multiface.")
    if resnet and (published or checkpoint):
        raise typer.BadParameter("--resnet goes with neither --published nor --checkpoint.")
    with _training_extra():
        from eyesign.training.detector import material, recipe

    sources = material.Sources(data, labels, multiface, yunet)
    recipe.train(sources, out, steps, seed, published, checkpoint, resnet)
    typer.echo(f"Saved the detector. Use it with --model {out}")


@train.command("finder")
def train_finder(
    data: Annotated[Path, typer.Option(help="The project's data folder: photos, rigs and so on.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The ONNX file to write.")],
    yunet: YuNetFile = None,
    steps: Annotated[int, typer.Option(min=1, help="Batches to train on.")] = 15000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the network that finds and follows heads and eyes."""
    with _training_extra():
        from eyesign.training.finder import recipe

    recipe.train(data, out, yunet=yunet, steps=steps, seed=seed)
    typer.echo(f"Saved the finder as {out}")


@train.command("bank")
def train_bank(
    folder: Annotated[
        Path,
        typer.Argument(
            help="Your own pictures, each beside a .pts file of 68 points. "
            "Or the data folder, with portraits/ and rigs/, to rebuild the shipped bank."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the bank.")],
) -> None:
    """Build a bank of faces for the landmark fitter."""
    if not out.parent.is_dir() or out.is_dir():
        raise EyesignError(f"Cannot write {out}: it must be a file in a folder that exists")
    if (folder / "portraits").is_dir() and (folder / "rigs").is_dir():
        with _training_extra():
            from eyesign.training.landmarks.shipped import bank_from_portraits_and_rigs
        bank = bank_from_portraits_and_rigs(folder)
    else:
        from eyesign.training.landmarks.building import bank_from_folder

        bank = bank_from_folder(folder)
    bank.save(out)
    typer.echo(f"Wrote {len(bank)} faces to {out} ({out.stat().st_size / 1e6:.1f} MB)")
