"""Teaching and sensitivity for one person. Each is previewed before use."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from eyesign.app.present import strings, teaching
from eyesign.app.qt import tr
from eyesign.app.services.episodes import Editor
from eyesign.app.services.teaching import MAX_SIGN_NAME, TeachingService, analyse_again
from eyesign.app.window.common.layouts import card, column, empty, frame, row
from eyesign.app.window.common.pictures import EyesLabel
from eyesign.app.window.common.widgets import button, entry, label, named, remark, tell
from eyesign.app.window.context import AppContext, Latest
from eyesign.app.window.people.previewing import Glance
from eyesign.app.window.similar import SimilarDialog
from eyesign.core.monitor.snapshot import stale_notice
from eyesign.core.records import SENSITIVITIES, Verdict
from eyesign.core.teaching.examples import Case

_ODD_SHOWN = 3


class TeachPanel(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._reads = app, Latest(app, self)
        self._name: str | None = None
        self._service: TeachingService | None = None
        self.sensitivity, self._odd = SensitivityPanel(app, self._apply), column()
        self.odd = frame(self._odd)
        self.glance = Glance(app, tr("Preview the teaching"), teaching.refusal)
        self.glance.changed.connect(self._show)
        self._taught, self.stale = label(role="faint", wrap=True), remark("warning")
        hint = tr("Name this sign, such as Frown")
        self.sign = entry(tr("Name of the sign"), "", hint, MAX_SIGN_NAME)
        self.sign.textEdited.connect(self._enable)
        self.teach = button(tr("Teach"), self._teach, "primary")
        self.similar = button(tr("Find more like this…"), self._find_similar)
        self.go_back = button(tr("Go back to before the last teaching"), self._go_back)
        self.outdated = label(wrap=True)
        self.analyse = button(tr("Analyse them again"), self._analyse_again, "primary")
        self._again = frame(row((self.outdated, 1), self.analyse), "notice", 8)
        about = tr(
            "eyesign learns this person's own sign from the episodes that you mark as "
            "real or false, or add, on the Review page."
        )
        self._about = label(about, "faint", wrap=True)
        # Teach comes straight after what it would do, so that both fit on a small screen.
        buttons = row((self.sign, 1), self.teach, self.similar, None)
        outcome = (self.stale, self.glance, buttons, self.odd, self.glance.details)
        state = (self._again, row((self._taught, 1), self.go_back))
        lesson = card(tr("Teach"), self._about, *outcome, *state)
        self.setLayout(column(lesson, self.sensitivity, spacing=10))
        self._clear()
        # A preview reads clips, and keeps pictures of the eyes in a file of its own.
        for signal in (app.deleting, app.closing):
            signal.connect(self.open)

    def open(self, name: str | None = None) -> None:
        """Show their teaching, or nobody's. Opening the same person again ends no preview."""
        self._reads.cancel()
        if name != self._name:
            self._name = name
            self._clear()
        if name:
            read = partial(TeachingService, self._app.config, name)
            self._reads.run(read, self._read, self._failed)

    def _clear(self) -> None:
        self._service = None
        self.sensitivity.open(None)
        self.glance.say(tr("Checking the verdicts…"))
        self.go_back.setEnabled(False)
        self._taught.clear()
        self.stale.hide()
        self._again.hide()

    def _failed(self, problem: str) -> None:
        self._clear()
        self.glance.say("", problem)

    def _read(self, service: TeachingService) -> None:
        earlier = self._service
        if earlier and earlier.basis == service.basis:
            earlier.outdated = service.outdated
        else:
            if earlier:
                service.previewer.go_on_from(earlier.previewer)
            self._use_service(service)
        text = tr("Videos that were analysed before the latest change: {count}. Verdicts are kept.")
        self.outdated.setText(text.format(count=len(service.outdated)))
        self._again.setVisible(bool(service.outdated))

    def _use_service(self, service: TeachingService) -> None:
        self._service = service
        self.sensitivity.open(service)
        self.go_back.setEnabled(service.can_go_back)
        taught = tr("What was taught is in use.") if service.lesson else ""
        if service.sign and service.lesson:
            taught = tr("In use: {sign}").format(sign=strings.fired_in_full(service.sign))
        self._taught.setText(taught or tr("Nothing that was taught is in use."))
        self.sign.setText(service.sign.name if service.sign else "")
        why = service.stale
        tell(self.stale, strings.notice(stale_notice(service.name, why)) if why else "")
        if service.has_verdicts or why:
            self.glance.ask(service.previewer, service.previewer.lesson)
        else:
            self.glance.say(teaching.too_few())

    def _show(self) -> None:
        preview = self.glance.preview
        empty(self._odd)
        for case in preview.odd[-_ODD_SHOWN:] if preview else ():
            self._odd.addWidget(_odd_one(self._app, case))
        self.odd.setVisible(bool(preview and preview.odd))
        self.sign.setVisible(bool(preview and preview.has_sign))
        self._about.setVisible(not preview)
        self._enable()

    def _enable(self) -> None:
        service, preview = self._service, self.glance.preview
        usable = bool(preview and not preview.refusal)
        afresh = bool(service and service.stale and preview and not usable)
        new = bool(service and preview and usable and service.is_new(preview, self.sign.text()))
        self.teach.setEnabled(new or afresh)
        text = tr("Already taught") if usable and not new else tr("Teach")
        self.teach.setText(tr("Go on with nothing taught") if afresh else text)

    def _teach(self) -> None:
        assert self._service and self.glance.preview
        self.teach.setEnabled(False)
        self._apply(partial(self._service.teach, self.glance.preview, self.sign.text()))

    def _go_back(self) -> None:
        assert self._service
        self.go_back.setEnabled(False)
        self._apply(self._service.go_back)

    def _apply(self, change: Callable[[], None]) -> None:
        """Make a change. Whether or not it works, the person is then read and previewed anew."""
        assert self._service
        name, self._service.basis = self._service.name, None
        if self._app.attempt(change):
            self._app.person_changed(name, name)
        else:
            self.open(name)

    def _find_similar(self) -> None:
        assert self._name
        SimilarDialog(self.window(), self._app, self._name)

    def _analyse_again(self) -> None:
        assert self._service
        if self._app.attempt(partial(analyse_again, self._service.outdated)):
            self._again.hide()
            self._app.queued.emit()
            self._app.noticed.emit(tr("They are being analysed. The Review page shows how far."))


def _odd_one(app: AppContext, case: Case) -> QWidget:
    """Show a verdict that the others contradict, with its eyes and buttons to change it."""

    def mark(verdict: Verdict) -> None:
        if app.attempt(partial(Editor().judge, case.event, verdict)):
            app.changed.emit()

    eyes = EyesLabel(tr("The eyes in this episode"), 176, case.eyes)
    other = (tr("Mark it as false"), Verdict.FALSE)
    other = other if case.real else (tr("Mark it as real"), Verdict.REAL)
    choices = (other, (tr("Mark it as unsure"), Verdict.UNSURE))
    buttons = [button(text, partial(mark, verdict)) for text, verdict in choices]
    about = column(label(teaching.odd_one(case), wrap=True), row(*buttons, None))
    return frame(row(*[eyes] * bool(case.eyes), (about, 1), spacing=14), "notice", 8)


class SensitivityPanel(QWidget):
    """A slider whose steps are previewed. `apply` is given the change that is chosen."""

    def __init__(self, app: AppContext, apply: Callable[[Callable[[], None]], None]) -> None:
        super().__init__()
        self._apply = apply
        self._service: TeachingService | None = None
        self.slider = named(QSlider(Qt.Orientation.Horizontal), tr("Sensitivity"))
        self.slider.setPageStep(1)
        self.slider.setRange(SENSITIVITIES[0], SENSITIVITIES[-1])
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setFixedWidth(240)
        self.slider.valueChanged.connect(self._moved)
        self._level = label()
        self.glance = Glance(app, tr("Preview this sensitivity"), teaching.sensitivity_refusal)
        self.glance.changed.connect(self._enable)
        self.use = button(tr("Use this sensitivity"), self._use, "primary")
        level = row(self.slider, (self._level, 1), spacing=16)
        outcome = (self.glance, row(self.use, None), self.glance.details)
        self.setLayout(column(card(tr("Sensitivity"), level, *outcome)))

    def open(self, service: TeachingService | None) -> None:
        self._service = service
        self.slider.setEnabled(service is not None)
        with QSignalBlocker(self.slider):
            self.slider.setValue(service.person.sensitivity if service else 0)
        self._moved()

    def _moved(self) -> None:
        levels = [
            tr("Only the clearest squeezes"),
            tr("Fewer alerts, and more may be missed"),
            tr("Usual"),
            tr("More alerts, and more may be false"),
            tr("Even faint squeezes"),
        ]
        value, service = self.slider.value(), self._service
        self._level.setText(levels[value - self.slider.minimum()])
        if not service or value == service.person.sensitivity:
            self.glance.say(tr("This sensitivity is in use.") if service else "")
        else:
            self.glance.ask(service.tuner, partial(service.tuner.sensitivity, value))

    def _enable(self) -> None:
        service, preview = self._service, self.glance.preview
        # The way back to the usual one is always open.
        back = service and service.person.sensitivity and not self.slider.value()
        self.use.setEnabled(bool(back or (preview and not preview.refusal)))

    def _use(self) -> None:
        assert self._service
        self._apply(partial(self._service.set_sensitivity, self.slider.value()))
