"""The bedtime check's screen, and setting up what rings a locked phone."""

import json

import pytest

from eyesign.app.host.mixer import Volume
from eyesign.app.services import monitoring
from eyesign.app.window.live.tile import Tile
from eyesign.app.window.main_window import SETTINGS
from eyesign.app.window.shell.bedtime import BedtimePanel
from eyesign.core import settings
from eyesign.core.types import GapReason
from support.bedside import Bedside
from support.servers import free_port, inbox, reply, serving
from support.shades import CALM, OUTCOMES, load, score_by_shade


@pytest.fixture
def bedside(monkeypatch):
    score_by_shade(monkeypatch)
    made = Bedside(monkeypatch, load_pipeline=load)
    monkeypatch.setattr(monitoring, "start", lambda _: made.monitor)
    return made


def test_the_check_leads_through_a_test_alarm_to_yes(user, bedside, computer):
    def says(title, advice=""):
        user.wait(lambda: panel.title.text() == title and advice in panel.advice.text())

    def watch(seconds):
        bedside.show(cot, [CALM] * (seconds * bedside.fps))

    window, bedside.frames_per_sync = user.start(), 15
    user.click("Ready for tonight?")
    dialog = (panel := window.findChild(BedtimePanel)).window()
    says("Not ready yet", "No camera is watched")
    cot, computer.level = bedside.plug_in(), Volume(0, False)
    watch(3)
    says("Not ready yet", "muted on Speakers")
    user.wait(lambda: window.banner.title.text() == "Nobody would hear an alarm")
    user.look("bedtime-muted", dialog)
    user.look("bedtime-banner")
    computer.level = Volume(80, False)
    watch(2)
    says("Not ready yet", "Try the test alarm")
    user.click("Test alarm in 30 s")
    says("Test alarm in 30 s")
    watch(31)
    user.click("I heard nothing")
    says("Not ready yet", "You did not hear")
    user.wait(lambda: "You did not hear" in window.notices.warning.text())
    user.wait(lambda: window.banner.text.whole == "Watching: Aiko")
    user.look("bedtime-unheard", dialog)
    user.look("bedtime-unheard-banner")
    user.click("Test alarm in 30 s")
    says("Test alarm in 30 s")
    user.look("bedtime-walk", dialog)
    watch(31)
    says("This is a test. What did you hear?")
    user.wait(lambda: "The test alarm is on" in window.notices.warning.text())
    [box] = panel.boxes.values()
    box.click()
    user.look("bedtime-heard", dialog)
    user.click("Save what I heard")
    says("Ready for tonight")
    user.look("bedtime-ready", dialog)
    user.settle()
    assert settings.load()[0].heard == bedside.settings.heard != {}
    cot.unplug()


def test_the_guide_asks_which_face_once_and_keeps_the_keyboard_off_skip(user, bedside, monkeypatch):
    monkeypatch.setitem(OUTCOMES, 200, GapReason.WHICH_FACE)
    guide, cot = user.start().show_guide(), bedside.plug_in()
    guide.sources.picked.emit(cot.source)
    bedside.show(cot, [CALM] * 30)
    user.wait(lambda: (tile := guide.findChild(Tile)) and "Which face?" in tile.accessibleName())
    assert guide.advice.text() == ""
    for _ in range(5):
        user.click("Next")
    user.wait(lambda: not guide.next.isEnabled())
    assert guide.focusWidget() is guide.findChild(Tile).view
    cot.unplug()


def test_a_service_is_kept_only_once_it_has_taken_a_test(user):
    user.start().open_page(SETTINGS)
    user.click("Add a service")
    user.look("service-ntfy", dialog := user.dialog("Locked phones"))
    server, topic = user.field("Server"), user.field("Topic").text()
    server.setText(f"http://127.0.0.1:{free_port()}")
    user.click("Send a test and add it")
    user.wait(lambda: user.shows("Sending failed", dialog))
    assert settings.load()[0].notify_urls == []
    with inbox() as (address, bodies):
        server.setText(f" HTTP://{address}/app ")
        user.click("Send a test and add it")
        user.wait(lambda: user.shows("Sent. Check that it arrived."))
        assert user.field("Notification addresses").item(0).text() == f"ntfy · {topic}"
        user.click("Send a test")
        user.wait(lambda: len(bodies) == 2 and user.shows("Sent. Check"))
    assert {json.loads(body)["topic"] for body in bodies} == {topic}
    user.look("settings-usual")
    user.click("Expert settings")
    user.look("settings-expert")
    user.will_answer("Remove")
    user.click("Remove")
    assert settings.load()[0].notify_urls == []


def test_home_assistant_offers_its_phones_and_is_sent_the_critical_form(user):
    posted = []

    def answer(request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        posted.extend([(request.path, json.loads(body))] if body else [])
        actions = dict.fromkeys(["notify", "mobile_app_pixel", "mobile_app_my_iphone"])
        listed = json.dumps([{"domain": "notify", "services": actions}]).encode()
        reply(request, 200 if request.headers["Authorization"] == "Bearer a.b-c" else 401, listed)

    user.start().open_page(SETTINGS)
    user.click("Add a service")
    dialog, service = user.dialog("Locked phones"), user.field("Service")
    service.setCurrentIndex(2)
    service.activated.emit(2)
    server, token = user.field("Server"), user.field("Token")
    with serving(answer) as address:
        server.setText(f"{address}/lovelace/0")
        for typed, outcome in (("wrong", "does not accept"), ("a.b-c", "Choose the phone")):
            token.setText(typed)
            user.click("Send a test and add it")
            user.wait(lambda outcome=outcome: user.shows(outcome, dialog))
        user.look("service-home-assistant", dialog)
        user.field("Phone").setCurrentIndex(1)
        user.click("Send a test and add it")
        user.wait(lambda: user.shows("Sent. Check that it arrived."))
    [(path, sent)] = posted
    assert path == "/api/services/notify/mobile_app_my_iphone"
    assert sent["data"]["push"]["sound"]["critical"] == 1
    assert sent["data"]["channel"] == "alarm_stream"
    assert user.field("Notification addresses").item(0).text() == "Home Assistant · my iphone"
