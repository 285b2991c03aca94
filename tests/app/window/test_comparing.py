from datetime import date, datetime

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.context import AppContext
from eyesign.app.window.history import HistoryPage
from eyesign.app.window.shell.export_dialog import ExportDialog, save_handover
from eyesign.core.journal import notes
from support import logs, printed


@pytest.fixture
def app(qapp):
    made = AppContext(WatchOptions(supervised=False))
    yield made
    made.close()


def test_a_change_is_added_compared_reported_and_deleted(
    app, journal, qtbot, monkeypatch, tmp_path
):
    for day, count in enumerate([9, 12, 8, 11, 10, 2, 1, 3, 0, 2], 1):
        episodes = [(60.0 * n + 5, 60.0 * n + 5.5) for n in range(count)]
        logs.record(journal, datetime(2026, 3, day, 22).timestamp(), 7200, episodes)
    page = HistoryPage(app)
    qtbot.addWidget(page)
    page.show()
    page.views.tabs[1].click()
    panel = page.comparison
    qtbot.waitUntil(lambda: panel.headline.text() == "Too little to tell")
    assert panel.question.after.last == date(2026, 3, 10)

    panel.changes.day.day = date(2998, 3, 6)
    with qtbot.waitSignal(app.noticed, check_params_cb=lambda text: "still to come" in text):
        qtbot.keyClicks(panel.changes.text, "New <b>medicine\r")
    qtbot.mouseClick(panel.changes.day.lineEdit(), Qt.MouseButton.LeftButton)
    qtbot.keyClicks(panel.changes.day, "2026-03-06")
    assert panel.changes.day.day == date(2026, 3, 6)
    panel.changes.add.click()
    qtbot.waitUntil(lambda: panel.headline.text() == "Fewer episodes than before")
    assert panel.subject.text() == "Before and after: 2026-03-06 08:00 · New <b>medicine"
    explanation = panel.explanation.text()
    assert "was 84% lower" in explanation and "cannot show why" in explanation

    path = tmp_path / "report.pdf"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    panel.report.click()
    dialog = panel.findChild(ExportDialog)
    assert dialog.pictures.isVisible() and not dialog.pictures.isChecked()
    with qtbot.waitSignal(app.file_saved):
        dialog.save.click()
    assert " ".join(explanation.split()) in printed.pages(path)[0]
    with qtbot.waitSignal(app.file_saved):
        save_handover(page, app, app.settings.hours.on(date(2026, 3, 2)))
    assert "12 episodes" in printed.pages(path)[0]

    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.buttons()[0].click())
    panel.changes.delete.click()
    qtbot.waitUntil(lambda: not panel.subject.text())
    assert notes.changes_of(journal, "Aiko") == []

    panel.days[1].setDate(QDate(2026, 3, 8))
    assert panel.comparison is None and "Check the four days" in panel.explanation.text()


def test_history_keeps_two_beds_with_no_name_apart(app, journal, qtbot):
    started = datetime(2026, 3, 1, 22).timestamp()
    logs.watch(journal, started, 3600, [100], person=None, name="Cot")
    logs.watch(journal, started, 7200, [100, 900], person=None, name="Door")
    qtbot.addWidget(page := HistoryPage(app))
    page.show()
    for bed, episodes in (("Door", 2), ("Cot", 1)):
        page.history = None
        page.person.setCurrentText(f"{bed} · No name")
        page.person.activated.emit(page.person.currentIndex())
        qtbot.waitUntil(lambda: page.history is not None)
        assert (page.history.total.episodes, page.history.total.observed_s) == (
            episodes,
            episodes * 3600,
        )
