import json
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QDateTime, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from eyesign.app.services.exporting import SUFFIXES
from eyesign.app.services.pipelines import pipeline_for
from eyesign.app.window.main_window import HISTORY, PEOPLE, REVIEW, SETTINGS
from eyesign.core.config import Format, PipelineConfig
from eyesign.core.journal import clips, events, job_queue, notes, people, recordings
from eyesign.core.records import Care, Note, Verdict
from eyesign.core.system.owners import this_process
from eyesign.core.video.fingerprint import fingerprint
from support import logs, signs
from support.running import read_csv
from support.videos import number_in, numbered, write_video


def test_analyse_a_folder_review_by_keyboard_teach_and_export(user, journal, squeeze, tmp_path):
    folder = tmp_path / "week"
    folder.mkdir()
    signs.five_squeezes(folder / "monday.mp4", squeeze, calm_s=1.5)
    (folder / "broken.mp4").touch()
    people.named(journal, "Aiko")
    window = user.start()
    user.press("Ctrl+3")
    page = window.open_page(REVIEW)
    page.recordings.person.setCurrentIndex(1)
    page.recordings.person.activated.emit(1)
    user.will_pick(folder)
    user.click("Open folder")
    user.wait(lambda: window.analyser.share > 0.2 or window.analyser.done.isVisible())
    user.look("analysing")
    user.wait(lambda: window.analyser.done.isVisible() and page.episodes.list.count() == 5)
    user.wait(lambda: not page.recordings.selected.owner)
    assert window.analyser.failures.text() == "broken.mp4: the file is empty"
    user.click("OK")

    def episodes():
        return [
            item for item in events.reviewed(journal, page.recordings.selected) if not item.reason
        ]

    user.focus(page.recordings.list)
    user.press("R", "R", "F", "Ctrl+Z", "U", "P", "R", "R", "R", "T")
    user.qtbot.keyClicks(page.episodes.note, "=after a feed")
    user.press("Return")
    assert [(e.verdict, e.note) for e in episodes()] == [(Verdict.REAL, "")] * 4 + [
        (Verdict.REAL, "=after a feed")
    ]
    assert page.episodes.fired.text().startswith("Strong eye closure: the score reached")
    assert not page.episodes.eyes.during.pixmap().isNull()
    user.wait(
        lambda: (
            page.player.view.shown
            and page.player.view.shown.points is not None
            and page.player.view.shown.frame.time_s > episodes()[3].end_s
        )
    )
    user.look("review")
    user.press("]")
    assert episodes()[-1].end_s == page.player.position_s
    page.player.seek(0.2)
    user.press("A")
    assert (episodes()[0].start_s, episodes()[0].detected_s) == (0.2, None)
    user.press("F")

    teaching = window.open_page(PEOPLE).teaching
    user.wait(teaching.teach.isEnabled)
    assert (
        "keeps 5 of 5 confirmed episodes and removes 1 of 1 false"
        in teaching.glance.headline.text()
    )
    teaching.sensitivity.slider.setValue(-1)
    user.wait(lambda: "eyesign keeps 5 of 5" in teaching.sensitivity.glance.headline.text())
    user.look("teach")
    user.click("Teach")
    assert pipeline_for(PipelineConfig(), "Aiko").lesson
    user.wait(lambda: user.button("Analyse them again"))
    user.click("Go back")
    assert pipeline_for(PipelineConfig(), "Aiko").lesson is None
    user.wait(lambda: not user.button("Analyse them again"))

    history = window.open_page(HISTORY)
    user.wait(lambda: history.history and history.history.total.confirmed == 5)
    for form in Format:
        user.export(form, tmp_path / f"{form}{SUFFIXES[form]}")
    assert [row["verdict"] for row in read_csv(tmp_path / "csv.csv")] == ["false"] + ["real"] * 5
    assert json.loads((tmp_path / "json.json").read_bytes())["recordings"][0]["person"] == "Aiko"


def test_the_queue_outlasts_a_restart_and_can_be_cancelled(user, journal, squeeze_video, tmp_path):
    # While this process holds a recording, the worker can only wait, and so cannot finish it.
    busy = logs.record(journal, 1e9, 1, id=fingerprint(squeeze_video))
    recordings.save(journal, busy := replace(busy, covered_s=0, owner=this_process()))
    window = user.start()
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(squeeze_video))])
    window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            mime,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    user.wait(lambda: window.analyser.waiting)
    user.close()
    assert len(job_queue.jobs(journal)) == 1
    recordings.delete(journal, busy.id)
    window = user.start()
    user.wait(lambda: not job_queue.jobs(journal) and not window.analyser.waiting)
    assert [recording.owner for recording in recordings.everything(journal)] == [None]
    held = write_video(tmp_path / "held.mp4", numbered(30))
    busy = replace(recordings.everything(journal)[0], id=fingerprint(held), covered_s=0)
    recordings.save(journal, busy := replace(busy, owner=this_process()))
    window.open_page(REVIEW).recordings.add([str(held)])
    user.wait(lambda: window.analyser.current)
    user.click("Cancel")
    assert job_queue.jobs(journal) == [] and not user.button("Cancel")
    assert recordings.get(journal, busy.id) == busy


def test_a_live_clip_steps_and_loops_on_a_twelve_hour_timeline(user, journal):
    started = datetime(2026, 5, 1, 20).timestamp()
    episodes = [(3600.0 + 900 * n, 3601.0 + 900 * n) for n in range(40)]
    recording = logs.record(journal, started, 12 * 3600, episodes, [(600, 3000)], live=True)
    notes.add(journal, Note("Aiko", started + 9000, Care.TURNING))
    clip = clips.path_for(recording.id, 3595)
    clip.parent.mkdir(parents=True)
    write_video(clip, numbered(330))
    window = user.start()
    window.app.settings.overlay = "off"
    page = window.open_page(REVIEW)

    def number():
        return page.player.view.shown and number_in(page.player.view.shown.frame.image)

    user.wait(lambda: number() == 165)
    user.look("twelve hours")
    user.press("Right", "Right", "Right", "Left")
    user.wait(lambda: number() == 167 and page.player.position_s > 3600.55)
    page.player.speed.setCurrentIndex(4)
    user.press("K")
    user.wait(lambda: number() < 160)
    user.press("K")
    page.player.seek(3600)
    user.press(*"+" * 12)
    assert page.timeline.width_s == pytest.approx(12 * 3600 / 2**12)
    share = (3601 - page.timeline.start_s) / page.timeline.width_s
    edge = QPoint(round(share * page.timeline.width()), 50)
    user.qtbot.mousePress(page.timeline, Qt.MouseButton.LeftButton, pos=edge)
    user.qtbot.mouseMove(page.timeline, edge + QPoint(30, 0))
    user.qtbot.mouseRelease(page.timeline, Qt.MouseButton.LeftButton, pos=edge + QPoint(30, 0))
    assert 3601.2 < page.episodes.current.end_s < 3602
    user.press("N")
    user.wait(lambda: "No video was kept" in page.player.view.caption)

    page.recordings.times.click()
    times = user.dialog("Set times")
    user.field("Start time").setDateTime(QDateTime.fromSecsSinceEpoch(int(started) + 3600))
    user.click("Set times", times)
    page.details.person.setCurrentIndex(0)
    page.details.person.activated.emit(0)
    changed = recordings.get(journal, recording.id)
    assert (changed.started, changed.person) == (started + 3600, None)


def test_history_settings_backup_and_deletion(user, journal, tmp_path):
    chance = np.random.default_rng(0)
    for day in range(1, 29):
        started = datetime(2026, 2, day, 21).timestamp()
        starts = np.sort(chance.choice(np.arange(40.0, 300) * 100, 9, replace=False)).tolist()
        recording = logs.record(
            journal,
            started,
            9 * 3600,
            [(s, s + chance.integers(4, 40) / 10) for s in starts],
            [(1000, 2500)],
        )
        notes.add(journal, Note("Aiko", started + 9000, Care.SUCTION))
        for index in range(6):
            logs.annotate(journal, recording, index, Verdict.REAL)
    window = user.start()
    history = window.open_page(HISTORY)
    user.click("Month")
    user.wait(lambda: history.history and history.history.total.confirmed == 28 * 6)
    user.look("history")

    window.open_page(SETTINGS)
    user.look("settings")
    user.will_pick(tmp_path / "backup.zip")
    user.click("Back up")
    user.wait((tmp_path / "backup.zip").exists)
    window.open_page(PEOPLE)
    user.will_answer("Delete")
    user.click("Delete all their data")
    user.wait(lambda: not window.open_page(PEOPLE).list.count())
    assert recordings.everything(journal) == []
    window.open_page(SETTINGS)
    user.will_answer("Restore")
    user.click("Restore")
    user.wait(lambda: "was restored" in window.notices.notice.text())
    assert len(recordings.everything(journal)) == 28
