"""`eyesign train bank`."""

from pathlib import Path
from typing import Annotated

import typer

from eyesign.core.errors import EyesignError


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
        try:
            from eyesign.training.landmarks.shipped import bank_from_portraits_and_rigs
        except ModuleNotFoundError as error:
            raise EyesignError(
                f"Rendering faces needs {error.name}: install eyesign with its `train` extra"
            ) from error
        bank = bank_from_portraits_and_rigs(folder)
    else:
        from eyesign.training.landmarks.building import bank_from_folder

        bank = bank_from_folder(folder)
    bank.save(out)
    typer.echo(f"Wrote {len(bank)} faces to {out} ({out.stat().st_size / 1e6:.1f} MB)")
