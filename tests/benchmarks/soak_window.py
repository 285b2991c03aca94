"""The real window on four network cameras, in real time, while faults come and go.

The cameras are served from this process, on the loopback address. The first stays sound, the second
loses its link, the third is an MPEG-TS stream that is starved, and the fourth's picture goes bad.
"""

import gc
import itertools
import os
import threading
import time
from array import array
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from eyesign.app.qt import collected_here
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.context import AppContext
from eyesign.app.window.main_window import MainWindow
from eyesign.core import settings
from eyesign.core.journal import events, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.journal.evidence import jpeg
from eyesign.core.settings import Camera, Settings
from support.servers import inbox, mpegts_camera, serving

SOUND_S, FAULTY_S, FACE_GRACE_S = 15, 30, 15
BEDS = ("Sound", "Link", "Stream", "Picture")
ROUNDS = [
    {"Link": "1 fps", "Stream": "starved", "Picture": "frozen, with a clock"},
    {"Link": "unplugged", "Stream": "starved", "Picture": "glimpses"},
    {"Link": "stalled", "Stream": "starved", "Picture": "dark"},
]


def usage():
    gc.collect()
    process = psutil.Process()
    threads = f"{threading.active_count()} Python threads of {process.num_threads()}"
    # The system may take back the pages of libraries at any time, which would hide a leak.
    own = (memory := process.memory_info()).rss - getattr(memory, "shared", 0)
    return f"{own / 1e6:.1f} MB without libraries, {threads}, {process.num_fds()} handles"


class Ward:
    """What the cameras show. `faults` names each bed's present one."""

    def __init__(self, awake, squeeze):
        self.faults, self.squeezes, self.open = {}, 0, True
        self.awake, self._squeeze, self._pending = awake + awake[::-1], squeeze[::2], iter(())

    def squeeze(self):
        self.squeezes, self._pending = self.squeezes + 1, iter(self._squeeze)

    @contextmanager
    def camera(self, bed):
        def answer(request):
            if self.faults.get(bed) == "unplugged":
                return
            request.send_response(200)
            request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            request.end_headers()
            began = time.monotonic()
            for n in itertools.count():
                time.sleep(max(0, began + n / 15 - time.monotonic()))
                if (fault := self.faults.get(bed)) == "unplugged" or not self.open:
                    return
                if fault != "stalled" and not (fault == "1 fps" and n % 15):
                    body = jpeg(self._picture(bed, fault, n))
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(body)}"
                    request.wfile.write(f"{head}\r\n\r\n".encode() + body + b"\r\n")

        with serving(answer) as address:
            yield address

    def _picture(self, bed, fault, n):
        image = self.awake[2 * n % len(self.awake)]
        if fault == "frozen, with a clock":
            return cv2.putText(self.awake[0].copy(), str(n), (2, 12), 0, 0.4, (255, 255, 255))
        if bed == "Sound":
            image = next(self._pending, image)
        elif fault == "dark":
            image = image // 40
        elif fault == "glimpses" and n % 150 > 37:
            image = np.full_like(image, 140)
        # Noise that came round again would make a plain picture a frozen one.
        return image ^ np.random.default_rng(n).integers(4, size=image.shape, dtype="u1")


class Onlooker:
    """Reads the tiles as a person would, five times a second."""

    def __init__(self, window, ward):
        self._window, self._ward, self._struck = window, ward, set()
        self.green = defaultdict(partial(array, "d"))
        """For each bed, the time of each look and whether it was green, in turn."""
        self.faults = Counter()
        """Those that began while their bed was green. Any other joins an answered alarm."""
        self.shown, self.left_green, self.sounded = (defaultdict(dict) for _ in range(3))

    def strike(self, faults):
        """Answer any alarm, and begin these faults."""
        self._window.banner.button.click()
        self._struck = {bed for bed in faults if self.green[bed][-1]}
        self.faults.update(faults[bed] for bed in self._struck)
        self._ward.faults = faults

    def watch(self, seconds):
        began, loop, timer = time.time(), QEventLoop(), QTimer(interval=200)
        timer.timeout.connect(lambda: self._look(began))
        timer.start()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        with collected_here():
            loop.exec()
        timer.stop()

    def _look(self, began):
        now, tiles = time.time(), self._window.watch.tiles
        for camera in (c for c in self._window.app.monitor.health().cameras if c.id in tiles):
            text, fault = tiles[camera.id].state.whole, self._ward.faults.get(camera.person)
            self.green[camera.person].extend((now, text == "Watching"))
            fault = fault if camera.person in self._struck else None
            if fault and text != "Watching":
                self.left_green[fault].setdefault(began, now - began)
                self.shown[fault][began] = f"{text} ({camera.reason})"
            if fault and camera.fault:
                self.sounded[fault].setdefault(began, now - began)


def longest_false_green_s(looks, gaps):
    """The longest that a tile stayed green over time that was mostly logged as unobserved."""
    longest_s, since = 0.0, None
    for moment, green in np.reshape(looks, (-1, 2)):
        lost_s = sum(max(0, min(moment + 0.5, b) - max(moment - 0.5, a)) for a, b in gaps)
        since = (since or moment) if green and lost_s > 0.5 else None
        longest_s = max(longest_s, moment - (since or moment))
    return longest_s


def report(onlooker, ward):
    gaps, episodes = defaultdict(list), defaultdict(int)
    with Journal() as journal:
        for recording in recordings.everything(journal):
            for event in events.detected(journal, recording):
                span = (recording.started + event.start_s, recording.started + event.end_s)
                gaps[recording.person] += [span] if event.reason else []
                episodes[recording.person] += not event.reason
    for fault in onlooker.faults:
        green_s, sound_s = (
            list(by[fault].values()) for by in (onlooker.left_green, onlooker.sounded)
        )
        print(
            f"{fault}: green for at most {max(green_s, default=np.inf):.1f} s, sounded "
            f"{len(sound_s)} of {onlooker.faults[fault]} times within "
            f"{max(sound_s, default=np.inf):.1f} s, as {set(onlooker.shown[fault].values())}"
        )
    for bed in BEDS:
        print(
            f"{bed}: {episodes[bed]} episodes for {ward.squeezes * (bed == 'Sound')} squeezes, "
            f"{sum(b - a for a, b in gaps[bed]):.0f} s unobserved, green while unobserved for "
            f"at most {longest_false_green_s(onlooker.green[bed], gaps[bed]):.1f} s"
        )


def main(hours, awake, squeeze):
    application, ward = QApplication(["eyesign"]), Ward(awake, squeeze)
    application.setStyle("Fusion")
    count = max(1, round(hours * 3600 / (SOUND_S + FAULTY_S)))
    rounds = list(itertools.islice(itertools.cycle(ROUNDS), count))
    with ExitStack() as stack:
        phone, messages = stack.enter_context(inbox())
        urls = [f"json://{phone}"]
        settings.save(Settings(clips=True, face_grace_s=FACE_GRACE_S, notify_urls=urls))
        hosts = {bed: stack.enter_context(ward.camera(bed)) for bed in BEDS if bed != "Stream"}
        link = mpegts_camera(ward.awake, lambda: 0.25 if "Stream" in ward.faults else 100)
        hosts["Stream"] = stack.enter_context(link)[0]
        sources = [Camera(f"http://{hosts[bed]}/video", hosts[bed], bed) for bed in BEDS]
        window = MainWindow(AppContext(WatchOptions(sources, supervised=False)))
        window.show()
        onlooker = Onlooker(window, ward)
        for done, faults in enumerate(rounds, 1):
            onlooker.watch(SOUND_S - 5)
            ward.squeeze()
            onlooker.watch(5)
            onlooker.strike(faults)
            onlooker.watch(FAULTY_S)
            if folder := os.environ.get("EYESIGN_SCREENSHOTS"):
                window.grab().save(str(Path(folder) / f"soak-{done % len(ROUNDS)}.png"))
            ward.faults = {}
            if done % len(ROUNDS) == 0:
                minutes = done * (SOUND_S + FAULTY_S) / 60
                print(f"{minutes} min: {len(messages)} messages, {usage()}", flush=True)
        window.quit()
        ward.open = False
    report(onlooker, ward)
