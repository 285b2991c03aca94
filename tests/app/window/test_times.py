from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QDateTime

from eyesign.app.window.main_window import REVIEW
from eyesign.core.journal import recordings
from eyesign.core.system.times import TimeDoubt, TimeSource
from support import logs

COPIED = {"time_source": TimeSource.FILE_DATE, "time_doubt": TimeDoubt.FILE_DATE}


def test_copied_files_are_marked_and_then_set_and_shifted_together(user, journal):
    copied, evening = datetime(2025, 3, 9, 10).timestamp(), datetime(2025, 3, 1, 22).timestamp()
    for n, episode in ((1, (59, 60)), (2, (0, 1))):
        about = {"name": f"{n}.mp4", "path": str(Path(f"/videos/{n}.mp4")), **COPIED}
        logs.record(journal, copied - n, 60, [episode], **about)
    page = user.start().open_page(REVIEW)
    listed = page.recordings.list

    def dialog():
        user.click("Set times of 2")
        return user.dialog("Set times")

    assert "Only the file's date is known" in listed.topLevelItem(0).child(0).text(0)
    listed.selectAll()
    setting = dialog()
    user.field("Start time").setDateTime(QDateTime.fromSecsSinceEpoch(int(evening)))
    user.field("Each of the others starts where the one before ends").click()
    assert user.shows("Filmed from 2025-03-01 22:00:00 to 2025-03-01 22:02:00", setting)
    user.click("Set times", setting)
    user.wait(lambda: page.recordings.selected.time_source is TimeSource.USER)
    shifting = dialog()
    user.field("hours").setValue(-1)
    user.click("Set times", shifting)
    assert [
        (e.name, e.started - evening, e.time_source) for e in recordings.everything(journal)
    ] == [
        ("1.mp4", -3600, TimeSource.USER),
        ("2.mp4", -3540, TimeSource.USER),
    ]
    user.wait(lambda: page.recordings.selected.started < evening)
    rows = [listed.topLevelItem(0).child(n).text(0).splitlines() for n in (0, 1)]
    assert [(row[0], row[2:]) for row in rows] == [
        ("1.mp4", ["1 of 1 left"]),
        ("2.mp4", ["no episode"]),
    ]
    user.focus(listed)
    user.press("N")
    assert "It ends in the next file" in page.episodes.list.item(0).text()
