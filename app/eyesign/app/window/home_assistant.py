"""The Settings page's card for Home Assistant."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import broker
from eyesign.app.window.common.fields import switch
from eyesign.app.window.common.layouts import card, row
from eyesign.app.window.common.widgets import button, entry, label, remark, show_if, tell
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.video import addresses


def home_assistant_card(app: AppContext) -> QWidget:
    """Take an MQTT broker's address and login. Nothing is sent to one that is half typed."""

    def show() -> None:
        url = app.settings.mqtt_url
        address.setText(url and addresses.bare(url))
        for box, text in zip((user, password), addresses.login_of(url), strict=True):
            box.setText(text.decode(errors="replace"))
        show_if(url, off, *choices)

    def keep(url: str) -> None:
        tries.cancel()
        say("")
        app.save_settings(mqtt_url=url)
        show()

    def try_out() -> None:
        keep(url := broker.url_of(address.text(), user.text(), password.text()))
        say(tr("Connecting…"))
        tries.run(partial(broker.try_out, url), lambda notice: say(strings.notice(notice)), say)

    outcome = remark()
    tries, say = Latest(app, outcome), partial(tell, outcome)
    connect = partial(app.attempt, try_out, say)
    address = entry(tr("MQTT broker"), hint="192.168.1.10")
    user, password = (entry(name, hint=name) for name in (tr("User name"), tr("Password")))
    password.setEchoMode(QLineEdit.EchoMode.Password)
    for box in (address, user, password):
        box.returnPressed.connect(connect)
    off = button(tr("Disconnect"), partial(keep, ""))
    about = tr(
        "Show each bed in Home Assistant, which can flash a lamp or shake a pillow. "
        "Type the address of its MQTT broker."
    )
    choices = (
        switch(app, tr("Let Home Assistant acknowledge alarms"), "mqtt_commands"),
        switch(app, tr("Include the person's name"), "mqtt_with_name"),
        switch(app, tr("Include a picture of the eyes"), "mqtt_with_picture"),
    )
    login = row(user, password, button(tr("Connect"), connect), off)
    made = card("Home Assistant", label(about, wrap=True), address, login, outcome, *choices)
    show()
    return made
