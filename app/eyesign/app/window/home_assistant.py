"""The Settings page's card for Home Assistant."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import broker
from eyesign.app.window.common.fields import switch
from eyesign.app.window.common.layouts import card, column, row
from eyesign.app.window.common.widgets import button, entry, label, remark, show_if, tell
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.video import addresses, devices


class HomeAssistantCard(QWidget):
    """Takes an MQTT broker's address and login. Nothing is sent to one that is half typed."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._tries = app, Latest(app, self)
        self.address = entry(tr("MQTT broker"), hint="192.168.1.10")
        self.user, self.password = (entry(n, hint=n) for n in (tr("User name"), tr("Password")))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        for box in (self.address, self.user, self.password):
            box.returnPressed.connect(self._connect)
        self.on = button(tr("Connect"), self._connect)
        self.off = button(tr("Disconnect"), partial(self._keep, ""))
        self.outcome = remark()
        about = tr(
            "Show each bed in Home Assistant, which can flash a lamp or shake a pillow. "
            "Type the address of its MQTT broker."
        )
        self._choices = (
            switch(app, tr("Let Home Assistant acknowledge alarms"), "mqtt_commands"),
            switch(app, tr("Include the person's name"), "mqtt_with_name"),
            switch(app, tr("Include a picture of the eyes"), "mqtt_with_picture"),
        )
        login = row(self.user, self.password, self.on, self.off)
        parts = (label(about, wrap=True), self.address, login, self.outcome, *self._choices)
        self.setLayout(column(card("Home Assistant", *parts)))
        self._show()

    def _connect(self) -> None:
        typed = devices.tidied(self.address.text())
        url = typed if "://" in typed else f"mqtt://{typed}"
        url = addresses.with_login(url, self.user.text().strip(), self.password.text())
        say = partial(tell, self.outcome)
        if self._app.attempt(partial(broker.endpoint, url), say):
            self._keep(url)
            say(tr("Connecting…"))
            self._tries.run(partial(broker.try_out, url), lambda n: say(strings.notice(n)), say)

    def _keep(self, url: str) -> None:
        self._tries.cancel()
        tell(self.outcome, "")
        self._app.save_settings(mqtt_url=url)
        self._show()

    def _show(self) -> None:
        url = self._app.settings.mqtt_url
        self.address.setText(url and addresses.bare(url))
        for box, text in zip((self.user, self.password), addresses.login_of(url), strict=True):
            box.setText(text.decode(errors="replace"))
        show_if(url, self.off, *self._choices)
