import threading
import time
import zipfile
from datetime import datetime

import numpy as np
import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidgetItem

from eyesign.app import qt
from eyesign.app.present import colours
from eyesign.app.window.common import theme, trace_plot, widgets
from eyesign.app.window.common.pictures import EyesLabel, eyes_picture, untinted
from eyesign.app.window.context import Latest
from eyesign.app.window.main_window import NIGHT
from eyesign.app.window.shell.banner import Tray
from eyesign.core import settings
from eyesign.core.journal import backup
from eyesign.core.monitor.snapshot import Alert
from eyesign.core.system import dates
from eyesign.core.types import TaughtSign
from support import logs
from support.servers import jpeg


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [(["", "en-GB", "ja-JP"], "en"), (["", "de", " ja;q=0.8", "en"], "ja"), (["ja", "en"], "ja")],
)
def test_the_first_language_that_eyesign_speaks_is_used(wanted, chosen):
    assert qt.first_known(wanted) == chosen


def test_the_saved_bar_opens_the_latest_file(user, tmp_path, monkeypatch):
    bar, opened = user.start().saved, []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url))
    for name in ("first.csv", "夜 #2.pdf"):
        user.window.app.file_saved.emit(tmp_path / name)
    bar.findChildren(widgets.Button)[0].click()
    assert [url.toLocalFile() for url in opened] == [(tmp_path / "夜 #2.pdf").as_posix()]
    assert bar.isHidden()


def test_night_view_dims_pictures_that_are_already_shown(qtbot):
    white = eyes_picture(jpeg(np.full((32, 64, 3), 255, np.uint8)))
    picture, thumbnails = EyesLabel("", 256), widgets.Listing("")
    picture.setPixmap(white)
    thumbnails.addItem(QListWidgetItem(untinted(white), ""))
    lightness = {}
    for shade in (colours.NIGHT, colours.DAY):
        theme.apply(shade)
        images = [each.grab().toImage() for each in (picture, thumbnails)]
        lightness[shade] = [image.pixelColor(50, 30).lightness() for image in images]
    assert all(100 < value < 130 for value in lightness[colours.NIGHT])
    assert lightness[colours.DAY] == [255, 255]


def test_a_plot_joins_a_level_run_in_one_line_and_breaks_where_nothing_was_seen():
    lines = trace_plot._lines(np.arange(8.0), np.array([5, 5, 5.1, 5, 9, np.nan, 2, 3]))
    assert [line.toTuple() for line in lines] == [(0, 5, 3, 5), (3, 5, 4, 9), (6, 2, 7, 3)]


def test_work_that_is_asked_for_again_is_stopped_and_not_delivered(user):
    app = user.start().app
    job, go_on, steps, outcomes = Latest(app, user.window), threading.Event(), [], []

    def slow(progress):
        progress(0.5)
        try:
            go_on.wait()
            progress(0.9)
            steps.append("went on")
        finally:
            steps.append("ended")

    job.run_long(slow, outcomes.append, outcomes.append)
    user.wait(lambda: job.share == 0.5)
    job.run(lambda: "second", outcomes.append)
    go_on.set()
    user.wait(lambda: steps and not job.is_running)
    assert (steps, outcomes) == (["ended"], ["second"])


def test_the_desktop_is_told_of_a_taught_sign_but_not_its_name(user, monkeypatch):
    tray, told = user.start().findChild(Tray), []
    monkeypatch.setattr(user.window, "isActiveWindow", lambda: False)
    monkeypatch.setattr(tray, "isVisible", lambda: True)
    monkeypatch.setattr(tray, "showMessage", lambda _, text, __: told.append(text))
    for sign in (None, TaughtSign("Aiko's frown")):
        tray.announce(Alert(0, 0, None, None, ("", 0), sign))
    assert told == ["Strong eye closure", "Taught sign"]


def test_a_backup_knows_when_it_was_made(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("journal.sqlite", (2026, 3, 1, 22, 30, 0)), b"")
    assert backup.made_at(tmp_path / "a.zip") == datetime(2026, 3, 1, 22, 30).timestamp()


def test_last_night_is_offered_once_in_the_morning(user, journal):
    # A shift that ended an hour ago.
    start, end = (f"{dates.local(time.time() - hours * 3600):%H:%M}" for hours in (9, 1))
    settings.save(settings.Settings(shift_start=start, shift_end=end))
    logs.watch(journal, time.time() - 5 * 3600, 3600, [60])
    window = user.start()
    user.wait(window.notices.morning.isVisible)
    user.look("morning")
    user.click("See how the night went")
    user.wait(lambda: "One episode" in window.open_page(NIGHT).summary.text())
    assert window.notices.morning.isHidden() and settings.load()[0].night_offered
