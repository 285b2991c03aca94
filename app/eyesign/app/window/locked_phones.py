"""Lists, adds and tests the notifications that ring a locked phone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from eyesign.app.present import strings
from eyesign.app.qt import tr
from eyesign.app.services import locked_phones
from eyesign.app.window.common.dialogs import Dialog
from eyesign.app.window.common.fields import switch
from eyesign.app.window.common.layouts import card, column, form, frame, row
from eyesign.app.window.common.widgets import (
    Listing,
    button,
    choice,
    confirm,
    entry,
    label,
    refill,
    remark,
    show_if,
    tell,
)
from eyesign.app.window.context import AppContext, Latest
from eyesign.core.monitor import messages, notifier
from eyesign.core.monitor.recipients import Message, names_of
from eyesign.core.monitor.snapshot import Notice

_NTFY, _PUSHOVER, _HOME_ASSISTANT, _OTHER = range(4)
_MAKERS: dict[int, Callable[..., str]] = {
    _NTFY: locked_phones.ntfy,
    _PUSHOVER: locked_phones.pushover,
}


class LockedPhonesCard(QWidget):
    """The notifications' part of the Settings page."""

    def __init__(self, app: AppContext) -> None:
        super().__init__()
        self._app, self._tests = app, Latest(app, self)
        about = tr("A paired phone rings only while its page is open. These ring a locked one too.")
        self.list = Listing[str](tr("Notification addresses"), self._describe)
        self.list.setFixedHeight(72)
        self.outcome = remark()
        self._controls = (button(tr("Send a test"), self._test), button(tr("Remove"), self._remove))
        self._choices = (
            switch(app, tr("Include the person's name"), "notify_with_name"),
            switch(app, tr("Include a picture of the eyes"), "notify_with_picture"),
        )
        buttons = row(button(tr("Add a service…"), self.add), *self._controls, None)
        parts = (label(about, wrap=True), self.list, buttons, self.outcome, *self._choices)
        self.setLayout(column(card(tr("Locked phones"), *parts)))
        self._show()

    def add(self) -> "ServiceDialog":
        dialog = ServiceDialog(self, self._app)
        dialog.added.connect(self._added)
        return dialog

    def _describe(self, url: str) -> str:
        name = names_of(self._app.settings.notify_urls)[url]
        return strings.dotted(name, locked_phones.destination(url))

    def _show(self) -> None:
        urls = list(dict.fromkeys(self._app.settings.notify_urls))
        self.list.fill(urls, otherwise=len(urls) - 1)
        show_if(urls, self.list, *self._controls, *self._choices)

    def _added(self, url: str) -> None:
        self._app.save_settings(notify_urls=[*self._app.settings.notify_urls, url])
        self._show()
        self._tested(None)

    def _test(self) -> None:
        if url := self.list.current:
            tell(self.outcome, tr("Sending…"))
            message = messages.test(tr("This is a test."), self._app.settings)
            self._tests.run(partial(notifier.try_now, url, message), self._tested)

    def _tested(self, problem: Notice | None) -> None:
        sent = tr("Sent. Check that it arrived.")
        tell(self.outcome, strings.notice(problem) if problem else sent)

    def _remove(self) -> None:
        url, question = self.list.current, tr("Remove {name}? It will get no more alerts.")
        if url and confirm(self, question.format(name=self._describe(url)), tr("Remove")):
            self._app.save_settings(notify_urls=[u for u in self.list.values if u != url])
            tell(self.outcome, "")
            self._show()


class ServiceDialog(Dialog):
    """Sets up one service. Nothing is sent until the user asks, and only what works is kept."""

    added = Signal(str)

    def __init__(self, parent: QWidget, app: AppContext) -> None:
        super().__init__(parent, app, tr("Locked phones"))
        self._tries, self._pages = Latest(app, self), QStackedWidget()
        names = ["ntfy", "Pushover", "Home Assistant", tr("Another service")]
        self.service = choice(tr("Service"), dict.fromkeys(names), self._turn)
        self.topic = entry(tr("Topic"), locked_phones.new_topic())
        self.topic.setReadOnly(True)
        self.phone = choice(tr("Phone"), {})
        self.fields: list[list[QLineEdit]] = []
        """Those of each service, in the order in which `locked_phones` takes them."""
        self._page(
            tr(
                "Install the free ntfy app, and subscribe to this topic. Keep the topic secret. "
                "On Android, switch on instant delivery, and let its urgent notifications "
                "override Do Not Disturb. A silenced iPhone may not ring: try the test alarm."
            ),
            entry(tr("Server"), locked_phones.NTFY_SERVER),
            self.topic,
            entry(tr("Access token, if it needs one")),
        )
        self._page(
            tr(
                "Install the Pushover app, and allow Critical Alerts or alarms in its settings. "
                "Your user key is on pushover.net. Create an application there to get a token."
            ),
            entry(tr("User key")),
            entry(tr("Token")),
        )
        self._page(
            tr(
                "Log in to the Home Assistant app on the phone, and allow Critical Alerts. "
                "Create a long-lived access token in your profile, under Security."
            ),
            entry(tr("Server"), hint="http://homeassistant.local:8123"),
            entry(tr("Token")),
        )
        self._page(
            tr("Type an Apprise address, such as one for Gotify, Bark, Telegram or e-mail."),
            entry(tr("Address")),
        )
        self.outcome = label(role="heading", wrap=True)
        self._add = button(tr("Send a test and add it"), self._try, "primary")
        buttons = self.cancel_or(self._add)
        picked = row(label(tr("Service")), (self.service, 1))
        self.lay_out(picked, self._pages, self.phone, self.outcome, None, buttons)
        self._turn()
        self.appear(560, 340, alone=True)

    def _page(self, steps: str, *fields: QLineEdit) -> None:
        for field in fields:
            field.textEdited.connect(self._turn)
        self.fields.append(list(fields))
        page = column(label(steps, wrap=True), form(*fields), None, spacing=12)
        self._pages.addWidget(frame(page))

    def _turn(self) -> None:
        """Show the chosen service, and forget what came of anything that was typed before."""
        self._tries.cancel()
        self._pages.setCurrentIndex(self.service.currentIndex())
        self.phone.clear()
        self.phone.hide()
        self._say("")

    def _say(self, text: str, busy: bool = False) -> None:
        self.outcome.setText(text)
        self._add.setEnabled(not busy)

    def _try(self) -> None:
        service = self.service.currentIndex()
        typed = [field.text().strip() for field in self.fields[service]]
        self._say(tr("Sending…"), busy=True)
        if service == _HOME_ASSISTANT and not self.phone.count():
            self._tries.run(partial(locked_phones.home_assistant, *typed), self._offer, self._say)
            return
        # Whether it takes pictures is no reason to refuse it.
        message, phone = Message("eyesign", tr("This is a test.")), self.phone.currentData()

        def send() -> tuple[str, Notice | None]:
            url = phone or _MAKERS.get(service, str)(*typed)
            return url, notifier.try_now(url, message)

        self._tries.run(send, self._tried, self._say)

    def _offer(self, phones: dict[str, str]) -> None:
        refill(self.phone, dict(phones), None)
        self.phone.show()
        self._say(tr("Choose the phone, then send the test."))

    def _tried(self, outcome: tuple[str, Notice | None]) -> None:
        url, problem = outcome
        if problem:
            self._say(strings.notice(problem))
        else:
            self.added.emit(url)
            self.accept()
