"""The `eyesign` command."""

import io
import logging
import os
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import Annotated

import typer

from eyesign.app.commands import analyze, doctor, evaluate, export, watch
from eyesign.app.commands.landmarks import landmarks
from eyesign.app.commands.teach import teach
from eyesign.app.commands.train import train
from eyesign.core.config import MAX_PIXELS
from eyesign.core.errors import EyesignError
from eyesign.core.system import paths
from eyesign.core.system.memory import reuse_memory

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (watch.demo, watch.watch, analyze.analyze, export.export, evaluate.evaluate):
    app.command()(command)
app.command()(teach)
app.command()(landmarks)
app.command()(watch.phones)
app.command()(watch.trust)
app.command()(doctor.doctor)
app.add_typer(train, name="train")
# eyesign starts these for itself. They are not for users, and may change.
app.command(hidden=True)(watch.guard)
app.command(hidden=True)(analyze.work)


@app.callback(invoke_without_command=True)
def eyesign(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Watches a face for strong eye closure. With no command, opens the window."""
    if version:
        from importlib.metadata import version as version_of

        typer.echo(f"eyesign {version_of('eyesign')}")
        raise typer.Exit
    if context.invoked_subcommand != "train":
        # The work is already spread over cameras and stages, and idle pool threads would spin.
        for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
            os.environ.setdefault(variable, "1")
        reuse_memory()
    # OpenCV then refuses a larger picture from its header, before it takes the memory.
    os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = str(MAX_PIXELS)
    # Qt's sound library lists what it could not find as soon as it is imported.
    os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia.*=false")
    _log_to_file()
    if context.invoked_subcommand is None:
        from eyesign.app.window.launch import open_window

        raise typer.Exit(open_window())


def main() -> None:
    # Names may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    _keep_own_stderr()
    try:
        app(prog_name="eyesign")
    except (EyesignError, OSError) as error:
        typer.echo(f"eyesign: {error}", err=True)
        sys.exit(1)
    except Exception as error:
        logging.getLogger(__name__).exception("A command failed")
        typer.echo(
            f"eyesign failed ({error!r}). Details are in eyesign.log in its folder.", err=True
        )
        sys.exit(1)


def _keep_own_stderr() -> None:
    """Give Python its own copy of descriptor 2, which is silenced while MediaPipe loads."""
    if (usual := sys.__stderr__) and sys.stderr is usual:
        raw = open(os.dup(2), "wb", buffering=0)  # noqa: PTH123, SIM115
        sys.stderr = io.TextIOWrapper(raw, usual.encoding, "backslashreplace", write_through=True)


def _log_to_file() -> None:
    logger = logging.getLogger("eyesign")
    logger.handlers = [logging.NullHandler()]
    logging.raiseExceptions = False
    # A home that cannot be written must not stop the watching.
    with suppress(OSError):
        path = paths.home() / "eyesign.log"
        handler = _PrivateLog(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
        logger.addHandler(handler)


class _PrivateLog(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)
            os.chmod(self.baseFilename, 0o600)  # noqa: PTH101
