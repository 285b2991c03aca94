"""For a person on the previous detector: a preview of the new one, and then the choice of it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from eyesign.app.present import teaching
from eyesign.app.qt import tr
from eyesign.app.services.upgrade import Upgrade
from eyesign.app.window.common.layout import card, column, row
from eyesign.app.window.common.widgets import button, label
from eyesign.app.window.context import AppContext
from eyesign.models.detectors.teaching import Refusal


class UpgradePanel(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app = app
        self._name: str | None = None
        self._wanted: object = None
        self._upgrade: Upgrade | None = None
        self.text = label(wrap=True)
        self._preview = button(tr("Try it on their verdicts"), self._start)
        self._accept = button(tr("Use the new detector"), self._use, "primary")
        buttons = row(self._preview, self._accept, None)
        self.setLayout(column(card(tr("A new detector"), self.text, buttons)))
        self.open(None)

    def open(self, name: str | None) -> None:
        self._name, self._wanted = name, None
        self.setVisible(name is not None)
        staying = tr(
            "This person stays on the previous detector, with what it was taught, "
            "until you have tried the new one and chosen it."
        )
        self._show(staying, None)

    def _start(self) -> None:
        def show(text: str, upgrade: Upgrade | None = None) -> None:
            if token is self._wanted:
                self._show(text, upgrade)

        assert self._name
        self._wanted = token = object()
        self._show(tr("Reading their videos again. This can take a few minutes…"), None)
        self._preview.setEnabled(False)
        work = partial(Upgrade, self._app.config, self._name)
        self._app.in_background(work, lambda upgrade: show(_describe(upgrade), upgrade), show)

    def _show(self, text: str, upgrade: Upgrade | None) -> None:
        self._upgrade = upgrade
        self.text.setText(text)
        self._preview.setEnabled(upgrade is None)
        self._accept.setEnabled(upgrade is not None)

    def _use(self) -> None:
        if (upgrade := self._upgrade) and self._app.attempt(upgrade.accept):
            self._app.person_changed(upgrade.name, upgrade.name)
            self._app.noticed.emit(tr("The new detector is now in use for this person."))


def _describe(upgrade: Upgrade) -> str:
    proposal, lines = upgrade.proposal, []
    if missing := upgrade.verdicts - upgrade.tried:
        gone = tr(
            "{missing} of {count} verdicts could not be tried: "
            "their video is gone, or the eyes were not seen in it."
        )
        lines.append(gone.format(missing=missing, count=upgrade.verdicts))
    if upgrade.tried:
        untaught = tr("Untaught, the new detector {effect}.")
        lines.append(untaught.format(effect=teaching.effect(proposal.before)))
    if proposal.refusal is None:
        taught = tr("Taught again, and tried on episodes that it was not taught, it {effect}.")
        return "\n".join([*lines, taught.format(effect=teaching.effect(proposal.effect))])
    why = {
        Refusal.TOO_FEW: tr("There is too little video to teach it from."),
        Refusal.SLEEP: tr("Teaching it would make it alert on relaxed sleep."),
        Refusal.WORSE: tr("Teaching it would cause more mistakes."),
    }[proposal.refusal]
    return "\n".join([*lines, f"{why} {tr('It would start with nothing taught.')}"])
