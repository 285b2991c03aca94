"""Runs the tests under Wine, on the Windows wheels. The arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from windows import wine
from windows.build import ROOT, install_wheels, own_wheel

_NEED_TORCH = ("training", "models/trackers/test_fan.py")
# Wine 8 aborts in this function, and shutil can do without it.
_WITHOUT_COPY_FILE = "import _winapi; del _winapi.CopyFile2"


def main(options):
    wheel = own_wheel()
    models = os.environ.get("EYESIGN_MODELS") or ROOT.parent / "shared" / "models"
    with wine.computer("suite", "en_US") as (_, python):
        install_wheels(python / "Lib/site-packages", f"{wheel}[dev]")
        # The tests are of the source tree. Only the wheel's record of itself stays.
        shutil.rmtree(python / "Lib/site-packages/eyesign")
        os.environ.update(
            EYESIGN_MODELS=wine.windows_path(os.path.realpath(models)),
            PYTHONUTF8="1",
            WINEPATH=wine.windows_path(python / "Library/bin"),
        )
        sources = [wine.windows_path(ROOT / name) for name in ("app", "core", "models")]
        lines = [*sources, _WITHOUT_COPY_FILE]
        (python / "Lib/site-packages/eyesign.pth").write_text("\n".join(lines), "utf-8")
        ignored = [f"--ignore=tests/{path}" for path in _NEED_TORCH]
        command = ["wine", python / "python.exe", "-m", "pytest", "-q", *ignored, *options]
        # Python under Wine can write to a pipe, but not to a Unix file.
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.STDOUT, **pipes) as tests:
            for line in tests.stdout:
                print(line.decode("utf-8", "replace").rstrip(), flush=True)
        return tests.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
