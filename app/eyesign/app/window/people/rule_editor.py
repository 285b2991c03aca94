"""One alarm rule as a sentence, with boxes for its numbers."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from eyesign.app.qt import tr
from eyesign.app.window.common.layout import row
from eyesign.app.window.common.widgets import NumberBox, choice, named
from eyesign.core.detection.alarm_rules import COUNTS, MINUTES, SECONDS
from eyesign.core.types import Rule, RuleKind


class RuleEditor(QWidget):
    changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        kinds: dict[str, object] = {
            tr("Sound at every squeeze"): RuleKind.EVERY,
            tr("Sound only at repeated squeezes"): RuleKind.REPEATED,
            tr("Sound only at long squeezes"): RuleKind.LONG,
        }
        self.kind = choice(name, kinds, lambda: None)
        self.kind.setSizeAdjustPolicy(self.kind.SizeAdjustPolicy.AdjustToContents)
        self.count = self._number(tr("{number} squeezes"), COUNTS)
        self.minutes = self._number(tr("within {number} min"), MINUTES)
        self.seconds = self._number(tr("longer than {number} s"), SECONDS)
        self.setLayout(row(self.kind, self.count, self.minutes, self.seconds, None))
        self.kind.currentIndexChanged.connect(self._show_numbers)
        self._show_numbers()

    @property
    def rule(self) -> Rule:
        """A number that is not shown makes no other rule."""
        kind = RuleKind(self.kind.currentData())
        if kind is RuleKind.REPEATED:
            return Rule(kind, count=self.count.value(), minutes=self.minutes.value())
        return Rule(kind, seconds=self.seconds.value()) if kind is RuleKind.LONG else Rule()

    def open(self, rule: Rule) -> None:
        self.kind.setCurrentIndex(list(RuleKind).index(rule.kind))
        self.count.setValue(rule.count)
        self.minutes.setValue(rule.minutes)
        self.seconds.setValue(rule.seconds)

    def _number(self, words: str, allowed: range) -> NumberBox:
        before, after = words.split("{number}")
        box = NumberBox(prefix=before, suffix=after, minimum=allowed[0], maximum=allowed[-1])
        box.valueChanged.connect(self.changed)
        return named(box, words.format(number="…"))

    def _show_numbers(self) -> None:
        kind = self.rule.kind
        self.count.setVisible(kind is RuleKind.REPEATED)
        self.minutes.setVisible(kind is RuleKind.REPEATED)
        self.seconds.setVisible(kind is RuleKind.LONG)
        self.changed.emit()
