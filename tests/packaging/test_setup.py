import os
import runpy
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

RUN = Path(__file__).parents[2] / "packaging" / "run.py"
SETUP = runpy.run_path(str(RUN))


@pytest.mark.parametrize(
    ("computer", "named"),
    [
        (("win32", "win-amd64", "", (3, 14)), None),
        (("darwin", "arm64", "14.0\n", (3, 11)), None),
        (("linux", "x86_64", "2.34", (3, 11)), None),
        (("win32", "win-arm64", "", (3, 12)), "x64"),
        (("win32", "win32", "", (3, 12)), "64-bit"),
        (("darwin", "x86_64", "15.1", (3, 12)), "Apple silicon"),
        (("darwin", "arm64", "13.7.1", (3, 12)), "macOS 14"),
        (("linux", "aarch64", "2.36", (3, 12)), "x86-64"),
        (("linux", "x86_64", "2.4", (3, 12)), "glibc 2.34"),
        (("linux", "x86_64", "", (3, 12)), "glibc 2.34"),
        (("freebsd14", "amd64", "", (3, 12)), "Linux, macOS or Windows"),
        (("linux", "x86_64", "2.41", (3, 10)), "Python 3.11 to 3.14"),
        (("win32", "win-amd64", "", (3, 15)), "Python 3.11 to 3.14"),
    ],
)
def test_a_computer_with_no_wheels_is_told_what_it_lacks(computer, named):
    reason = SETUP["lack_of_wheels"](*computer)
    assert (named in reason) if named else reason is None


def test_it_is_told_in_one_sentence_before_anything_is_installed(tmp_path):
    copy = tmp_path / "packaging" / "run.py"
    copy.parent.mkdir()
    copy.write_bytes(RUN.read_bytes())
    script = (
        "import runpy, sys; sys.version_info = 3, 15; runpy.run_path(sys.argv[1], {}, '__main__')"
    )
    done = subprocess.run([sys.executable, "-c", script, copy], capture_output=True, text=True)
    assert done.returncode == 1 and not done.stdout
    assert done.stderr.splitlines() == [
        "eyesign cannot be set up here, because its libraries need Python 3.11 to 3.14."
    ]
    assert list(tmp_path.iterdir()) == [copy.parent]


def test_a_clone_in_a_japanese_folder_is_linked_in_ascii(tmp_path, monkeypatch):
    clone = tmp_path / "山田 花子"
    folder = clone / ".venv"
    venv.create(folder, symlinks=os.name != "nt")
    (clone / "core").mkdir()
    (clone / "core" / "linked.py").touch()
    link = Path(sysconfig.get_path("purelib", "venv", {"base": folder}), "_eyesign.pth")
    link.write_text(str(clone / "core"), "utf-8")
    monkeypatch.setitem(SETUP["link_sources"].__globals__, "ROOT", clone)
    SETUP["link_sources"](folder)
    assert link.read_bytes().isascii()
    subprocess.run([folder / SETUP["PROGRAMS"] / "python", "-c", "import linked"], check=True)
