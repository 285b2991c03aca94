"""`eyesign landmarks`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyesign.core.errors import EyesignError

if TYPE_CHECKING:
    from eyesign.core.types import Floats, Tracker
    from eyesign.models.landmarks.still import StillFitter


def landmarks(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures of faces.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the .pts files.")],
    bank: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A bank from `eyesign train bank`.")
    ] = None,
) -> None:
    """Write the 68 landmarks of each picture's largest face to DIR/<name>.pts."""
    from eyesign.models.landmarks.bank import load_bank, shipped_bank
    from eyesign.models.landmarks.pts import write_pts
    from eyesign.models.landmarks.still import StillFitter

    faces = shipped_bank() if bank is None else load_bank(bank)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EyesignError(f"Cannot make the folder {out}: {error.strerror or error}") from error

    # Keyed without case, which most desktop file systems ignore.
    written: dict[str, Path] = {}
    failed = False
    with _scout() as scout:
        fitter = StillFitter(faces, scout)
        for image in dict.fromkeys(images):
            target = out / f"{image.stem}.pts"
            try:
                if earlier := written.get(target.name.casefold()):
                    raise EyesignError(
                        f"Skipped {image}: {target} already holds the points of {earlier}"
                    )
                write_pts(target, _points(fitter, image))
                written[target.name.casefold()] = image
            except EyesignError as error:
                typer.echo(error, err=True)
                failed = True
    typer.echo(f"Wrote {len(written)} of {len(set(images))} .pts files to {out}")
    if failed:
        raise typer.Exit(1)


@contextmanager
def _scout() -> Iterator["Tracker | None"]:
    """MediaPipe, if its model is there."""
    from eyesign.models.trackers import bundle

    try:
        bundle.read()
    except EyesignError:
        yield None
        return
    from eyesign.models.trackers.mediapipe import MediaPipeTracker

    with closing(MediaPipeTracker()) as tracker:
        yield tracker


def _points(fitter: "StillFitter", image: Path) -> "Floats":
    from eyesign.models.landmarks.pts import read_picture

    best = fitter.best(read_picture(image))
    if best is None:
        raise EyesignError(f"No face found in {image}")
    if not best.believed:
        raise EyesignError(f"No face found in {image}: the best fit is too doubtful to write")
    return best.points
