"""Every child's night on one screen, to hand over, print or save."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from eyesign.app.present import handover_report, night_words
from eyesign.app.qt import tr
from eyesign.app.services import nights
from eyesign.app.window.common.layouts import column, frame, grid, row, scrolling, tabulate
from eyesign.app.window.common.widgets import button, label, tell
from eyesign.app.window.context import AppContext
from eyesign.app.window.night.summary import Summary
from eyesign.app.window.night.writing import HandoverNote
from eyesign.app.window.shell.export_dialog import save_handover
from eyesign.core.records import Who
from eyesign.core.stats.night import Night
from eyesign.core.system.intervals import Shift


class HandoverView(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._now = app, app.monitor.clock.wall
        self._shift = app.settings.hours.last_night(self._now())
        self.cards: dict[Who, NightCard] = {}
        """They outlast their night, so that a note that could not be saved is tried again."""
        self.title, self.status = label(role="heading"), label(role="faint", wrap=True)
        self.save = button(tr("Save as PDF…"), self._save)
        self.print = button(tr("Print…"), self._print, "primary")
        self.overview, self._list = grid(), column()
        scroll = scrolling(frame(column(frame(self.overview, "card", 12), self._list, None)))
        controls = row(self.title, (self.status, 1), self.save, self.print, spacing=12)
        self.setLayout(column(controls, (scroll, 1)))

    def turn_to(self, shift: Shift) -> None:
        """Name the night. Another one empties the view, so that no note goes to the one before."""
        self.title.setText(night_words.title(shift))
        if shift != self._shift:
            self._shift = shift
            self.say("")

    def say(self, text: str) -> None:
        """Show this in place of the nights."""
        self.status.setText(text)
        tabulate(self.overview, [])
        for card in self.cards.values():
            card.hide()

    def show_nights(self, read: list[Night]) -> None:
        nothing = tr("Nothing was watched or noted during this night.")
        self.status.setText(night_words.on_duty(read) if read else nothing)
        tabulate(self.overview, night_words.overview(read))
        for index, night in enumerate(read):
            if night.who not in self.cards:
                self.cards[night.who] = NightCard(self._app)
                self._list.insertWidget(index, self.cards[night.who])
            self.cards[night.who].show_night(night)
        for who, card in self.cards.items():
            card.setVisible(any(night.who == who for night in read))

    def _save(self) -> None:
        if all(card.note.save() for card in self.cards.values()):
            save_handover(self, self._app, self._shift)

    def _print(self) -> None:
        # It loads the system's printing library, which the window can start without.
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        shift, printer = self._shift, QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(tr("Handover"))

        def send() -> None:
            read = nights.of_everybody(self._app.settings.hours, shift.day, self._now())
            handover_report.laid_out(shift, read).print_on(printer)

        saved = all(card.note.save() for card in self.cards.values())
        if saved and QPrintDialog(printer, self).exec():
            sent = tr("The handover was sent to the printer.")
            self._app.in_background(send, lambda _: self.status.setText(sent), owner=self)


class NightCard(QWidget):
    """One child's night, with their care and the note for the next shift."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self.summary, self.cares, self.note = Summary(app), label(wrap=True), HandoverNote(app)
        self.note.setFixedWidth(300)
        self.note.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        night = column(self.summary, self.cares, None, spacing=4)
        self.setLayout(row((frame(night, "card", 12), 1), self.note))

    def show_night(self, night: Night) -> None:
        self.summary.show_night(night, night_words.placed(night))
        tell(self.cares, " | ".join(map(night_words.care, night.notes)))
        self.note.show_night(night)
