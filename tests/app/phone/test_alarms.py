"""An alarm's flow, and whether the page can ring, in real Chromium."""

import numpy as np
import pytest

from eyesign.core.monitor.snapshot import Check, Grade, Notice, Topic, Way
from support.phones import ALERT_TONES, Handset
from support.running import wait_until

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
REPLAYS = "replay.querySelector('canvas').getContext('2d').getImageData(160, 120, 1, 1).data[0]"


def verdicts(ward):
    return [e.verdict for _, found in ward.bedside.log() for e in found if not e.reason]


def press(phone, selector):
    """Reach a control by Tab, and press Enter until the page takes it."""
    page, control = phone.page, phone.page.locator(selector).first
    control.wait_for()
    before = page.evaluate("taken")

    def try_a_key():
        focused = control.evaluate("(control) => control === document.activeElement")
        page.keyboard.press("Enter" if focused else "Tab", delay=50)
        return page.evaluate("taken") > before

    wait_until(try_a_key)


def test_the_whole_flow_by_keyboard_on_a_small_screen(handset, ward, calm, squeeze):
    cot, phone = ward.bedside.plug_in(), handset(size=(360, 560))
    for _ in range(2):
        ward.squeeze(cot, calm, squeeze)
    phone.wait_for("2 times since")
    wait_until(lambda: phone.shows("The last seconds") and phone.page.evaluate(REPLAYS))
    assert not phone.shows("That was the sign")
    press(phone, "#alarms button")
    phone.wait_for("covers the whole alarm")
    assert not phone.shows("That was the sign")
    phone.screenshot("verdict")
    press(phone, "#verdict [value=real]")
    press(phone, "#cares [data-key=medicine]")
    assert verdicts(ward) == ["real", "real"]
    for keys in ("Diazepam", "2 mg"):
        phone.page.keyboard.press("Tab")
        phone.page.keyboard.type(keys)
    press(phone, "#save-note")
    phone.is_told("Noted for Aiko: Medicine: Diazepam 2 mg")
    ward.bedside.sync()
    press(phone, "#cares [data-key=medicine]")
    press(phone, "#medicines button")
    wait_until(lambda: phone.page.input_value("#dose") == "2 mg")


def test_typing_is_neither_moved_nor_lost_and_hides_no_alarm(handset, ward, calm, squeeze):
    cot, phone = ward.bedside.plug_in(), handset(size=(360, 560))
    # The on-screen keyboard leaves this much.
    phone.page.set_viewport_size({"width": 360, "height": 300})
    wait_until(lambda: phone.page.evaluate("document.body.offsetHeight") == 300)
    field = phone.page.locator("#note")
    # The page's stopwatch stands still, so that the typing never grows old.
    phone.page.evaluate("{ const then = performance.now(); performance.now = () => then; } 0")
    field.fill("5 ml")
    top = field.bounding_box()["y"]
    ward.squeeze(cot, calm, squeeze)
    for number in range(7):
        ward.bedside.plug_in(f"Bed {number}", f"Child {number}")
    ward.bedside.idle(24, 3)
    wait_until(lambda: len(phone.alarms_in_sight()) == 8)
    phone.screenshot("eight-alarms")
    assert field.bounding_box()["y"] == pytest.approx(top, abs=1)

    phone.page.set_viewport_size({"width": 360, "height": 560})
    phone.page.evaluate(
        "{ const then = performance.now(); performance.now = () => then + 31e3; } 0"
    )
    phone.wait_for("The last seconds")
    ward.monitor.acknowledge(*list(ward.monitor.cameras) * 2)
    ward.bedside.sync()
    phone.page.reload()
    phone.tap("Aiko", "#tiles")
    phone.tap("Medicine")
    phone.is_told("Noted for Aiko: Medicine: 5 ml")


def test_it_counts_as_listening_only_while_it_can_ring(handset, ward):
    phone = handset()

    def comes_to_be_counted(count):
        def is_so():
            phone.page.wait_for_timeout(50)
            # A request that was under way may say otherwise, so it is left to grow old.
            ward.bedside.clock.time += 0 if count else 1
            ward.unit.update()
            return len(ward.unit.listening) == count

        wait_until(is_so)
        said = "Listening" if count else "This phone cannot ring"
        phone.page.locator("#status", has_text=said).wait_for()

    phone.tap("Turn sound on")
    phone.tap("No", "#confirm")
    phone.wait_for("Turn the volume up")
    comes_to_be_counted(0)
    phone.listen()
    comes_to_be_counted(1)
    for hidden in (True, False):
        phone.page.evaluate(HIDE, hidden)
        comes_to_be_counted(int(not hidden))
    # A call, say, takes the sound away in the middle of a tone.
    phone.page.evaluate("document.querySelector('audio').onplay = (e) => e.target.pause(); 0")
    phone.tap("Ready?")
    phone.tap("Test sound")
    comes_to_be_counted(0)
    phone.page.evaluate("document.querySelector('audio').onplay = null")
    phone.listen()
    comes_to_be_counted(1)
    phone.tap("Stop listening")
    comes_to_be_counted(0)


def test_it_rings_after_a_quick_restart_and_for_a_dead_alarm_loop(handset, ward, calm, squeeze):
    ward.squeeze(ward.bedside.plug_in(), calm, squeeze)
    phone = handset()
    phone.tap("Turn sound on")
    phone.page.locator("#status.listening").wait_for()
    phone.forget_tones()
    ward.unit.close()
    ward.serve()
    wait_until(lambda: ALERT_TONES & set(phone.tones()))
    phone.forget_tones()
    ward.settings.notify_urls = None
    phone.wait_for("Go and look, and start it again")
    wait_until(lambda: "fault" in phone.tones())


def test_eyes_that_a_bad_link_lost_are_fetched_again(handset, ward, calm, squeeze):
    cot, phone = ward.bedside.plug_in(), handset()
    ward.squeeze(cot, calm, squeeze)
    ward.monitor.acknowledge(*ward.monitor.cameras)
    ward.bedside.sync()
    phone.page.route("**/api/episodes/*/*", lambda route: route.abort(), times=2)
    phone.tap("Tonight", "nav")
    phone.tap("Aiko", "#entries")
    wait_until(lambda: phone.pictures("#entries") == 2)


def test_the_bedtime_check_records_what_was_heard(handset, ward, calm):
    cot, phone = ward.bedside.plug_in(), handset()
    way = Way.of("speaker", "Speakers", True)
    ward.monitor.report([Check(Topic.SOUND, Grade.FINE, Notice("It plays."), way)])
    phone.listen()
    phone.tap("Ready?")
    phone.tap("Test alarm in 30 s")
    phone.wait_for("Go to where you sleep")
    ward.bedside.play(cot, [each[::2, ::2] for each in calm], seconds=1)
    ward.monitor.pause_watching(*ward.monitor.cameras, 29)
    ward.bedside.idle(28, 2)
    ward.bedside.play(cot, [each[::2, ::2] for each in calm], seconds=4)
    wait_until(lambda: ALERT_TONES & set(phone.tones()))
    phone.tap("Speakers", "#ways")
    phone.screenshot("heard")
    phone.tap("Save what I heard")
    phone.wait_for("You heard the test alarm on Speakers")
    assert ward.settings.heard[way.key]


def test_it_warns_on_the_day_that_chrome_will_forget_the_certificate(browser, ward, keep):
    phone = keep(Handset(browser, clicked_past=False))
    with pytest.raises(Exception, match="ERR_CERT_AUTHORITY_INVALID"):
        phone.page.goto(ward.link())
    phone.page.locator("#proceed-link").wait_for(state="attached")
    phone.page.wait_for_load_state()
    # A click that leaves the page before it is answered would be tried again, on the next page.
    phone.page.locator("#proceed-link").evaluate("link => void setTimeout(() => link.click(), 300)")
    phone.page.locator("form button").tap()
    phone.tap("Ready?")
    wait_until(lambda: phone.page.evaluate("localStorage.lapses"))
    assert not phone.shows("will stop trusting")
    phone.page.evaluate("{ const { now } = Date; Date.now = () => now() + 6.5 * 86400000; } 0")
    phone.wait_for("will stop trusting eyesign at about")
    phone.screenshot("lapse")
    phone.tap("Done")
    wait_until(lambda: not phone.shows("will stop trusting"))


def test_a_tap_on_the_picture_says_which_face_to_watch(handset, ward, calm):
    two = [np.hstack([each[::2, ::2], each[::2, ::-2]]) for each in calm[:24]]
    cot, phone = ward.bedside.plug_in(), handset()
    ward.bedside.play(cot, two, seconds=3)
    phone.wait_for("Which face?")
    live = phone.page.locator("#live")
    wait_until(lambda: phone.pictures("#live"))
    box = live.bounding_box()
    phone.tap("", "#bed >", position={"x": box["width"] * 0.3, "y": box["height"] / 2})
    wait_until(lambda: ward.bedside.sync() or ward.bedside.status(cot).target.spot)
    ward.bedside.play(cot, two, seconds=3)
    assert ward.bedside.status(cot).target.spot == pytest.approx((0.3, 0.5), abs=0.03)
    assert ward.bedside.status(cot).state == "watching"
