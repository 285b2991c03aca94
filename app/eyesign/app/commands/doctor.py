"""`eyesign doctor`."""

from typing import Annotated

import typer

from eyesign.core.errors import EyesignError


def doctor(
    download: Annotated[
        bool, typer.Option("--download", help="Only fetch Google's face model, if it is missing.")
    ] = False,
) -> None:
    """Check cameras, models, sound, disk and speed."""
    if download:
        from eyesign.models.trackers import bundle

        bundle.ensure()
        return
    from eyesign.app.terminal.checkup import CHECKS

    failed = False
    for name, check in CHECKS.items():
        try:
            fine, finding = check()
            mark = "ok" if fine else "note"
        except (EyesignError, OSError, ImportError) as error:
            mark, finding, failed = "FAIL", str(error), True
        typer.echo(f"{mark:<5}{name}: {finding}")
    raise typer.Exit(int(failed))
