"""eyesign's own command line: how it starts another copy, and keeps passwords out of `ps`."""

import ctypes
import subprocess
import sys

from eyesign.core.video import addresses


def command(*words: str) -> list[str]:
    # -P keeps a folder called `eyesign` in the working directory from being imported instead.
    program = [] if getattr(sys, "frozen", False) else ["-P", "-m", "eyesign.app"]
    return [sys.executable, *program, *words]


def arguments() -> list[str]:
    """Return this process's, with a stand-in for each address that may hold a login or a token.

    A restart is handed its real cameras privately, or finds them in the settings.
    """
    return [
        f"{addresses.stand_in(each)}-{n}" if addresses.is_secret(each) else each
        for n, each in enumerate(sys.argv[1:])
    ]


def hide_passwords() -> None:
    """Rewrite what other programs see of this process's command line."""
    if (shown := arguments()) == sys.argv[1:]:
        return
    if sys.platform == "win32":
        # Other programs read the very buffer that Windows gives here. It cannot grow.
        ctypes.windll.kernel32.GetCommandLineW.restype = ctypes.c_void_p
        buffer = ctypes.windll.kernel32.GetCommandLineW()
        size = 2 * ctypes.windll.kernel32.lstrlenW(ctypes.c_void_p(buffer))
        line = subprocess.list2cmdline(command(*shown)).encode("utf-16-le", "replace")
        ctypes.memmove(buffer, line.ljust(size, b"\0"), size)
    else:
        import setproctitle

        setproctitle.setproctitle(" ".join(["eyesign", *shown]))
