"""Keeps a watch going on Windows: at full speed, and again after an update's restart."""

import ctypes
import subprocess
import sys
from contextlib import suppress

from eyesign.app.host import launcher
from eyesign.core.monitor.snapshot import Notice

_UPDATE_KEY = r"SOFTWARE\Microsoft\Windows\CurrentVersion\WindowsUpdate\Auto Update\RebootRequired"
APPROVAL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
# The supervisor deals with these two, and asks nobody first.
_NOT_AFTER_CRASH_OR_HANG = 1 | 2
_POWER_THROTTLING, _EXECUTION_SPEED = 4, 1


def keep_watching(restart: bool) -> None:
    """Opt out of EcoQoS, and say whether to run this command again once Windows has restarted."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        # Its version, what the program decides for itself, and which of that is throttled.
        state, this = (ctypes.c_uint32 * 3)(1, _EXECUTION_SPEED, 0), ctypes.c_void_p(-1)
        kernel.SetProcessInformation(this, _POWER_THROTTLING, state, ctypes.sizeof(state))
        # Windows adds the program's name, and takes an empty line for "do not restart".
        line = subprocess.list2cmdline(launcher.command(*launcher.arguments())[1:]) or " "
        kernel.RegisterApplicationRestart(line if restart else "", _NOT_AFTER_CRASH_OR_HANG)


def warnings() -> list[Notice]:
    """Return a warning while Windows Update waits for a quiet hour in which to restart."""
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _UPDATE_KEY):
            return [Notice("Windows may restart tonight for an update. Restart it before bedtime.")]
    return []


def blocks_autostart() -> bool:
    """Return whether eyesign is switched off under Startup apps, which leaves its entry there."""
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, APPROVAL_KEY) as key:
            return any(byte % 2 for byte in winreg.QueryValueEx(key, "eyesign")[0][:1])
    return False
