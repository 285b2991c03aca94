"""`eyesign landmarks`."""

from pathlib import Path
from typing import Annotated

import typer

from eyesign.core.errors import EyesignError


def landmarks(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures of faces.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the .pts files.")],
    bank: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A bank from `eyesign train bank`.")
    ] = None,
) -> None:
    """Write the 68 landmarks of each picture's largest face to DIR/<name>.pts."""
    from eyesign.models.landmarks.bank import load_bank, shipped_bank
    from eyesign.models.landmarks.pts import read_picture, write_pts
    from eyesign.models.landmarks.still import StillFitter

    fitter = StillFitter(shipped_bank() if bank is None else load_bank(bank))
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot make the folder {out}: {error.strerror or error}") from error

    # Keyed without case, which most desktop file systems ignore.
    written: dict[str, Path] = {}
    failed = False
    for image in dict.fromkeys(images):
        target = out / f"{image.stem}.pts"
        try:
            if earlier := written.get(target.name.casefold()):
                raise EyesignError(
                    f"Skipped {image}: {target} already holds the points of {earlier}"
                )
            points = fitter.fit(read_picture(image))
            if points is None:
                raise EyesignError(f"No face found in {image}")
            write_pts(target, points)
            written[target.name.casefold()] = image
        except EyesignError as error:
            typer.echo(error, err=True)
            failed = True
    typer.echo(f"Wrote {len(written)} of {len(set(images))} .pts files to {out}")
    if failed:
        raise typer.Exit(1)
