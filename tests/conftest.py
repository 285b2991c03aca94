import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Set before anything is imported: with EYESIGN_MODELS set, nothing is ever downloaded.
os.environ.setdefault("EYESIGN_MODELS", str(SHARED / "models"))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Tests run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"


def needed(path):
    if not path.exists():
        required = os.environ.get("EYESIGN_REQUIRE_DATA") == "1"
        (pytest.fail if required else pytest.skip)(f"{path} is missing")
    return path


@pytest.fixture(scope="session")
def data():
    return needed(SHARED / "data")


@pytest.fixture(scope="session")
def bundle():
    return needed(Path(os.environ["EYESIGN_MODELS"]) / "face_landmarker.task")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EYESIGN_HOME", str(folder))
    return folder
