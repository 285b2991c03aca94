"""Renews the pictures of the README and the manual, by working the real window.

python tests/benchmarks/manual_pictures.py [FOLDER]

The webcam shows the rendered sample, on a clock that is turned by hand. The rest of the night is
made up. It needs Chromium and PulseAudio, and no screen.
"""

import io
import os
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import pytest
from PIL import Image, ImageOps
from PySide6.QtCore import QBuffer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from eyesign.app import qt
from eyesign.app.phone.unit import pairing_address
from eyesign.app.qt import collected_here
from eyesign.app.services import monitoring
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.context import AppContext
from eyesign.app.window.main_window import NIGHT, REVIEW, MainWindow
from eyesign.core.journal import notes, places, recordings
from eyesign.core.journal.database import Journal
from eyesign.core.records import Care, Note
from eyesign.core.settings import Settings
from eyesign.core.types import Area, GapReason, Target
from support import logs
from support.bedside import Bedside, Device
from support.phones import Handset, chromium
from support.sample import DEMO
from support.servers import free_port, loudspeaker
from support.videos import aged, read_frames

HOUR = 3600


def wait(condition):
    for _ in range(3000):
        QTest.qWait(20)
        # Other threads need a turn too.
        time.sleep(0.02)
        if found := condition():
            return found
    sys.exit("The window never showed what was waited for.")


def click(parent, text):
    def offered():
        buttons = parent.findChildren(QAbstractButton)
        return [b for b in buttons if b.text().startswith(text) and b.isVisible() and b.isEnabled()]

    wait(offered)[0].click()


def picture_of(widget):
    rounds = iter(range(15))
    wait(lambda: next(rounds) == 14)
    widget.grab().save(buffer := QBuffer(), "PNG")
    return Image.open(io.BytesIO(buffer.data().data())).convert("RGB")


def screen_of(phone):
    return Image.open(io.BytesIO(phone.page.screenshot(animations="disabled")))


def page_of(widget):
    """A page gets its margin from the window."""
    return ImageOps.expand(picture_of(widget), 10, widget.palette().window().color().name())


def replayed_on(phone):
    """The screen, while its replay is at the squeeze."""
    progress = phone.page.locator("#replay progress")

    def squeezing():
        return 0.72 < progress.evaluate("(bar) => bar.value") < 0.98

    return wait(lambda: squeezing() and (screen := screen_of(phone)) and squeezing() and screen)


def beside(*pictures):
    width, left = sum(each.width + 24 for each in pictures) + 24, 24
    whole = Image.new("RGB", (width, pictures[0].height + 48), "#22302e")
    for each in pictures:
        whole.paste(each, (left, 24))
        left += each.width + 24
    return whole


def evening(window, bedside, phone, videos):
    """Yields each picture with its name."""

    def play(start_s, end_s):
        images = read_frames(DEMO, start_s, end_s)
        for first in range(0, len(images), 4):
            bedside.play(webcam, images[first : first + 4])
            QApplication.processEvents()

    bedside.devices.append(webcam := Device("USB webcam", 0))
    guide = window.show_guide()
    click(guide, "Next")
    click(guide, "USB webcam")
    bedside.sync()
    play(0, 1.3)
    yield "first-night/place", picture_of(guide)
    click(guide, "Next")
    yield "first-night/sound", picture_of(guide)
    click(guide, "Next")
    guide.name.setText("Demo")
    guide.bed.setText("Cot")
    click(guide, "Next")
    click(guide, "Next")
    pairing = window.show_pairing()
    wait(pairing.code.isVisible)
    yield "first-night/pair", picture_of(pairing)
    code = window.host.phones.pairing.offer(bedside.clock.now())
    phone.pair(pairing_address(bedside.settings.phone_address, code))
    pairing.close()
    click(guide, "Next")
    guide.findChild(VideoView).targeted.emit(Target(Area(0.2, 0.01, 0.8, 0.99)))
    bedside.sync()
    play(0, 1.3)
    yield "first-night/bed", picture_of(guide)
    click(guide, "Next")
    click(guide, "Finish")
    bedside.sync()
    phone.listen()

    play(0, 4.4)
    yield "first-night/watching", picture_of(window.banner)
    play(4.4, 8)
    click(window, "I'm coming")
    play(8, 18.6)
    wait(lambda: phone.shows("The last seconds"))
    yield "screenshot", beside(picture_of(window), ringing := replayed_on(phone))
    phone.tap("I'm coming")
    wait(lambda: phone.shows("Was it real?"))
    phone.page.wait_for_timeout(1500)
    asking = replayed_on(phone)
    phone.tap("Real")
    wait(lambda: phone.shows("What did you do?"))
    phone.page.wait_for_timeout(1500)
    yield "phone", beside(ringing, asking, screen_of(phone))
    play(18.6, 22)
    webcam.unplug()
    bedside.idle(6)
    yield "first-night/lost", picture_of(window.banner)
    click(window, "I'm coming")
    bedside.monitor.remove_camera(bedside.monitor.health().cameras[0].id)
    bedside.sync()

    squeezes = [2.3 * HOUR, 4.1 * HOUR, 4.15 * HOUR, 4.22 * HOUR, 7.4 * HOUR]
    turned_away = [(5.5 * HOUR, 5.9 * HOUR, GapReason.NO_FACE)]
    with Journal() as journal:
        rest = logs.watch(journal, bedside.clock.wall(), 10.5 * HOUR, squeezes, turned_away, "Demo")
        for began in (rest.started + start_s for start_s in squeezes):
            places.answer_alarm(journal, "", [(rest.id, began)], began + 25, "Phone 1")
        notes.add(journal, Note("Demo", rest.started + 4.3 * HOUR, Care.TURNING, bed="Cot"))
    bedside.clock.offset += 12.5 * HOUR
    yield "first-night/morning", page_of(window.open_page(NIGHT))

    review = window.open_page(REVIEW)
    video = shutil.copyfile(DEMO, videos / "2026-03-21 22-30-00.mp4")
    review.recordings.add([str(aged(video))])
    wait(window.analyser.done.isVisible)
    with Journal() as journal:
        review.recordings.opened.emit(next(r for r in recordings.everything(journal) if not r.live))
    click(review, "Episodes")
    view = review.player.view
    wait(lambda: review.episodes.current and view.shown and view.shown.points is not None)
    yield "review", page_of(review)


def main(folder):
    # In this zone it is now between 09:00 and 10:00, whenever the script is run.
    os.environ |= {"TZ": f"HOME{datetime.now(UTC).hour - 9:+}", "QT_QPA_PLATFORM": "offscreen"}
    os.environ |= {"EYESIGN_SEARCH_PORT": "none", "WAKEPY_FAKE_SUCCESS": "1"}
    time.tzset()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= stack.enter_context(loudspeaker(home, "Speakers"))
        os.environ["EYESIGN_HOME"] = str(home / "eyesign")
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        settings = Settings(phone_address=f"127.0.0.1:{free_port()}")
        bedside = stack.enter_context(closing(Bedside(patch, settings)))
        began = datetime.now().replace(hour=20, minute=30, second=0) - timedelta(days=1)
        bedside.clock.offset = began.timestamp() - bedside.clock.time
        patch.setattr(monitoring, "start", lambda _: bedside.monitor)
        qt.prepare()
        QApplication(["eyesign"]).setStyle("Fusion")
        qt.set_language("en")
        stack.enter_context(collected_here())
        window = MainWindow(AppContext(monitoring.WatchOptions(supervised=False)))
        stack.callback(window.quit)
        window.resize(1180, 720)
        window.show()
        phone = stack.enter_context(closing(Handset(stack.enter_context(chromium()))))
        (videos := home / "Videos").mkdir()
        for name, picture in evening(window, bedside, phone, videos):
            (path := folder / f"{name}.png").parent.mkdir(parents=True, exist_ok=True)
            picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1).save(path, optimize=True)
            print(f"{path}: {path.stat().st_size // 1000} kB", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs")
