"""What both builds add to the code: the icon, the licences and Google's face model."""

import re
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from eyesign.core.errors import EyesignError
from eyesign.models.trackers import bundle

HERE = Path(__file__).parent


def icon(folder):
    reader = QImageReader(str(HERE.parent / "app/eyesign/app/resources/eyesign.svg"))
    reader.setScaledSize(QSize(512, 512))
    assert reader.read().save(str(folder / "eyesign.png"))
    return folder / "eyesign.png"


def licences(folder, packages, others=()):
    """Every licence and notice that these Python packages carry, and other texts, in one file."""
    parts = [(HERE / "licences.txt").read_text(encoding="utf-8")]
    for package in sorted(packages, key=lambda each: each.name.lower()):
        about = package.metadata
        terms = about.get("License-Expression") or about.get("License") or ""
        parts.append(f"{'=' * 79}\n{package.name} {package.version}\n{terms}\n")
        for file in package.files or []:
            if re.search("licen[cs]e|notice|copying", str(file), re.I) and ".py" not in file.suffix:
                parts.append(file.read_binary().decode("utf-8", "replace"))
    # Qt's and FFmpeg's wheels name these licences without including them.
    named = [path.read_text() for path in Path("/usr/share/common-licenses").glob("*GPL-[23]")]
    parts += [f"{'=' * 79}\n{text}" for text in (*others, *named)]
    (folder / "THIRD-PARTY-LICENCES.txt").write_text("\n".join(parts), encoding="utf-8")
    return folder / "THIRD-PARTY-LICENCES.txt"


def face_model():
    try:
        bundle.read()
    except EyesignError:
        print("Google's face model is not at hand. The app will offer to download it.")
        return None
    return bundle.path()
