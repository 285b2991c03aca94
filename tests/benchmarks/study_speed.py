"""Times Review on a made-up study: 2,000 files, and one of twelve hours with sound.

Nothing is analysed. Times are the processor's, on the window's thread unless a line says otherwise.
"""

import os
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import av
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtWidgets import QApplication

from eyesign.app import qt
from eyesign.app.services import exporting
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.services.recordings import listing
from eyesign.app.window.context import AppContext
from eyesign.app.window.main_window import REVIEW, MainWindow
from eyesign.core.analysis.playback import Playback
from eyesign.core.config import Format
from eyesign.core.journal import evidence, job_queue
from eyesign.core.journal.database import Journal
from eyesign.core.records import Verdict
from eyesign.core.requests import Job, Selection
from eyesign.core.video.sound import SoundReader
from support import logs
from support.videos import beeping, numbered, write_video

HOURS = 12


def long_video(folder):
    """Ten seconds of picture and sound, over and over."""
    short = write_video(
        folder / "short.mp4", numbered(100), np.arange(100) / 10, adjust=beeping(10)
    )
    with av.open(str(short)) as source, av.open(str(folder / "long.mp4"), "w") as long:
        streams = {each: long.add_stream_from_template(each) for each in source.streams}
        packets = [p for p in source.demux() if p.size and 0 <= p.pts * p.time_base < 9.98]
        for turn in range(HOURS * 360):
            for packet in packets:
                copy, shift = av.Packet(bytes(packet)), int(10 * turn / packet.time_base)
                copy.pts, copy.dts = packet.pts + shift, packet.dts + shift
                copy.time_base, copy.is_keyframe = packet.time_base, packet.is_keyframe
                copy.stream = streams[packet.stream]
                long.mux(copy)
    return folder / "long.mp4"


def study(folder):
    with Journal() as journal, journal.transaction():
        for n in range(2000):
            path = folder / f"week{n // 100}" / f"s{n % 100}.mp4"
            about = {"live": False, "name": path.name, "path": str(path)}
            logs.watch(journal, 1.7e9 + 600 * n, 600, range(5, 600, 60), **about)
        about = {"live": False, "name": "long.mp4", "path": str(long_video(folder))}
        night = logs.watch(journal, 1.6e9, HOURS * 3600, range(5, HOURS * 3600, 90), **about)
        trace = np.zeros(HOURS * 3600 * 15, evidence.TRACE)
        trace["time_s"] = np.arange(len(trace)) / 15
        trace["score"] = np.random.default_rng(0).random(len(trace)) ** 8
        evidence.add_trace(journal, night.id, trace)
    return night


@contextmanager
def timed(what):
    began = time.thread_time()
    yield
    QApplication.processEvents()
    print(f"{what}: {1000 * (time.thread_time() - began):.0f} ms", flush=True)


def main(folder):
    night = study(folder)
    qt.prepare()
    QApplication(["eyesign"]).setStyle("Fusion")
    window = MainWindow(AppContext(WatchOptions(supervised=False)))
    window.app.settings.overlay = "off"
    window.show()
    QApplication.processEvents()
    with timed("Opening Review"):
        page = window.open_page(REVIEW)
    with timed("Reading the list, which is done in the background after that"):
        listing()
    with timed("Searching"):
        page.recordings.search.setText("week1")
    with timed("Clearing the search"):
        page.recordings.search.clear()
    page.recordings.move_by(1)
    with timed("Going to the next file"):
        page.recordings.move_by(1)
    with timed("Opening twelve hours"):
        page.recordings.open(night.id)
    page.show_panel(page.episodes)
    QApplication.processEvents()
    with timed("A verdict in it"):
        page.episodes.give_verdict(Verdict.REAL)
    with timed("Painting its timeline"):
        page.timeline.repaint()
    with timed("Opening the grid"):
        page.in_grid.toggle()
    window.analyser.stop()
    with Journal() as journal, journal.transaction():
        for n in range(2000):
            job_queue.add(journal, Job(folder / f"new{n}.mp4"))
    window.analyser.resume()
    with timed("Reading a queue of 2,000"):
        window.analyser.resume()
    window.quit()
    with closing(Playback(night)) as playback:
        for what, time_s in (("Opening its picture and sound", 100), ("Seeking", 40_000)):
            with timed(f"{what}, in the background"):
                playback.frame_at(time_s)
                next(playback.sound(time_s, 1))
    with closing(SoundReader(night.file)) as reader, timed("Ten minutes' loudness, likewise"):
        for start_s in range(20_000, 20_600, 30):
            reader.loudness(start_s, 300)
    with timed("Exporting all for ELAN, likewise"):
        exporting.export(Format.EAF, Selection(), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["EYESIGN_HOME"] = f"{name}/home"
        main(Path(name))
