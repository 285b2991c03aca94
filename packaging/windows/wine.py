"""A new Windows computer under Wine, on a virtual screen. What Wine lacks is added here alone."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from windows.build import PYTHON, WORK, from_conda, run

USER = "山田 花子"
# Wine's ucrtbase lacks crealf, which NumPy calls, and Wine 8 aborts when Python asks WMI anything.
_OVERRIDES = "ucrtbase,mscms=n,b;wbemprox,mscoree,mshtml,winedbg.exe,winemenubuilder.exe="
_COLOURS = "OpenColorProfileW WcsCreateIccProfile GetColorProfileFromHandle CloseColorProfile"
# What Wine 8 lacks, as each DLL's exports. Extensions in Rust need the first. Qt asks
# the second for the screen's colour profile, and goes on if it is given nothing.
_STAND_INS = {
    "bcryptprimitives": ["ProcessPrng = advapi32.SystemFunction036"],
    "mscms": [f"{name} = nothing" for name in _COLOURS.split()],
}
# Qt passes over a loudspeaker that has no container ID, and Wine 8 gives none.
_NAME_LOUDSPEAKERS = r"""
import ctypes, winreg as r
ctypes.windll.winmm.waveOutGetNumDevs()
path = r"Software\Microsoft\Windows\CurrentVersion\MMDevices\Audio\Render"
outputs = r.OpenKey(r.HKEY_LOCAL_MACHINE, path)
for number in range(r.QueryInfoKey(outputs)[0]):
    key = r.CreateKey(outputs, r.EnumKey(outputs, number) + r"\Properties")
    built_in = "{00000000-0000-0000-FFFF-FFFFFFFFFFFF}"
    r.SetValueEx(key, "{8C7ED206-3F8A-4827-B3AB-AE9E1FAEFC6C},2", 0, r.REG_SZ, built_in)
"""


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def computer(name, language):
    """Yields its drive C, and a folder with a Python for it. `wine` runs there until the end."""
    prefix, python = WORK / name / "prefix", WORK / name / "python"
    shutil.rmtree(prefix.parent, ignore_errors=True)
    prefix.mkdir(parents=True)
    from_conda(python, f"python={PYTHON}", "icu")
    run("localedef", "-i", language, "-f", "UTF-8", prefix.parent / f"{language}.UTF-8")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        # The user's own journal, screen and network must stay out of reach.
        for variable in ("EYESIGN_HOME", "PYTHONPATH", "QT_QPA_PLATFORM", "WAYLAND_DISPLAY"):
            os.environ.pop(variable, None)
        os.environ.update(
            DISPLAY=f":{int(screen.stdout.readline())}",
            EYESIGN_SEARCH_PORT="none",
            HOME=str(prefix.parent),
            LC_ALL=f"{language}.UTF-8",
            LOCPATH=str(prefix.parent),
            USER=USER,
            WINEDEBUG="-all",
            WINEDLLOVERRIDES=_OVERRIDES,
            WINEPREFIX=str(prefix),
        )
        try:
            run("wineboot", "--init", stderr=subprocess.DEVNULL)
            run("wine", "winecfg", "-v", "win10", stderr=subprocess.DEVNULL)
            run("wineserver", "--wait")
            _add_what_windows_has(prefix / "drive_c/windows", python)
            yield prefix / "drive_c", python
        finally:
            subprocess.run(["wineserver", "--kill"])
            screen.terminate()


def connect_loudspeakers(python):
    pipes = {"input": _NAME_LOUDSPEAKERS.encode(), "capture_output": True}
    subprocess.run(["wine", python / "python.exe"], check=True, **pipes)


def _add_what_windows_has(windows, conda):
    system = windows / "system32"
    for library in (conda / "ucrtbase.dll", *conda.glob("Library/bin/icu*.dll")):
        shutil.copy(library, system)
    (system / "nothing.c").write_text("void *nothing(void) { return 0; }")
    for name, exports in _STAND_INS.items():
        (system / f"{name}.def").write_text("\n".join(["EXPORTS", *exports, ""]))
        parts = ["nothing.c", f"{name}.def"]
        run("x86_64-w64-mingw32-gcc", "-shared", *parts, "-o", f"{name}.dll", cwd=system)
    for name in ("DejaVuSans.ttf", "ipagp.ttf"):
        for font in Path("/usr/share/fonts").rglob(name):
            shutil.copy(font, windows / "Fonts")
