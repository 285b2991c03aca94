"""The help of the page that is open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from eyesign.app.present import help
from eyesign.app.qt import tr
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.layouts import row
from eyesign.app.window.common.widgets import button, label
from eyesign.app.window.context import AppContext


def show_help(
    parent: QWidget, app: AppContext, page: int, title: str, guide: Callable[[], object]
) -> Dialog:
    dialog = Dialog(parent, app, tr("Help"))
    again = button(tr("Show the guide"), dialog.accept)
    again.clicked.connect(lambda: guide())
    close = button(tr("Close"), dialog.accept, "primary")
    paragraphs = [label(text, wrap=True) for text in help.pages()[page]]
    keys = label(help.keys(), "faint", wrap=True)
    dialog.lay_out(label(title, "title"), *paragraphs, keys, row(again, None, close))
    dialog.appear(560, dialog.heightForWidth(560), alone="help")
    close.setFocus()
    return dialog
