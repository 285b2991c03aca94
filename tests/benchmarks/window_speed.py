"""The real window: start-up, one, four and eight live feeds, a long timeline and a year of history.

It needs a screen, which may be Xvfb. Feeds are H.264 files played at their own pace, so the
figures include decoding, as they would for a network camera.
"""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from unittest import mock

import cv2
import numpy as np
from care_videos import arguments, care_video, fresh_home
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from eyesign.app.qt import collected_here
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.context import AppContext
from eyesign.app.window.main_window import HISTORY, REVIEW, MainWindow
from eyesign.core.journal import evidence
from eyesign.core.journal.database import Journal
from eyesign.core.system.memory import reuse_memory
from eyesign.core.video import sources
from eyesign.models.detectors.folder import Model
from support import logs

WARM_UP_S, MEASURED_S = 8, 30
# The real command, ended as soon as its window has been painted.
UNTIL_PAINTED = """
import os
from eyesign.app import cli
from PySide6.QtWidgets import QApplication
def painted(_):
    while not any(window.isExposed() for window in QApplication.topLevelWindows()):
        QApplication.processEvents()
    QApplication.processEvents()
    os._exit(0)
QApplication.exec = painted
cli.main()
"""


def start_up():
    commands = {"--help": ["-m", "eyesign.app", "--help"], "Window": ["-c", UNTIL_PAINTED]}
    for name, command in commands.items():
        times = []
        for _ in range(5):
            began = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            times.append(time.perf_counter() - began)
        print(f"{name}: {np.median(times):.2f} s")


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def live(window, videos):
    monitor, captured, shown = window.app.monitor, {}, {}
    open_frames = sources.open_frames

    def stamped(address, clock):
        for frame in open_frames(address, clock):
            if address == str(videos[0]):
                captured[frame.time_s] = time.perf_counter()
            yield frame

    with mock.patch.object(sources, "open_frames", stamped):
        for video in videos:
            monitor.watch(sources.source_for(str(video)))
        wait(WARM_UP_S)
    ids = list(monitor.cameras)
    window.watch.select(ids[0])
    view = window.watch.tiles[ids[0]].view
    paint = view._paint_frame

    def stamping(painter, frame):
        paint(painter, frame)
        shown.setdefault(frame.frame.time_s, (time.perf_counter(), frame.points is not None))

    view._paint_frame = stamping
    before, cpu_s = [monitor.recent(id)[2] for id in ids], time.process_time()
    own_s = time.thread_time()
    wait(MEASURED_S)
    cores = (time.process_time() - cpu_s) / MEASURED_S
    own = (time.thread_time() - own_s) / MEASURED_S
    scored_s = np.subtract([monitor.recent(id)[2] for id in ids], before)
    delays = [at - captured[time_s] for time_s, (at, _) in shown.items() if time_s in captured]
    print(
        f"{len(videos)} live: {len(shown) / MEASURED_S:.1f} frames/s shown, "
        f"{np.mean([fitted for _, fitted in shown.values()]):.0%} with overlay, {cores:.2f} cores, "
        f"{own:.2f} of them the window's own thread, "
        f"capture to screen {np.percentile(delays, 95) * 1000:.0f} ms at the 95th percentile, "
        f"steps/s {np.round(scored_s / MEASURED_S * Model().rate_hz, 1)}",
        flush=True,
    )
    for id in ids:
        monitor.remove_camera(id)
    wait(1)


def hidden(window, video):
    monitor = window.app.monitor
    window.hide()
    monitor.watch(sources.source_for(video))
    wait(WARM_UP_S)
    (id,) = monitor.cameras
    before_s, cpu_s = monitor.recent(id)[2], time.process_time()
    wait(MEASURED_S)
    cores = (time.process_time() - cpu_s) / MEASURED_S
    rate_hz = (monitor.recent(id)[2] - before_s) / MEASURED_S * Model().rate_hz
    print(f"1 asleep, window hidden: {cores:.2f} cores, steps/s {rate_hz:.1f}", flush=True)
    monitor.remove_camera(id)
    window.show()
    wait(1)


def year_of_nights():
    """Each of 12 hours, with 30 episodes and 100 unobserved stretches. The last has every step."""
    episodes = [(1400.0 * n + 50, 1400.0 * n + 51) for n in range(30)]
    gaps = [(400.0 * n + 100, 400.0 * n + 130) for n in range(100)]
    trace = np.zeros(12 * 3600 * 15, evidence.TRACE)
    trace["time_s"], trace["face"] = np.arange(len(trace)) / 15, True
    trace["score"] = trace["blink"] = np.random.default_rng(0).random(len(trace)) ** 8
    with Journal() as journal:
        for day in range(365, 0, -1):
            started = (datetime.now() - timedelta(days=day)).timestamp()
            recording = logs.record(journal, started, 12 * 3600, episodes, gaps, live=True)
        journal.run("DELETE FROM traces WHERE recording = ?", recording.id)
        evidence.add_trace(journal, recording.id, trace)
    return recording


def looking_back(window):
    night = year_of_nights()
    page = window.open_page(HISTORY)
    page.person.setCurrentIndex(page.person.findText(night.person))
    wait(2)
    began = time.perf_counter()
    page.show_days(365)
    while not page.history or page.history.total.unreviewed < 10_000:
        wait(0.005)
    page.repaint()
    print(f"A year of history: {time.perf_counter() - began:.2f} s")

    page = window.open_page(REVIEW)
    wait(1)
    page.recordings.opened.emit(night)
    times = []
    for factor in [1.2] * 40 + [1 / 1.2] * 40:
        began = time.perf_counter()
        page.timeline.zoom(factor)
        page.timeline.repaint()
        times.append(time.perf_counter() - began)
    print(f"Zooming a 12-hour timeline: at most {max(times) * 1000:.0f} ms a picture")


def main(options, home):
    video = care_video(options, "awake")
    os.environ |= fresh_home(home)
    start_up()
    QApplication(["eyesign"]).setStyle("Fusion")
    # As the command line arranges it.
    threadpool_limits(1)
    cv2.setNumThreads(1)
    reuse_memory()
    gc.freeze()
    window = MainWindow(AppContext(WatchOptions(supervised=False)))
    window.show()
    asleep = care_video(options, "asleep")
    with collected_here():
        for videos in ([video], [asleep], [video, asleep] * 2, [asleep] * 8):
            live(window, [shutil.copy(v, f"{home}/{n}.mp4") for n, v in enumerate(videos)])
        hidden(window, shutil.copy(asleep, f"{home}/hidden.mp4"))
        looking_back(window)
    window.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(arguments(__doc__).parse_args(), folder)
