import os
import threading
from contextlib import closing

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QSlider,
    QSpinBox,
    QWidget,
)

from eyesign.app.present.colours import DAY
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.common import seen
from eyesign.app.window.common.overlay import Shown
from eyesign.app.window.common.video_view import VideoView
from eyesign.app.window.main_window import SETTINGS, WATCH
from eyesign.core import settings
from eyesign.core.journal import notes
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.snapshot import Health
from eyesign.core.monitor.states import State
from eyesign.core.records import Care
from eyesign.core.settings import Camera
from eyesign.core.types import Area, Frame, GapReason, Target
from support.bedside import Bedside
from support.running import read_csv
from support.servers import free_port, mjpeg_camera
from support.videos import number_in, numbered, there_and_back, write_video


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def has_colour(widget, colour):
    return (np.abs(pixels(widget) - QColor(colour).getRgb()[:3]).max(axis=2) < 12).sum() > 20


def test_open_alert_acknowledge_and_export(user, squeeze, calm, tmp_path, monkeypatch):
    window, heard = user.start(), []
    monkeypatch.setattr(window.host.speaker, "play", lambda tones, _: heard.extend(tones))
    user.look("start")
    # Windows allows no such mark in a file's name.
    name = "<b>cot" if os.name == "posix" else "&amp;cot"
    user.will_pick(write_video(tmp_path / f"{name}.mp4", calm + squeeze + calm))
    user.click("Video file")
    user.wait(lambda: window.banner.state is State.ALERT)
    side = window.watch.side
    user.wait(lambda: any(side.events.eyes.values()))
    # A long night's list keeps its pictures no larger than it shows them.
    user.wait(lambda: side.events.count() and not side.events.item(0).icon().isNull())
    assert side.events.item(0).icon().availableSizes() == [side.events.iconSize()]
    assert heard[0] is Tone.CHIME
    assert window.banner.who.textFormat() is Qt.TextFormat.PlainText
    assert name in window.banner.who.text()
    user.look("alert")
    user.focus(side.note)
    user.qtbot.keyClicks(side.note, "was sick")
    user.wait(lambda: window.app.monitor.health().cameras[0].finished)
    user.settle()
    assert window.banner.state is State.ALERT
    assert has_colour(window.watch.plot, DAY.accent)
    [tile] = window.watch.tiles.values()
    # Stale video turns grey.
    user.wait(lambda: np.ptp(pixels(tile.view)[100:200, 400:500], axis=2).max() < 8)
    user.press("Return", "Space")
    user.wait(lambda: window.banner.state is State.FINISHED)
    user.export("csv", tmp_path / "log.csv")
    rows = {row["kind"]: row for row in read_csv(tmp_path / "log.csv")}
    assert 2 < float(rows["closure"]["start_s"]) < 2.4 and rows["closure"]["acknowledged_time"]
    assert rows["care_note"]["note"] == "was sick"


def test_four_tiles_answer_one_person_at_a_time_and_come_back(
    user, squeeze_video, squeeze, calm, tmp_path
):
    window = user.start()
    lost = Camera(f"rtsp://127.0.0.1:{free_port()}/cot", "Room 3", "Chi")
    with mjpeg_camera(there_and_back(calm, 88)) as address:
        live = Camera(f"http://{address}/video", "Room 4", "Dai")
        for source in (
            Camera(str(squeeze_video), "Room 1", "Aiko"),
            Camera(str(write_video(tmp_path / "b.mp4", calm + squeeze)), "Room 2", "Ben"),
            lost,
            live,
        ):
            window.app.monitor.add_camera(source)

        def statuses():
            return window.app.monitor.health().cameras

        user.wait(
            lambda: (
                [s.state for s in statuses()]
                == [State.ALERT] * 2 + [State.CAMERA_LOST, State.WATCHING]
            )
        )
        user.wait(
            lambda: (
                "Ben" in window.banner.who.text() and "Chi: Camera lost" in window.banner.text.whole
            )
        )
        user.look("four")
        list(window.watch.tiles.values())[1].setFocus()
        user.settle()
        user.press("Space")
        user.wait(lambda: [bool(s.alerts) for s in statuses()[:2]] == [True, False])
        user.wait(lambda: "Ben" not in window.banner.who.text())
        assert window.banner.state is State.ALERT
        user.press("Space")
        user.wait(lambda: window.banner.state is State.CAMERA_LOST)
        user.click("Night view")
        user.will_answer("Cancel")
        user.click("Silence all alarms")
        user.settle()
        assert not window.app.monitor.health().sound_pause_left_s
        user.will_answer("Silence")
        user.click("Silence all alarms")
        user.wait(window.notices.silence.isVisible)
        user.look("night")
        assert pixels(window).mean() < 60
        user.will_answer("Cancel")
        assert not window.close()
        user.will_answer("Stop and close")
        assert window.close()
    user.wait(
        lambda: (
            not {"camera", "alarms", "chores", "overlay"} & {t.name for t in threading.enumerate()}
        )
    )
    assert WatchOptions().resolve(settings.load()[0]) == [lost, live]


def test_no_stray_key_stops_watching_or_logs_care(user, journal):
    window = user.start()
    monitor, side = window.app.monitor, window.watch.side
    monitor.add_camera(Camera(f"rtsp://127.0.0.1:{free_port()}/cot", "Cot", "Aiko"))
    user.settle()
    feeding = side.cares[Care.FEEDING]
    [tile] = window.watch.tiles.values()
    for control in (tile.menu, window.watch.toolbar.silence, feeding):
        control.setFocus()
        user.press("Space", "Space")
    user.will_answer("Cancel")
    user.choose(tile.menu, "Stop")
    user.settle()
    [camera] = monitor.health().cameras
    assert not camera.pause_left_s and not notes.between(journal, 0, 1e10)
    feeding.setFocus()
    user.press("Return", "Return")
    user.will_answer("Stop")
    user.choose(tile.menu, "Stop")
    user.settle()
    assert len(notes.between(journal, 0, 1e10)) == 1 and not monitor.health().cameras


def test_the_window_is_drawn_at_once_for_a_change_and_seldom_otherwise(user, monkeypatch):
    window, drawn, health = user.start(), [], Health()
    window.timer.stop()
    monkeypatch.setattr(window.app.monitor, "health", lambda: health)
    monkeypatch.setattr(window, "_new_events", list)
    monkeypatch.setattr(window, "draw", drawn.append)
    window._tick()
    drawn.clear()
    for _ in range(10):
        window._tick()
    assert len(drawn) == 2
    for left_s in (3, 2):
        health = Health(sound_pause_left_s=left_s)
        window._tick()
        assert drawn[-1] is health


def test_the_wheel_changes_no_setting(user):
    window = user.start()
    page, before = window.open_page(SETTINGS), settings.load()[0]
    boxes = [*page.findChildren(QSpinBox), *page.findChildren(QComboBox), user.field("Volume")]
    still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
    for box in boxes:
        notch = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, 120), *still, False)
        QApplication.sendEvent(box, notch)
    user.settle()
    assert settings.load()[0] == before


def test_a_crowded_tile_still_names_its_person(user):
    window = user.start()
    for name in ("Aiko", "Ben"):
        address = f"rtsp://127.0.0.1:{free_port()}/cot"
        window.app.monitor.add_camera(Camera(address, "the long ward's recorder " * 4, name))
    user.settle()
    labels = window.watch.tiles[1].findChildren(QLabel)
    user.wait(lambda: any(each.text().startswith("Aiko · ") for each in labels))
    user.settle()
    [name] = [each for each in labels if each.text().startswith("Aiko")]
    assert name.fontMetrics().horizontalAdvance(name.text()) <= name.width()


def test_a_click_beside_the_picture_chooses_no_face(qtbot):
    qtbot.addWidget(view := VideoView(None))
    view.present(Shown(Frame.of(np.zeros((200, 200, 3), np.uint8))))
    view.set_choosing(True)
    view.resize(600, 300)
    # The hint stands under the picture.
    view.resize(600, 500 - view._room.height())
    chosen, left = [], Qt.MouseButton.LeftButton
    view.targeted.connect(chosen.append)
    qtbot.mouseClick(view, left, pos=QPoint(450, 100))
    qtbot.mouseClick(view, left, pos=QPoint(350, 100))
    qtbot.mousePress(view, left, pos=QPoint(300, 50))
    qtbot.mouseRelease(view, left, pos=QPoint(450, 150))
    assert chosen == [Target(spot=(0.75, 0.5)), Target(Area(0.5, 0.25, 1, 0.75))]


def test_the_overlay_does_not_trail_a_moving_face(user, calm, monkeypatch):
    monkeypatch.setattr("eyesign.app.window.common.overlay.OVERLOADED", np.inf)
    step = 6
    shifts = [step * n for n in (*range(-5, 5), *range(5, -5, -1))]
    images = [np.roll(calm[0], shift, axis=1) for shift in shifts]
    for image, number in zip(images, numbered(len(images)), strict=True):
        image[:16, :160] = number
    places = {}

    def present(view, shown, *how, present=VideoView.present):
        """Each frame is judged by the first points that are drawn on it."""
        if shown and shown.points is not None:
            n = number_in(shown.frame.image[:, :160])
            places.setdefault(n, shown.points[17:, 0].mean() - shifts[n])
        present(view, shown, *how)

    with closing(Bedside(monkeypatch)) as bedside:
        monkeypatch.setattr("eyesign.app.services.monitoring.start", lambda _: bedside.monitor)
        monkeypatch.setattr(VideoView, "present", present)
        user.start()
        room = bedside.plug_in("Room", None)
        bedside.show(room, images[:1] * 8)
        for n, image in enumerate(images):
            bedside.show(room, [image])
            user.wait(lambda n=n: n in places)
        user.close()
    right, left = ([places[n] for n in places if first <= n < first + 8] for first in (2, 12))
    # The fit of the frame before would be a step behind each way.
    assert abs(np.median(right) - np.median(left)) < step


def test_a_click_says_who_is_who(user, calm, squeeze, monkeypatch):
    pairs = zip(there_and_back(calm, 60), squeeze, strict=False)
    both = [np.hstack([other[::2, ::-2] // 3 * 2, child[::2, ::2]]) for other, child in pairs]
    # On a real clock, a busy computer falls behind with two faces, and the banner says that.
    with closing(Bedside(monkeypatch)) as bedside:
        monkeypatch.setattr("eyesign.app.services.monitoring.start", lambda _: bedside.monitor)
        window = user.start()
        room = bedside.plug_in("Room", None)
        bedside.play(room, both[:16])
        user.wait(lambda: "Click the face" in window.banner.text.whole)
        user.look("who")
        [tile] = window.watch.tiles.values()
        user.wait(lambda: tile.view.shown)
        spot = QPoint(tile.view.width() // 2 + 160, tile.view.height() // 2)
        user.qtbot.mouseClick(tile.view, Qt.MouseButton.LeftButton, pos=spot)
        user.settle()
        bedside.play(room, both)
        user.wait(lambda: window.banner.state is State.ALERT)
        assert settings.load()[0].cameras[0].target.spot[0] > 0.6
        assert bedside.status(room).reason is not GapReason.WHICH_FACE


def test_the_overlay_gives_way_on_a_busy_computer_and_says_so(user, calm, monkeypatch):
    monkeypatch.setattr("eyesign.app.window.common.overlay.OVERLOADED", 0.0)
    window = user.start()
    with mjpeg_camera(calm) as address:
        window.app.monitor.add_camera(Camera(f"http://{address}/video", "Room"))
        user.wait(
            lambda: (
                "overlay is off" in window.notices.warning.text()
                and window.banner.state is State.WATCHING
            )
        )
        [tile] = window.watch.tiles.values()
        user.wait(lambda: tile.view.shown and tile.view.shown.points is None)
        user.close()


def test_a_file_that_cannot_be_played_says_why(user, tmp_path):
    window = user.start()
    (tmp_path / "empty.mp4").touch()
    user.will_pick(tmp_path / "empty.mp4")
    user.click("Video file")
    user.wait(
        lambda: (
            "The file is empty" in window.banner.text.whole
            and "cannot be played" in window.banner.title.text()
        )
    )


def test_without_googles_bundle_the_window_says_so(user, tmp_path, monkeypatch):
    monkeypatch.setenv("EYESIGN_MODELS", str(tmp_path))
    window = user.start()
    user.click("Download it")
    user.wait(lambda: "face_landmarker.task" in window.notices.notice.text())
    assert window.notices.fallback.isVisible()


def test_every_control_has_a_name_and_takes_the_keyboard_and_no_label_reads_markup(user):
    window = user.start()
    for page in reversed(range(5)):
        window.open_page(page)
        assert window.minimumSizeHint().width() <= 1280 and window.minimumSizeHint().height() <= 720
    window.open_page(WATCH)
    for widget in window.findChildren(QWidget):
        ours = type(widget).__module__.startswith("eyesign") or type(widget.parent()) is QFrame
        # The list that drops down from a combo box is Qt's own.
        ours = ours and widget.window() is window
        if isinstance(widget, QCheckBox | QComboBox | QAbstractSpinBox | QSlider) and (
            widget.window() is window
        ):
            assert widget in seen._sights, f"{widget} is outside the rule for taps"
        if isinstance(widget, QLabel):
            assert widget.textFormat() is Qt.TextFormat.PlainText, widget.text()
        elif isinstance(widget, QAbstractButton) and widget.property("role") is not None:
            assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus or widget.shortcut()
        elif (
            ours
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not isinstance(widget, QAbstractButton)
        ):
            assert widget.accessibleName(), widget
