"""One person's alarm rules. What a rule would have done is shown before it can be applied."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from eyesign.app.present import rule_preview
from eyesign.app.qt import tr
from eyesign.app.services import nights, people
from eyesign.app.window.common.fields import clock_box, clock_of, set_clock
from eyesign.app.window.common.layouts import card, column, frame, grid, row, tabulate
from eyesign.app.window.common.widgets import button, choice, label, named, show_if, tick_box, timer
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.detection.alarm_rules import ALWAYS_S, COUNTS, MINUTES, SECONDS
from eyesign.core.person import AlarmRules, Person, Rule, RuleKind
from eyesign.core.stats.rule_preview import RulePreview
from eyesign.core.system.intervals import Hours

# A number that is being stepped through is previewed only once it rests.
_REST_MS = 150


class RulesPanel(QWidget):
    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._previews = app, Latest(app, self)
        self._name, self._present = "", AlarmRules()
        self.by_day, self.by_night = RuleEditor(tr("Alarm rule")), RuleEditor(tr("By night"))
        self._by_day_title, self._by_night_title = label(tr("By day")), label(tr("By night"))
        self.other_by_night = tick_box(tr("Another rule by night"))
        self.night_start = clock_box(tr("The night begins"))
        self.night_end = clock_box(tr("The night ends"))
        self._hours = frame(row(self.night_start, label("–"), self.night_end))
        self.effect, self._state = label(wrap=True), label(role="faint", wrap=True)
        self._table = grid()
        self._table.setHorizontalSpacing(28)
        self._figures = frame(row(self._table, None))
        self.use = button(tr("Use this rule"), self._use, "primary")
        self.cancel = button(tr("Keep the present rule"), self._show_present)
        always = tr(
            "Every squeeze is still logged. Faults, and a squeeze of over {seconds} s, "
            "sound under every rule."
        )
        editors = grid((self._by_day_title, self.by_day), (self._by_night_title, self.by_night))
        editors.setColumnStretch(1, 1)
        rules = (editors, row(self.other_by_night, self._hours, None))
        outcome = (self.effect, self._figures, row(self.use, self.cancel, (self._state, 1)))
        about = label(always.format(seconds=ALWAYS_S), "faint", wrap=True)
        self.setLayout(column(card(tr("Alarm rule"), about, *rules, *outcome)))
        self._rest = timer(self, _REST_MS, self._preview, once=True)
        for editor in (self.by_day, self.by_night):
            editor.changed.connect(self._edited)
        for box in (self.night_start, self.night_end):
            box.timeChanged.connect(self._edited)
        self.other_by_night.toggled.connect(self._edited)

    @property
    def _rules(self) -> AlarmRules:
        if self.other_by_night.isChecked():
            hours = (clock_of(self.night_start), clock_of(self.night_end))
            return AlarmRules(self.by_day.rule, self.by_night.rule, *hours)
        usual = self._app.settings.hours
        return AlarmRules(self.by_day.rule, self.by_day.rule, usual.start, usual.end)

    @property
    def _is_changed(self) -> bool:
        rules, present = self._rules, self._present
        # With one rule for both, the night's hours make no difference.
        alike = rules.by_day == rules.by_night == present.by_day == present.by_night
        return present.unreadable or not (alike or rules == present)

    def open(self, person: Person) -> None:
        """Show their rules. Opening the same person again keeps an edit that is under way."""
        if (person.name, person.alarm_rules) == (self._name, self._present) and self._is_changed:
            self._edited()
        else:
            self._name, self._present = person.name or "", person.alarm_rules
            self._show_present()

    def _show_present(self) -> None:
        rules = self._present
        apart = rules.by_day != rules.by_night
        hours = Hours(rules.night_start, rules.night_end) if apart else self._app.settings.hours
        self.by_day.open(rules.by_day)
        self.by_night.open(rules.by_night)
        self.other_by_night.setChecked(apart)
        set_clock(self.night_start, hours.start)
        set_clock(self.night_end, hours.end)
        self.effect.setText(tr("Checking the last seven nights…"))
        self._figures.hide()
        self._edited()

    def _edited(self) -> None:
        self._previews.cancel()
        apart = self.other_by_night.isChecked()
        show_if(apart, self._by_day_title, self._by_night_title, self.by_night, self._hours)
        self.use.setEnabled(False)
        self.cancel.setVisible(self._is_changed and not self._present.unreadable)
        state = tr("Not in use yet.") if self._is_changed else tr("This rule is in use.")
        if self._present.unreadable:
            state = tr("The saved rule cannot be read, so every squeeze sounds.")
        self._state.setText(state)
        self._rest.start()

    def _preview(self) -> None:
        now = self._app.monitor.clock.wall()
        work = partial(nights.preview_rules, self._name, self._rules, self._present, now)
        self._previews.run(work, self._show, self._refuse)

    def _show(self, found: RulePreview) -> None:
        self.effect.setText(rule_preview.sentences(found, self._is_changed))
        tabulate(self._table, rule_preview.table(found, self._is_changed))
        self._figures.show()
        self.use.setEnabled(self._is_changed)

    def _refuse(self, why: str) -> None:
        self.effect.setText(why)
        self._figures.hide()

    def _use(self) -> None:
        name, rules = self._name, self._rules
        if self._app.attempt(partial(people.save_alarm_rules, name=name, rules=rules)):
            self._present = rules
            self._edited()
            self._app.person_changed(name, name)


class RuleEditor(QWidget):
    """One alarm rule as a sentence, with boxes for its numbers."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        kinds: dict[str, object] = {
            tr("Sound at every squeeze"): RuleKind.EVERY,
            tr("Sound only at repeated squeezes"): RuleKind.REPEATED,
            tr("Sound only at long squeezes"): RuleKind.LONG,
        }
        self.kind = choice(name, kinds)
        self.kind.setSizeAdjustPolicy(self.kind.SizeAdjustPolicy.AdjustToContents)
        self.count = self._number(tr("{number} squeezes"), COUNTS)
        self.minutes = self._number(tr("within {number} min"), MINUTES)
        self.seconds = self._number(tr("longer than {number} s"), SECONDS)
        self.setLayout(row(self.kind, self.count, self.minutes, self.seconds, None))
        self.kind.currentIndexChanged.connect(self._show_numbers)
        self._show_numbers()

    @property
    def rule(self) -> Rule:
        """The rule on show. Numbers that are hidden keep their defaults."""
        kind = RuleKind(self.kind.currentData())
        if kind is RuleKind.REPEATED:
            return Rule(kind, count=self.count.value(), minutes=self.minutes.value())
        return Rule(kind, seconds=self.seconds.value()) if kind is RuleKind.LONG else Rule()

    def open(self, rule: Rule) -> None:
        self.kind.setCurrentIndex(list(RuleKind).index(rule.kind))
        self.count.setValue(rule.count)
        self.minutes.setValue(rule.minutes)
        self.seconds.setValue(rule.seconds)

    def _number(self, words: str, allowed: range) -> QSpinBox:
        before, after = words.split("{number}")
        box = QSpinBox(prefix=before, suffix=after, minimum=allowed[0], maximum=allowed[-1])
        box.valueChanged.connect(self.changed)
        return named(box, words.format(number="…"))

    def _show_numbers(self) -> None:
        kind = self.rule.kind
        show_if(kind is RuleKind.REPEATED, self.count, self.minutes)
        self.seconds.setVisible(kind is RuleKind.LONG)
        self.changed.emit()
