"""A study in the window: the list, N, the grid, labels, exports and sound."""

from copy import copy
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QLabel

from eyesign.app.window.common import seen
from eyesign.app.window.main_window import REVIEW
from eyesign.app.window.review.sound import Spell
from eyesign.app.window.shell.export_dialog import ExportDialog
from eyesign.core.journal import events, evidence
from eyesign.core.records import Verdict
from eyesign.core.settings import Camera
from eyesign.core.system.times import TimeSource
from support import logs
from support.servers import free_port
from support.videos import beeping, numbered, write_video


@pytest.fixture
def study(user, journal, tmp_path):
    videos = [
        logs.video(journal, tmp_path / name, spans, person=person)
        for name, spans, person in (
            ("before/s1.mp4", [(5, 6), (10, 11)], "Aiko"),
            ("before/s2.mp4", [], "Aiko"),
            ("after/s1.mp4", [(5, 6)], "Ben"),
        )
    ]
    logs.watch(journal, 1_780_100_000, 60, [5], person="Chie")
    return user.start().open_page(REVIEW), videos


def headings(page):
    tree = page.recordings.list
    items = (tree.topLevelItem(n) for n in range(tree.topLevelItemCount()))
    return [each.text(0).splitlines() for each in items if not each.isHidden()]


def test_n_goes_through_all_that_is_left_and_then_says_so(user, study):
    page, (before, _, _) = study
    assert sorted(headings(page)[:2]) + headings(page)[2:] == [
        ["Aiko · before", "Recordings: 2 · 2 of 2 left"],
        ["Ben · after", "Recordings: 1 · 1 of 1 left"],
        ["Chie · Live watches", "Recordings: 1 · 1 of 1 left"],
    ]
    user.look("study")
    page.recordings.search.setText("ＡＩＫＯ s1")
    assert headings(page) == [["Aiko · before", "Recordings: 1 · 2 of 2 left"]]
    page.recordings.search.clear()
    page.recordings.open(before.id)
    page.recordings.only_left.click()
    user.press("N")
    for done in range(4):
        assert page.recordings.progress.text() == f"{done} of 4 reviewed"
        assert not page.episodes.current.verdict
        user.press("F")
        user.press(*["N"] * bool(page.episodes.current.verdict))
    assert page.recordings.progress.text() == "✓ Nothing left to review"
    assert len(headings(page)) == 1
    last = page.recordings.selected
    page.recordings.open(study[1][1].id)
    user.press("Ctrl+Z")
    assert (page.recordings.selected, page.recordings.progress.text()) == (last, "3 of 4 reviewed")


def test_a_verdict_that_a_phone_gave_meanwhile_is_not_overwritten_unseen(user, study, journal):
    page, (before, _, _) = study
    page.recordings.open(before.id)
    logs.annotate(journal, before, 0, Verdict.REAL)
    page.episodes.give_verdict(Verdict.FALSE)
    assert verdicts(journal, before) == [Verdict.REAL, None]
    assert page.episodes.current.verdict is Verdict.REAL
    page.episodes.give_verdict(Verdict.FALSE)
    assert verdicts(journal, before) == [Verdict.FALSE, None]


def test_no_words_are_clipped_in_a_small_window(user, study):
    page, (before, _, _) = study
    user.window.resize(1180, 720)
    page.recordings.open(before.id)
    user.press("N", "F")
    user.settle()
    user.look("small")
    shown = [each for each in page.findChildren(QLabel) if each.isVisible() and each.text()]
    for each in shown:
        room, needs = each.visibleRegion().boundingRect(), each.minimumSizeHint()
        assert room.width() >= needs.width() and room.height() >= needs.height(), each.text()
    # At the page's very edge, a first figure looks cut off.
    assert (
        page.recordings.progress in shown
        and page.recordings.progress.mapTo(page, QPoint()).x() >= 4
    )


def test_a_recorders_hours_are_one_group_and_the_open_row_stays_selected(user, journal):
    def add(name):
        path = Path("/videos", name)
        about = {"name": path.name, "path": str(path), "time_source": TimeSource.NAME}
        return logs.record(journal, 1e9, 60, **about)

    first = add("2025-03-21/21/cot/59.00.mp4")
    page = user.start().open_page(REVIEW)
    add("2025-03-21/22/cot/00.00.mp4")
    add("2025-03-22/00/cot/01.00.mp4")
    page.recordings.reload(at_once=True)
    assert sorted(headings(page)) == [
        ["Aiko · 2025-03-21/cot", "Recordings: 2"],
        ["Aiko · 2025-03-22/cot", "Recordings: 1"],
    ]
    assert page.recordings.chosen == [first]


def test_the_selected_videos_go_to_a_folder_that_is_offered_again(
    user, study, tmp_path, monkeypatch
):
    page, (before, _, _) = study
    (out := tmp_path / "out").mkdir()
    page.recordings.open(before.id)
    page.recordings.list.currentItem().parent().setSelected(True)
    user.export("eaf", out)
    assert sorted(path.name for path in out.iterdir()) == ["Aiko-before-s1.eaf", "Aiko-s2.eaf"]
    offered = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: offered.append(given[2]) or ("", "")
    )
    page.recordings.open(before.id)
    ExportDialog(page, user.window.app, page.scopes()).save.click()
    assert [Path(each) for each in offered] == [out / "Aiko-before-s1.csv"]


def test_labels_are_scored_and_d_goes_through_the_disagreements(user, study, journal, tmp_path):
    page, (before, _, after) = study
    (tmp_path / "new.mp4").write_bytes(b"not analysed")
    rows = ["before/s1.mp4,5,6", "after/s1.mp4,5,6", "after/s1.mp4,30,31", "new.mp4,1,2"]
    (path := tmp_path / "labels.csv").write_text(
        "\n".join(["video,start_s,end_s,label", *(f"{row},closure" for row in rows)])
    )
    user.will_pick(path)
    user.click("Labels")
    user.click("Import labels")
    user.wait(lambda: page.labels.status.text() == "Videos compared: 2 of 3")
    assert user.button("Analyse them")
    user.press("D")
    assert (page.recordings.selected.id, page.episodes.current.start_s) == (before.id, 10)
    user.look("labels")
    user.press("D", "R")
    assert (page.recordings.selected.id, page.player.position_s) == (after.id, 30.5)
    assert page.labels.of(after).closures == [(5, 6), (30, 31)]
    assert [event.verdict for event in events.reviewed(journal, after)] == [None]

    user.close()
    page = user.start().open_page(REVIEW)
    user.wait(lambda: page.labels.of(after))
    user.click("Labels")
    page.labels.forget.click()
    user.wait(lambda: not page.labels.of(after))


def test_the_grid_gives_many_episodes_one_verdict_and_takes_it_back(user, journal):
    video, eyes = logs.record(journal, 1e9, 60, [(5, 6), (9, 10)]), evidence.jpeg(numbered(2)[1])
    for start_s in (5, 9):
        query = "INSERT OR REPLACE INTO evidence VALUES (?1, ?2, ?3, ?3, NULL)"
        journal.run(query, video.id, start_s, eyes)
    logs.watch(journal, 1_780_100_000, 60, [5])
    page = user.start().open_page(REVIEW)
    tiles, count = page.grid.list, len(verdicts(journal, video))
    user.press("G")

    def judgeable():
        flags = (tiles.item(n).flags() for n in range(tiles.count()))
        return sum(bool(each & Qt.ItemFlag.ItemIsSelectable) for each in flags)

    user.wait(lambda: judgeable() == count)
    user.press("Ctrl+A")
    user.look("grid")
    user.press("F")
    # The live episode has no picture, and so was not judged unseen.
    assert (verdicts(journal, video), tiles.count()) == ([Verdict.FALSE] * count, 1)
    user.wait(lambda: page.recordings.progress.text() == f"{count} of {count + 1} reviewed")
    user.press("Ctrl+Z")
    assert verdicts(journal, video) == [None] * count


def test_every_frame_that_plays_with_sound_has_its_overlay(user, journal, squeeze, tmp_path):
    path = write_video(tmp_path / "a.mp4", squeeze[:45], adjust=beeping(1.5))
    logs.record(journal, 1e9, 1.5, path=str(path))
    page = user.start().open_page(REVIEW)
    played = []
    page.player.moved.connect(lambda: played.append(copy(page.player.loader.answered)))
    user.press("Space")
    user.wait(lambda: not page.player.playing.isChecked())
    heard = [each for each in played if each and each.spell and each.shown]
    assert heard and all(each.shown.points is not None for each in heard)


def verdicts(journal, recording):
    return [event.verdict for event in events.reviewed(journal, recording) if not event.reason]


def test_space_plays_with_sound_unless_an_alarm_waits(user, journal, tmp_path, monkeypatch):
    spells = []

    def listen(spell, volume):
        spells.append(spell)
        return spell.start_s

    monkeypatch.setattr(Spell, "advance", listen)
    path = write_video(tmp_path / "a.mp4", numbered(120), adjust=beeping(4))
    logs.record(journal, 1e9, 4, [(1.5, 2.5)], path=str(path))
    window = user.start()
    window.app.settings.overlay = "off"
    page = window.open_page(REVIEW)
    user.wait(lambda: not np.isnan(page.timeline.loudness).any())
    assert np.flatnonzero(page.timeline.loudness > 0.7).tolist() == [0, 10, 20, 30]
    user.press("Space")
    user.wait(lambda: spells and spells[-1].blocks)
    user.press("S")
    user.wait(lambda: not spells[-1].blocks)
    user.press("S", ">")
    user.wait(lambda: spells[-1].blocks and spells[-1].speed == 2)
    user.look("sound")

    window.app.settings.camera_grace_s = 0
    window.app.monitor.add_camera(Camera(f"rtsp://127.0.0.1:{free_port()}/cot", "Cot"))
    user.wait(lambda: window.banner.button.isVisible() and not spells[-1].blocks)
    user.wait(lambda: seen.is_read(window.banner.button))
    user.press("Space")
    user.wait(lambda: spells[-1].blocks)
    assert page.player.playing.isChecked()


def test_it_says_that_it_is_looking_through_a_folder_until_it_has(user, study, tmp_path):
    page, _ = study
    (tmp_path / "empty").mkdir()
    page.recordings.add([tmp_path / "empty"])
    looking = page.window().analyser.looking
    assert looking.isVisible()
    user.wait(looking.isHidden)
