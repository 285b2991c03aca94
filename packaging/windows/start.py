"""What the installed eyesign.exe and eyesign-window.exe run."""

import ctypes
import os
import sys

_ERROR_ICON = 0x10


def main():
    # As under PyInstaller, this says that sys.executable is eyesign itself.
    sys.frozen = True
    sys.argv[0] = sys.executable
    # Nobody may be there after a restart, and the supervisor must see a failure to try again.
    by_hand = sys.stderr is None and "EYESIGN_HANDOVER" not in os.environ
    try:
        from eyesign.app import cli

        cli.main()
    except BaseException as stop:
        # With no console, a failure to open the window would show as nothing at all.
        cause = stop.__context__ if isinstance(stop, SystemExit) else stop
        # Typer ends every command with an exception that has an exit code, even when all is well.
        if by_hand and cause and not hasattr(cause, "exit_code"):
            ctypes.windll.user32.MessageBoxW(None, str(cause), "eyesign", _ERROR_ICON)
        raise
