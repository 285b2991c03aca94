"""The checks behind `eyesign doctor`. Each says whether all is well, or raises if nothing works."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import Any

from eyesign.app.qt import offscreen_application
from eyesign.app.services import storage
from eyesign.app.services.monitoring import demo_source
from eyesign.core import settings
from eyesign.core.config import PipelineConfig
from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.monitor import bedtime
from eyesign.core.monitor.notifier import Notifier
from eyesign.core.monitor.snapshot import Health
from eyesign.core.system import paths
from eyesign.core.system.clock import Clock
from eyesign.core.types import EventKind, Frame
from eyesign.core.video import cameras
from eyesign.core.video.reader import VideoReader
from eyesign.models import loading
from eyesign.models.trackers import bundle

_DEMO_SQUEEZES = 2
_TEST_POLLS = 240


def _opencv() -> tuple[bool, str]:
    import cv2

    builds = sorted(set(metadata.packages_distributions().get("cv2", [])))
    if len(builds) > 1 or not hasattr(cv2, "CascadeClassifier"):
        raise EyesignError(
            f"found {' and '.join(builds)}. Uninstall them all, "
            "then install opencv-contrib-python<5."
        )
    return True, cv2.__version__


def _cameras() -> tuple[bool, str]:
    lines, working = [], 0
    for number, camera in cameras.cameras().items():
        try:
            with closing(cameras.camera_frames(camera.address, Clock())) as frames:
                height, width = next(frames).image.shape[:2]
            lines.append(f"{number} = {camera.name} ({width}×{height})")
            working += 1
        except SourceError as error:
            lines.append(f"{number} = {camera.name} ({error})")
    return 0 < working == len(lines), "; ".join(lines) or "none. Streams and files still work."


def _face_model() -> tuple[bool, str]:
    _, notice = loading.usable(PipelineConfig())
    return notice is None, notice or str(bundle.path())


def _journal() -> tuple[bool, str]:
    storage.check()
    return True, f"the journal in {paths.home()} is sound."


def _timed(reader: VideoReader, started: list[float]) -> Iterator[Frame]:
    """Yield the frames, and note when the first is asked for, after the models have loaded."""
    started.append(time.perf_counter())
    yield from reader.frames()


def _detection() -> tuple[bool, str]:
    pipeline = loading.load_pipeline(PipelineConfig())
    with VideoReader(Path(demo_source().address)) as reader:
        started: list[float] = []
        events = pipeline.run(_timed(reader, started))
        speed = reader.end_s / (time.perf_counter() - started[0])
    found = sum(event.kind is EventKind.CLOSURE for event in events)
    if found != _DEMO_SQUEEZES:
        raise EyesignError(f"{pipeline.model} found {found} of the sample's two squeezes.")
    verdict = "" if speed >= 1.5 else " That is too slow to watch live."
    return not verdict, (
        f"{pipeline.model} found the sample's two squeezes at {speed:.1f}× real time.{verdict}"
    )


def bedtime_checks() -> list[str]:
    """Return each running eyesign's bedtime check, as text. With none, check from here."""
    from eyesign.app.host import host, local_line
    from eyesign.app.host.speaker import Speaker

    offscreen_application()
    if found := [said["text"] for pid in local_line.watchers() if (said := local_line.ask(pid))]:
        return found
    stored, speaker, notifier = settings.load()[0], Speaker(), Notifier()
    speaker.check(stored, wait_s=5)
    notifier.prepare(stored.notify_urls, proof=None)
    notifier.stop(60)
    checks = (*host.computer_checks(speaker, stored), *notifier.checks(stored.notify_urls))
    return [local_line.described(bedtime.check(Health(checks=checks), stored.heard))["text"]]


def test_alarm(heard: Callable[[str], bool]) -> None:
    """Have the running eyesign ring its test alarm, and ask of each way whether it was `heard`."""
    from eyesign.app.host import local_line

    def until(wanted: Callable[[float | None], bool]) -> dict[str, Any]:
        for _ in range(_TEST_POLLS):
            if (said := local_line.ask(pid)) and wanted(said["test_in_s"]):
                return said
            time.sleep(0.25)
        raise EyesignError("The test was ended elsewhere.")

    offscreen_application()
    if not (pid := next((p for p in local_line.watchers() if local_line.ask(p, "test")), "")):
        raise EyesignError("No eyesign is watching a camera, so none can ring. Start one first.")
    until(bool)
    print("The test alarm rings in 30 s. Go to where you sleep, and then come back.", flush=True)
    ways = until(lambda left_s: left_s == 0)["ways"]
    local_line.ask(pid, " ".join(["heard", *(key for key in ways if heard(ways[key]))]))
    until(lambda left_s: left_s is None)


CHECKS: dict[str, Callable[[], tuple[bool, str]]] = {
    "OpenCV": _opencv,
    "Cameras": _cameras,
    "Google's face model": _face_model,
    "Disk": _journal,
    "Detection and speed": _detection,
}
