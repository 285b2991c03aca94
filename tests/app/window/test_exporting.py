import threading
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QProgressDialog

from eyesign.app.window.common import dialogs
from eyesign.app.window.shell.export_dialog import ExportDialog
from eyesign.core.journal import query
from support import logs


def test_a_long_export_shows_its_progress_and_can_be_cancelled(
    user, journal, tmp_path, monkeypatch
):
    for month in range(4):
        logs.watch(journal, 1_780_000_000 + month * 31 * 86400, 60, [5])
    window, notices = user.start(), []
    window.app.noticed.connect(notices.append)
    their_notes, go_on = query.their_notes, threading.Event()

    def slow(journal, selection, found):
        """It waits in the second of the log's four parts."""
        if 1_780_000_000 < (selection.since or 0) < 1_782_000_000:
            go_on.wait(180)
        return their_notes(journal, selection, found)

    monkeypatch.setattr(query, "their_notes", slow)
    user.will_pick(tmp_path / "log.csv")
    user.click("Export")
    dialog = next(each for each in window.findChildren(ExportDialog) if each.isVisible())
    dialog.scope.setCurrentText("The whole log")
    user.click("Save")
    progress = window.findChild(QProgressDialog)
    user.wait(lambda: progress.isVisible() and progress.value() == 25)
    user.look("export-progress", progress)
    assert not progress.isModal()
    user.click("Cancel")
    go_on.set()
    user.wait(lambda: not window.findChild(QProgressDialog))
    assert not list(tmp_path.iterdir()) and not notices


def test_a_typed_name_gets_its_ending_and_replaces_no_file_unasked(user, tmp_path, monkeypatch):
    def saved_as(*typed):
        answers = iter(typed)

        def prompt(_, title, start, kinds):
            offered.append(Path(start).name)
            return str(tmp_path / name) if (name := next(answers)) else "", kinds

        offered.clear()
        monkeypatch.setattr(QFileDialog, "getSaveFileName", prompt)
        return (path := dialogs.ask_target(window, "log.csv")) and path.name

    window, offered = user.start(), []
    assert saved_as("Aiko 1.3.2026") == "Aiko 1.3.2026.csv"
    assert saved_as("Aiko.CSV") == "Aiko.CSV"
    (tmp_path / "Aiko.csv").touch()
    assert saved_as("Aiko", "") is None and offered == ["log.csv", "Aiko.csv"]
    assert saved_as("Aiko", "Aiko.csv") == "Aiko.csv"
