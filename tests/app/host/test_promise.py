"""While a bed is watched, some way of waking works, or eyesign says loudly that none does."""

import random
import subprocess
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication

from eyesign.app.host.host import Host
from eyesign.app.host.mixer import Volume
from eyesign.app.phone.paired import Phone
from eyesign.app.services.monitoring import WatchOptions
from eyesign.app.terminal import checkup, headless
from eyesign.core.monitor import bedtime, messages, notifier
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.recipients import Outcome, Recipient
from eyesign.core.monitor.snapshot import Notice, Topic
from support.bedside import Bedside
from support.running import PROGRAM, wait_until
from support.shades import CALM, TIGHT, load, score_by_shade

URLS = [f"ntfy://127.0.0.1:1/{topic}" for topic in ("mother", "nurse")]
PHONE = Phone("id", "Hana's phone", "", 0)


class House:
    """A real monitor and host. The test breaks and mends the loudspeaker, a phone and servers."""

    def __init__(self, patch, computer):
        score_by_shade(patch)
        patch.setattr(notifier, "RETRY_AFTER_S", (0.02,))
        patch.setattr(messages, "_PROVE_EVERY_S", 3)
        patch.setattr(Recipient, "answers", lambda to: to._url in self.up)
        patch.setattr(Recipient, "send", lambda to, message: self._send(to._url, message))
        self.up, self.arrived = set(URLS), {url: [] for url in URLS}
        self.computer, self.bedside = computer, Bedside(patch, load_pipeline=load)
        self.monitor, self.settings = self.bedside.monitor, self.bedside.settings
        self.host = Host(self.monitor, WatchOptions(supervised=False))
        self.unit = self.host.phones = Mock(phones=[], listening=[], dropped=None)
        self.unit.warnings = lambda: [Notice("It has dropped out.")] * bool(self.unit.dropped)
        self.cot, self.bedside.frames_per_sync = self.bedside.plug_in(), 15
        self.watch(2)

    def _send(self, url, message):
        if url not in self.up:
            return Outcome.FAILED
        self.arrived[url].append(message)
        return Outcome.SENT

    def watch(self, seconds, shade=CALM):
        for _ in range(seconds):
            self.bedside.show(self.cot, [shade] * self.bedside.fps)
            self.host.poll()

    def pause(self):
        """A paused camera still counts as watched, and needs no frames."""
        self.monitor.pause_watching(self.bedside.status(self.cot).id, 10**6)
        self.bedside.sync()

    def idle(self, seconds):
        """Return the tones that phones were sent meanwhile."""
        for _ in range(seconds // 3):
            self.host.poll()
            self.bedside.idle(3, step_s=3)
        self.host.poll()
        return [event for event in self.bedside.events() if isinstance(event, Tone)]

    def told(self, url, words):
        return sum(words in message.body for message in self.arrived[url])

    def to_do(self):
        self.watch(2)
        return str((found := self.monitor.bedtime().to_do) and found.words)


@pytest.fixture
def house(monkeypatch, computer, qapp):
    made = House(monkeypatch, computer)
    yield made
    made.up = set(URLS)
    made.host.close()
    made.bedside.close()


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_ways_that_break_at_random_never_go_unnoticed(house, seed, monkeypatch):
    def knows_the_servers():
        house.bedside.sync()
        found = [
            c.way.works for c in house.monitor.health().checks if c.topic is Topic.NOTIFICATION
        ]
        return found == [url in house.up for url in URLS]

    monkeypatch.setattr(messages.Messenger, "_may_tell", lambda *_: True)
    chance, computer, unit, was_unheard = random.Random(seed), house.computer, house.unit, False
    house.settings.phones_only, house.settings.notify_urls = seed == 3, URLS
    unit.phones, was_silent, seen = [PHONE], False, set()
    house.pause()
    for _ in range(14):
        sounded, listened = len(computer.played), bool(unit.listening)
        silences, drops = ({u: house.told(u, w) for u in URLS} for w in ("is silent", "dropped"))
        sound = chance.choice(["on", "muted", "gone"])
        computer.device = None if sound == "gone" else "Speakers"
        computer.level = Volume(0 if sound == "muted" else 60, False)
        unit.listening = [PHONE] * (chance.random() < 0.3)
        unit.dropped = None if unit.listening else PHONE if listened else unit.dropped
        house.up = {url for url in URLS if chance.random() < 0.25}
        silent = sound != "on" and not house.settings.phones_only
        unheard = not (unit.listening or house.up) and (silent or house.settings.phones_only)
        # Time stands still while the servers are asked, so that no slow thread uses up a grace.
        with monkeypatch.context() as patch:
            patch.setattr(messages, "_PROVE_EVERY_S", 0)
            wait_until(knows_the_servers)
        house.host._round(house.bedside.clock.now())
        tones, health = house.idle(21), house.monitor.health()
        assert health.unheard == unheard
        if unheard:
            assert "is known to work" in str(health.warnings[0]) and house.monitor.bedtime().to_do
        if (unheard and not was_unheard) or (silent and not was_silent):
            assert Tone.FAULT in tones
            assert len(computer.played) > sounded or sound == "gone"
        if not (unheard or silent):
            assert not tones and len(computer.played) == sounded
        for url in house.up:
            if silent and not was_silent:
                wait_until(lambda u=url, n=silences: house.told(u, "is silent") > n[u])
            if listened and not unit.listening:
                wait_until(lambda u=url, n=drops: house.told(u, "dropped") > n[u])
        was_unheard, was_silent = unheard, silent
        seen.add(unheard)
    assert seen == {True, False}
    assert not house.told(URLS[0], "Hana") and not house.told(URLS[0], "Speakers")


def test_it_goes_on_saying_so_and_a_dying_battery_is_notified(house):
    house.pause()
    house.computer.level = Volume(0, False)
    house.settings.alarm_volume = 20
    assert house.idle(150) == [Tone.FAULT] * 2
    assert house.computer.played[-1].max() > house.computer.played[-2].max() > 0
    house.computer.level, house.settings.notify_urls = Volume(60, False), URLS[:1]
    house.computer.battery = SimpleNamespace(percent=15, power_plugged=False)
    assert house.idle(30) == [Tone.FAULT]
    wait_until(lambda: house.told(URLS[0], "battery is nearly empty"))


def test_an_alarm_rises_until_it_is_answered_and_phones_only_keeps_the_computer_quiet(house):
    house.settings.alarm_volume, played = 20, house.computer.played
    played.clear()
    house.watch(1, TIGHT)
    house.watch(1)
    house.pause()
    house.idle(75)
    peaks = [np.abs(wave).max() for wave in played]
    assert len(peaks) == 4 and peaks == sorted(set(peaks)) and peaks[0] == pytest.approx(0.18, 0.01)
    house.settings.phones_only, house.unit.phones, house.unit.listening = True, [PHONE], [PHONE]
    assert house.idle(15) and len(played) == 4
    house.unit.listening = []
    assert house.idle(15) and len(played) > 4


def test_a_test_that_was_heard_holds_until_something_changes(house):
    def test(*names):
        house.monitor.test_alarm()
        house.monitor.heard([])
        house.bedside.sync()
        house.bedside.events()
        house.watch(3)
        assert house.bedside.events() == [Tone.CHIME]
        house.monitor.heard([way.key for way in house.monitor.bedtime().ways if way.name in names])

    computer, unit = house.computer, house.unit
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("eyesign.core.monitor.alarms._TEST_AFTER_S", 2)
        assert house.to_do().startswith("Try the test alarm")
        test()
        assert house.to_do().startswith("You did not hear")
        unit.phones = unit.listening = [PHONE]
        test("Speakers", PHONE.name)
    assert house.to_do() == "None"
    unit.listening = []
    assert house.to_do().startswith("Hana's phone is not listening")
    unit.phones = []
    for changes, to_do in (
        ({"level": Volume(75, False)}, "None"),
        ({"level": Volume(40, False)}, "What you heard"),
        ({"level": Volume(90, False), "device": "Headphones"}, "What you heard"),
        ({"device": "Speakers", "free": 3e8}, "Only 0.3 GB"),
        ({"battery": SimpleNamespace(percent=90, power_plugged=False)}, "On battery"),
    ):
        vars(computer).update(changes)
        assert house.to_do().startswith(to_do)


def test_a_way_that_was_not_heard_counts_no_more_unless_it_never_rang(house):
    house.unit.phones = [PHONE]
    house.watch(2)
    house.settings.heard = bedtime.record(house.monitor.bedtime().ways, [])
    house.pause()
    assert house.idle(30) == [Tone.FAULT] and house.monitor.health().unheard
    assert str(house.monitor.health().warnings[0]).startswith("You did not hear Speakers.")
    assert sum("not hear" in str(each.words) for each in house.monitor.bedtime().checks) == 1
    house.unit.listening = [PHONE]
    house.idle(6)
    assert not house.monitor.health().unheard


@pytest.mark.parametrize("by_hand", [False, True])
def test_an_exit_that_nobody_agreed_to_sounds(house, by_hand):
    house.computer.played.clear()
    house.monitor.closed_by_hand = by_hand
    house.host.close()
    assert bool(house.computer.played) != by_hand


def test_with_no_window_a_shutdown_is_told_before_the_system_goes_on(house, monkeypatch):
    def shut_down():
        house.computer.played.clear()
        system.aboutToQuit.connect.call_args.args[0]()
        assert house.told(URLS[0], "eyesign was closed") and house.computer.played

    house.settings.notify_urls, system = URLS[:1], Mock(processEvents=shut_down)
    wait_until(lambda: house.told(URLS[0], "Alerts will come here"))
    monkeypatch.setattr(notifier.Notifier.stop, "__defaults__", (90,))
    monkeypatch.setattr("signal.signal", Mock())
    monkeypatch.setattr(headless, "offscreen_application", lambda: system)
    monkeypatch.setattr(headless, "Host", lambda *_: house.host)
    monkeypatch.setattr(headless, "Invitation", Mock())
    monkeypatch.setattr(headless.monitoring, "start", lambda *_: house.monitor)
    assert headless.watch_headless(WatchOptions(supervised=False)) == 0


def test_a_computer_that_may_sleep_is_warned_of_but_can_be_ready(house):
    house.settings.heard = bedtime.record(ways := house.monitor.bedtime().ways, [ways[0].key])
    house.host._may_sleep = True
    assert house.to_do() == "None"
    assert ["sleep timer" in str(each) for each in house.monitor.health().warnings] == [True]


def test_a_real_alarm_is_never_taken_for_the_test(house):
    house.monitor.test_alarm()
    house.watch(1, TIGHT)
    assert house.monitor.health().test_in_s is None
    assert "This alarm is a real one" in " ".join(map(str, house.bedside.events()))


def test_a_flapping_fault_leaves_room_for_alerts_and_never_ends_on_a_false_calm(house, monkeypatch):
    sent, clock = [], SimpleNamespace(now=lambda: 0, wall=lambda: 1_780_000_000)
    monkeypatch.setattr(notifier.Notifier, "notify", lambda _, urls, message: sent.append(message))
    rooms, real = messages.Messenger(house.settings, clock), house.monitor._loop.monitors[1]
    fault = type(real.fault)()
    bed = Mock(id=1, camera=real.camera, fault=fault, alarm=type(real.alarm)(), finished=False)
    for now in range(0, 24 * 3600, 30):
        fault.raised = bool(now % 60)
        bed.reason = "camera lost" if fault.raised else None
        rooms.tick([bed], now)
        assert not fault.raised or sent[-1].urgent
    rooms.stop()
    assert 50 < len(sent) < 100


def test_doctor_rings_the_watchers_test_alarm_and_gives_its_answer(house, monkeypatch, tmp_path):
    def is_done():
        QCoreApplication.processEvents()
        if "Go to where you sleep" in output.read_text() and house.monitor.health().test_in_s:
            house.watch(1)
        return doctor.poll() is not None

    monkeypatch.setattr("eyesign.core.monitor.alarms._TEST_AFTER_S", 2)
    output, answers = tmp_path / "output", tmp_path / "answers"
    answers.write_text("y\n")
    with output.open("w") as stdout, answers.open() as stdin:
        doctor = subprocess.Popen([*PROGRAM, "doctor", "--test-alarm"], stdin=stdin, stdout=stdout)
        wait_until(is_done)
    said = output.read_text()
    assert "Would Speakers have woken you?" in said and "Ready for tonight\nThere is" in said
    assert "ok   Aiko: the eyes are in view." in said and not house.monitor.bedtime().to_do
    house.host.close()
    [alone] = checkup.bedtime_checks()
    assert alone.startswith("Not ready yet\nNo camera is watched. Start watching.")
