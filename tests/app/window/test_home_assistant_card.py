from PySide6.QtWidgets import QApplication

from eyesign.app.window.main_window import SETTINGS
from eyesign.core import settings
from eyesign.core.settings import Camera
from support.servers import free_port, inbox, mqtt_broker


def test_a_broker_is_set_up_tried_and_switched_off(user, tmp_path):
    window = user.start()
    page = window.open_page(SETTINGS)
    assert not user.shows("Home Assistant")
    user.click("Expert settings")
    host, _, secret = boxes = [user.field(n) for n in ("MQTT broker", "User name", "Password")]

    def connect(address, password, outcome):
        for box, text in zip(boxes, (address, "nurse", password), strict=True):
            box.setText(text)
        user.click("Connect")
        user.wait(lambda: user.shows(outcome, page))

    connect("http://127.0.0.1:8123", "", "looks like mqtt://")
    assert not settings.load()[0].mqtt_url
    with mqtt_broker(tmp_path, free_port(), "p@ss/%41") as address:
        connect(address, "wrong", "refused the user name")
        window.app.monitor.watch(Camera("camera:none", "Cot"))
        user.wait(lambda: "MQTT broker refused" in str(window.app.monitor.health().warnings))
        connect(address, "p@ss/%41", "Connected")
        user.wait(lambda: "MQTT" not in str(window.app.monitor.health().warnings))
        assert (host.text(), secret.text()) == (f"mqtt://{address}", "p@ss/%41")
        page.ensureWidgetVisible(host.parent())
        user.look("home-assistant")
        user.click("Disconnect")
    assert not settings.load()[0].mqtt_url and not secret.text()


def test_other_rooms_are_told_when_the_system_shuts_down(user):
    window = user.start()
    with inbox() as (address, bodies):
        window.app.settings.notify_urls = [f"json://{address}"]
        window.app.monitor.watch(Camera("camera:none", "Cot"))
        user.settle()
        # Emitting it would wind up the libraries that later tests use.
        assert QApplication.instance().aboutToQuit.disconnect(window.quit)
        window.quit()
        user.wait(lambda: any(b"eyesign was closed" in body for body in bodies))
