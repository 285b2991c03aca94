"""Starts eyesign at login, in each system's own way."""

import plistlib
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from eyesign.app.host import launcher, windows
from eyesign.core.system import atomic

_WINDOWS_KEY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"
_NATIVE = QSettings.Format.NativeFormat


def is_on() -> bool:
    if sys.platform == "win32":
        key = QSettings(_WINDOWS_KEY, _NATIVE)
        return key.contains("eyesign") and not windows.blocks_autostart()
    return _path().exists()


def switch(on: bool) -> None:
    if sys.platform == "win32":
        QSettings(rf"HKEY_CURRENT_USER\{windows.APPROVAL_KEY}", _NATIVE).remove("eyesign")
        key = QSettings(_WINDOWS_KEY, _NATIVE)
        if on:
            key.setValue("eyesign", subprocess.list2cmdline(_without_console()))
        else:
            key.remove("eyesign")
    elif on:
        _path().parent.mkdir(parents=True, exist_ok=True)
        atomic.write(_path(), _entry())
    else:
        _path().unlink(missing_ok=True)


def _without_console() -> list[str]:
    """Return the command that opens no console, since closing one would end the watching."""
    program, *arguments = launcher.command()
    twins = {"python.exe": "pythonw.exe", "eyesign.exe": "eyesign-window.exe"}
    path = Path(program)
    windowed = path.with_name(twins.get(path.name.lower(), path.name))
    return [str(windowed if windowed.exists() else path), *arguments]


def _path() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents/eyesign.plist"
    return platformdirs.user_config_path() / "autostart/eyesign.desktop"


def _entry() -> bytes:
    if sys.platform == "darwin":
        agent = {"Label": "eyesign", "ProgramArguments": launcher.command(), "RunAtLoad": True}
        # macOS gives it the app's leave to use the local network, and would not ask for another.
        agent["AssociatedBundleIdentifiers"] = ["app.eyesign"]
        # Without these, launchd would kill the supervisor along with a crashed watcher, and
        # would throttle the processor and the disk.
        return plistlib.dumps(agent | {"AbandonProcessGroup": True, "ProcessType": "Interactive"})
    # A desktop entry escapes twice: once for the argument, and once for the value that holds it.
    quoted = ['"' + re.sub(r'(["`$\\])', r"\\\1", part) + '"' for part in launcher.command()]
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=eyesign\nExec={line}\n".encode()
