import time
from datetime import time as clock_time

import pytest

from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.window.common.fields import set_clock
from eyesign.app.window.context import AppContext
from eyesign.app.window.people.rules_panel import RulesPanel
from eyesign.core.journal import events, people
from eyesign.core.person import AlarmRules, Rule, RuleKind
from support import logs
from support.logs import record


@pytest.fixture
def app(qapp):
    made = AppContext(WatchOptions(supervised=False))
    made.settings.shift_start = "21:30"
    yield made
    made.close()


@pytest.fixture
def panel(app, qtbot, journal):
    record(journal, time.time() - 7200, 3600, [(10, 11), (20, 25), (900, 901)])
    made = RulesPanel(app)
    qtbot.addWidget(made)
    made.open(people.find(journal, "Aiko"))
    return made


def test_a_rule_is_previewed_before_it_can_be_used(panel, qtbot, journal):
    qtbot.waitUntil(lambda: "raised 3 alarms" in panel.effect.text(), timeout=60_000)
    assert not panel.use.isEnabled()
    panel.by_day.kind.setCurrentIndex(2)
    panel.open(people.find(journal, "Aiko"))
    assert not panel.use.isEnabled()
    qtbot.waitUntil(panel.use.isEnabled, timeout=60_000)
    assert "raised 1 alarm." in panel.effect.text() and "gives 3 alarms" in panel.effect.text()
    assert not people.find(journal, "Aiko").alarm_rules.may_hold_back
    panel.use.click()
    assert people.find(journal, "Aiko").alarm_rules.by_night == Rule(RuleKind.LONG, seconds=3)


def test_the_night_starts_from_the_shifts_hours_and_must_have_an_end(panel, qtbot, journal):
    panel.other_by_night.setChecked(True)
    panel.by_night.open(night := Rule(RuleKind.REPEATED, 2, 10))
    set_clock(panel.night_end, clock_time(21, 30))
    qtbot.waitUntil(lambda: "must end at another time" in panel.effect.text(), timeout=60_000)
    assert not panel.use.isEnabled()
    set_clock(panel.night_end, clock_time(6))
    qtbot.waitUntil(panel.use.isEnabled, timeout=60_000)
    panel.use.click()
    saved = AlarmRules(Rule(), night, clock_time(21, 30), clock_time(6))
    assert people.find(journal, "Aiko").alarm_rules == saved
    panel.open(people.named(journal, "Ben"))
    assert (panel.other_by_night.isChecked(), panel.by_night.rule) == (False, Rule())


def test_a_rule_that_cannot_be_read_can_be_replaced_by_the_usual_one(panel, qtbot, journal):
    journal.run("UPDATE people SET alarm_rules = '['")
    panel.open(people.find(journal, "Aiko"))
    qtbot.waitUntil(panel.use.isEnabled, timeout=60_000)
    panel.use.click()
    assert not people.find(journal, "Aiko").alarm_rules.unreadable


def test_a_held_squeeze_is_listed_on_the_watch_page(user, journal):
    recording = logs.watch(journal, time.time() - 600, 60, [5])
    events.hold_back(journal, recording.id, 5, None)
    window = user.start()
    user.wait(window.watch.side.events.count)
    assert window.watch.side.events.item(0).text().startswith("Strong eye closure, held back")
