"""Sensitivity and teaching for one person. Each shows its effect before it can be applied."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from eyesign.app.present import teaching
from eyesign.app.qt import tr
from eyesign.app.services.teaching import TeachingService
from eyesign.app.window.common.layout import card, column, row
from eyesign.app.window.common.widgets import button, label, named
from eyesign.app.window.context import AppContext
from eyesign.app.window.people.upgrade_panel import UpgradePanel
from eyesign.core.journal import people
from eyesign.core.journal.database import Journal


class TeachPanel(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._wanted: object = None
        self._service: TeachingService | None = None
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Sensitivity"))
        self.slider.setPageStep(1)
        self.slider.setRange(people.SENSITIVITIES[0], people.SENSITIVITIES[-1])
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setFixedWidth(240)
        self.slider.valueChanged.connect(self._try_sensitivity)
        self._level, self.sensitivity_effect = label(), label(role="faint", wrap=True)
        self.set_sensitivity = button(tr("Use this sensitivity"), self._set_sensitivity, "primary")
        self.lesson_effect, self._taught = label(wrap=True), label(role="faint", wrap=True)
        self.teach = button(tr("Teach"), self._teach, "primary")
        self.go_back = button(tr("Go back to before the last teaching"), self._go_back)
        about = tr(
            "eyesign learns this person's own sign from the episodes that you mark as "
            "real or false, or add, on the Review page."
        )
        level = row(self.slider, (self._level, 1), spacing=16)
        sensitivity = (level, self.sensitivity_effect, row(self.set_sensitivity, None))
        buttons = row(self.teach, self.go_back, None)
        lesson = (label(about, "faint", wrap=True), self.lesson_effect, buttons, self._taught)
        cards = (card(tr("Sensitivity"), *sensitivity), card(tr("Teach"), *lesson))
        self.upgrade = UpgradePanel(app)
        self.setLayout(column(self.upgrade, *cards, spacing=10))

    def open(self, name: str) -> None:
        self._service = None
        self._wanted = token = object()
        for control in (self.slider, self.set_sensitivity, self.teach, self.go_back):
            control.setEnabled(False)
        self.lesson_effect.setText(tr("Checking the verdicts…"))
        self.sensitivity_effect.clear()
        self._taught.clear()
        self.upgrade.open(None)
        study = partial(TeachingService, self._app.config, name)
        self._app.in_background(study, partial(self._studied, token), self.lesson_effect.setText)

    def _studied(self, token: object, service: TeachingService) -> None:
        if token is not self._wanted:
            return
        self._service, proposal = service, service.proposal
        self.upgrade.open(service.name if service.on_previous_model else None)
        self.slider.setEnabled(True)
        self.slider.setValue(service.person.sensitivity)
        self._try_sensitivity()
        lines = [teaching.refusal(proposal.refusal)] if proposal.refusal else []
        if proposal.lesson:
            checked = tr("Tried on episodes that it was not taught, teaching {effect}.")
            now = tr("At present, eyesign {effect}.")
            lines[:0] = [
                checked.format(effect=teaching.effect(proposal.effect)),
                now.format(effect=teaching.effect(proposal.before)),
            ]
        self.lesson_effect.setText("\n".join(lines))
        self.teach.setEnabled(proposal.refusal is None)
        self.go_back.setEnabled(service.can_go_back)
        taught = tr(
            "What was taught is in use. It applies to live watching, "
            "and to videos that you analyse from now on."
        )
        self._taught.setText(taught if service.lesson else tr("Nothing that was taught is in use."))

    def _try_sensitivity(self) -> None:
        levels = [
            tr("Only the clearest squeezes"),
            tr("Fewer alerts, and more may be missed"),
            tr("Usual"),
            tr("More alerts, and more may be false"),
            tr("Even faint squeezes"),
        ]
        value = self.slider.value()
        self._level.setText(levels[value - self.slider.minimum()])
        if not self._service:
            return
        effect, refusal = self._service.try_sensitivity(value)
        text = tr("There are no verdicts yet to check this against.")
        if self._service.examples:
            text = tr("This setting {effect}.").format(effect=teaching.effect(effect))
        self.sensitivity_effect.setText(f"{text} {teaching.refusal(refusal)}" if refusal else text)
        self.set_sensitivity.setEnabled(not refusal and value != self._service.person.sensitivity)

    def _set_sensitivity(self) -> None:
        self._apply(lambda service, journal: service.set_sensitivity(journal, self.slider.value()))

    def _teach(self) -> None:
        self._apply(lambda service, journal: service.teach(journal))

    def _go_back(self) -> None:
        self._apply(lambda service, journal: service.go_back(journal))

    def _apply(self, change: Callable[[TeachingService, Journal], None]) -> None:
        assert self._service
        with self._app.journal() as journal:
            change(self._service, journal)
        self._app.person_changed(self._service.name, self._service.name)
