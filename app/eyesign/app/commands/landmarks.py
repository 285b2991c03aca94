"""`eyesign landmarks`."""

import os
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyesign.core.errors import EyesignError

if TYPE_CHECKING:
    from eyesign.core.types import Floats

# Part of each fit holds Python's lock, so more threads would mostly wait.
_MOST_THREADS = 3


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

    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot make the folder {out}: {error.strerror or error}") from error
    # The fitter takes a second to make, which a picture that is refused does not wait for.
    make_fitter = cache(partial(StillFitter, load_bank(bank) if bank else shipped_bank()))
    making = threading.Lock()

    def points_of(image: Path) -> "Floats":
        picture = read_picture(image)
        with making:
            fitter = make_fitter()
        if (best := fitter.best(picture)) is None:
            raise EyesignError(f"No face found in {image}")
        if not best.believed:
            raise EyesignError(f"No face found in {image}: the best fit is too doubtful to write")
        return best.points

    # Keyed without case, which most desktop file systems ignore.
    written: dict[str, Path] = {}
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    images = list(dict.fromkeys(images))
    try:
        fits = deque(pool.submit(points_of, image) for image in images)
        for image in images:
            # A failed fit holds on to its picture, so none is kept.
            fit = fits.popleft()
            target = out / f"{image.stem}.pts"
            try:
                if earlier := written.get(target.name.casefold()):
                    raise EyesignError(
                        f"Skipped {image}: {target} already holds the points of {earlier}"
                    )
                write_pts(target, fit.result())
                written[target.name.casefold()] = image
            except EyesignError as error:
                typer.echo(error, err=True)
    finally:
        pool.shutdown(cancel_futures=True)
    typer.echo(f"Wrote {len(written)} of {len(images)} .pts files to {out}")
    if len(written) < len(images):
        raise typer.Exit(1)
