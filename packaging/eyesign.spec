# PyInstaller's recipe for the stand-alone app. `python3 packaging/run.py build` runs it.
import re
import shutil
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
)
from PySide6.QtGui import QImageReader
from PySide6.QtCore import QSize

from eyesign.core.errors import EyesignError
from eyesign.models.trackers import bundle

HERE = Path(SPECPATH)
ROOT, WORK = HERE.parent, Path(workpath)
WORK.mkdir(parents=True, exist_ok=True)


def icon():
    reader = QImageReader(str(ROOT / "app/eyesign/app/resources/eyesign.svg"))
    reader.setScaledSize(QSize(512, 512))
    assert reader.read().save(str(WORK / "eyesign.png"))
    return WORK / "eyesign.png"


def licences():
    """Every licence and notice that the installed packages carry, in one file."""
    parts = [(HERE / "licences.txt").read_text(encoding="utf-8")]
    for package in sorted(metadata.distributions(), key=lambda each: each.name.lower()):
        about = package.metadata
        terms = about.get("License-Expression") or about.get("License") or ""
        parts.append(f"{'=' * 79}\n{package.name} {package.version}\n{terms}\n")
        for file in package.files or []:
            if re.search("licen[cs]e|notice|copying", str(file), re.I) and ".py" not in file.suffix:
                parts.append(file.read_binary().decode("utf-8", "replace"))
    # Qt's and FFmpeg's wheels name these licences without including them.
    parts += [path.read_text() for path in Path("/usr/share/common-licenses").glob("*GPL-[23]")]
    (WORK / "THIRD-PARTY-LICENCES.txt").write_text("\n".join(parts), encoding="utf-8")
    return WORK / "THIRD-PARTY-LICENCES.txt"


def face_model():
    try:
        bundle.read()
    except EyesignError:
        print("Google's face model is not at hand. The app will offer to download it.")
        return []
    return [(str(bundle.path()), "eyesign/models/weights")]


ICON, LICENCES = icon(), licences()
analysis = Analysis(
    [str(ROOT / "app/eyesign/app/__main__.py")],
    pathex=[str(ROOT / folder) for folder in ("app", "core", "models")],
    binaries=collect_dynamic_libs("mediapipe"),
    datas=[
        (str(ROOT / "app/eyesign/app/resources"), "eyesign/app/resources"),
        (str(ROOT / "models/eyesign/models/weights"), "eyesign/models/weights"),
        (str(ROOT / "models/eyesign/models/demo.mp4"), "eyesign/models"),
        (str(LICENCES), "."),
        *face_model(),
        *collect_data_files("cv2", includes=["data/haarcascade_frontalface_alt2.xml"]),
        # Apprise finds its services by listing their source files.
        *collect_data_files("apprise", include_py_files=True),
        *copy_metadata("eyesign"),
    ],
    # These are loaded by name, so PyInstaller cannot see that they are needed.
    hiddenimports=[
        "mediapipe.tasks.c",
        "paho.mqtt.client",
        *collect_submodules("apprise"),
        *collect_submodules("wakepy"),
    ],
    excludes=[
        *("torch", "onnx", "numba", "face_alignment", "matplotlib", "sounddevice", "tkinter"),
        *("PySide6.QtQml", "PySide6.QtQuick"),
    ],
)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(ICON),
        entitlements_file=str(HERE / "entitlements.plist"),
    )


# Windows needs two programs: one that prints, and one that opens no terminal behind the window.
programs = [program("eyesign", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("eyesign-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="eyesign")

extras = [ROOT / "LICENSE", LICENCES]
if sys.platform == "linux":
    extras += [ICON, HERE / "eyesign.desktop", HERE / "add-to-menu.sh"]
for extra in extras:
    shutil.copy(extra, Path(DISTPATH) / "eyesign")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="eyesign.app",
        icon=str(ICON),
        bundle_identifier="app.eyesign",
        version=metadata.version("eyesign"),
        info_plist={
            "NSCameraUsageDescription": "eyesign watches the camera for strong eye closure.",
            "NSLocalNetworkUsageDescription": (
                "eyesign watches the network cameras that you add, and serves the phones that you pair."
            ),
            "NSHighResolutionCapable": True,
            # App Nap would slow the watching whenever the window is hidden.
            "LSAppNapIsDisabled": True,
        },
    )
