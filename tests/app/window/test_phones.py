"""The window and two phones in real Chromium, together."""

import socket
from contextlib import closing

import cv2
import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget

from eyesign.app.phone.paired import LIFE_S
from eyesign.app.phone.unit import SILENT_S
from eyesign.app.window.main_window import SETTINGS, WATCH
from eyesign.app.window.phones import PairingDialog
from eyesign.core import settings
from eyesign.core.journal import events, recordings
from eyesign.core.monitor.alarms import Tone
from eyesign.core.monitor.states import State
from eyesign.core.settings import Settings
from support.bedside import Bedside
from support.phones import ALERT_TONES, Handset
from support.running import wait_until
from support.servers import free_port


@pytest.fixture
def port():
    settings.save(Settings(phone_address=f"127.0.0.1:{(port := free_port())}"))
    return port


@pytest.fixture
def bedside(port, monkeypatch):
    """The window's monitor, on a clock that only the test turns."""
    with closing(Bedside(monkeypatch, settings.load()[0])) as made:
        monkeypatch.setattr("eyesign.app.services.monitoring.start", lambda _: made.monitor)
        yield made


def pairing(user):
    user.click("Pair a phone")
    return next(each for each in user.window.findChildren(PairingDialog) if each.isVisible())


def scan(user, dialog):
    user.wait(dialog.code.isVisible)
    image = dialog.code.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    grey = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]
    return cv2.QRCodeDetectorAruco().detectAndDecode(grey)[0]


def test_two_phones_and_the_window_share_every_alarm(
    user, browser, bedside, calm, squeeze, journal, monkeypatch
):
    window, heard = user.start(), []
    monkeypatch.setattr(window.host.speaker, "play", lambda tones, _: heard.extend(tones))
    window.app.settings.overlay = "off"
    page = window.open_page(SETTINGS)
    [listed] = (
        each for each in page.findChildren(QListWidget) if "Paired" in each.accessibleName()
    )
    assert not window.phones.isVisible() and not window.host.phones.serving
    with closing(Handset(browser)) as mother, closing(Handset(browser)) as nurse:
        dialog = pairing(user)
        for number, phone in enumerate((mother, nurse), 1):
            link = scan(user, dialog)
            user.look("pairing", dialog)
            phone.pair(link)
            user.wait(lambda n=number: dialog.outcome.text() == f"Phone {n} is paired.")
            user.click("New code")
        user.click("Close")
        assert window.phones.text() == "No phone is listening"
        mother.listen()
        nurse.listen()
        nurse.tap("Ready?")
        nurse.page.fill("#name", "<b>Sato")
        nurse.tap("Save")
        nurse.tap("Beds")
        both = "Listening: <b>Sato, Phone 1"
        user.wait(lambda: window.host.phones.update() or window.phones.text() == both)
        user.wait(lambda: listed.item(0).text() == "<b>Sato · Listening")
        user.look("phones")

        window.open_page(WATCH)
        still, squeezed = ([i[::2, ::2] for i in each] for each in (calm, squeeze))
        cot = bedside.plug_in()
        for answer in (lambda: nurse.tap("I'm coming"), lambda: user.click("I'm coming")):
            bedside.play(cot, still, seconds=3)
            user.wait(lambda: window.banner.state is State.WATCHING)
            user.wait(lambda: mother.shows("Watching") and nurse.shows("Watching"))
            mother.forget_tones()
            nurse.forget_tones()
            bedside.play(cot, squeezed)
            user.wait(lambda: window.banner.state is State.ALERT)
            user.wait(lambda: all(ALERT_TONES & set(p.tones()) for p in (mother, nurse)))
            answer()
            user.wait(lambda: not mother.shows("I'm coming"))
        user.settle()
        found = events.detected(journal, recordings.everything(journal)[0])
        devices = dict.fromkeys(event.acknowledged_by for event in found if not event.reason)
        assert list(devices) == ["<b>Sato", "computer"]

        mother.tap("Suction")
        mother.tap("Silence all alarms")
        mother.tap("Silence", "#ask-silence")
        user.wait(lambda: any("Suction" in line for line in user.tonight()))
        user.wait(lambda: nurse.shows("All alarms are silent"))
        nurse.tap("Turn sound back on")
        user.wait(lambda: not bedside.monitor.health().sound_pause_left_s)

        window.open_page(SETTINGS)
        user.field("Show pictures on phones").click()
        user.wait(lambda: not mother.page.locator("#live").is_visible())
        listed.setCurrentRow(0)
        user.will_answer("Remove")
        user.click("Remove")
        user.wait(lambda: nurse.shows("not paired") and nurse.tones()[-1] == "fault")
        assert not nurse.shows("Aiko") and mother.shows("Aiko")
        nurse.screenshot("removed")

        heard.clear()
        mother.page.close()
        window.app.monitor.pause_watching(bedside.status(cot).id, 3600)

        def has_dropped_out():
            bedside.idle(SILENT_S / 5, 1)
            user.settle()
            return "Phone 1 has dropped out" in window.notices.warning.text()

        wait_until(has_dropped_out)
        user.wait(lambda: Tone.FAULT in heard and "Last seen" in listed.item(0).text())
        user.look("dropped")
        user.click("I know")
        bedside.idle(2, 1)
        user.wait(lambda: "dropped out" not in window.notices.warning.text())
        user.close()


def test_the_guide_offers_pairing_which_names_a_taken_port_and_an_expired_code(
    user, port, squeeze_video
):
    window = user.start()
    guide = window.show_guide()
    user.click("Next")
    user.will_pick(squeeze_video)
    next(each for each in guide.sources.buttons if each.text().startswith("Video")).click()
    for _ in range(4):
        user.click("Next")
    user.look("guide-phone", guide)
    with socket.create_server(("127.0.0.1", port)):
        dialog = pairing(user)
        user.wait(lambda: "another program is using the port" in dialog.outcome.text())
        assert settings.load()[0].phones and not dialog.code.isVisible()
    first = scan(user, dialog)
    assert first.startswith(f"https://127.0.0.1:{port}/pair/")
    assert dialog.fingerprint.text().split() == window.host.phones.serving.fingerprint.split()
    window.host.phones.pairing.offer(window.app.monitor.clock.now()).ends -= LIFE_S
    user.wait(lambda: dialog.outcome.text() == "This code has expired.")
    user.click("New code")
    assert scan(user, dialog) not in ("", first)
