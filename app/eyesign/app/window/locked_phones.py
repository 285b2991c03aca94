"""Lists, adds and tests the notifications that ring a locked phone."""

from collections.abc import Callable
from functools import partial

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


def locked_phones_card(app: AppContext) -> QWidget:
    """Make the notifications' part of the Settings page."""

    def describe(url: str) -> str:
        name = names_of(app.settings.notify_urls)[url]
        return strings.dotted(name, locked_phones.destination(url))

    def show() -> None:
        urls = list(dict.fromkeys(app.settings.notify_urls))
        listed.fill(urls, otherwise=len(urls) - 1)
        show_if(urls, listed, *controls, *choices)

    def added(url: str) -> None:
        app.save_settings(notify_urls=[*app.settings.notify_urls, url])
        show()
        tested(None)

    def test() -> None:
        if url := listed.current:
            tell(outcome, tr("Sending…"))
            message = messages.test(tr("This is a test."), app.settings)
            tests.run(partial(notifier.try_now, url, message), tested)

    def tested(problem: Notice | None) -> None:
        tell(outcome, strings.notice(problem) if problem else tr("Sent. Check that it arrived."))

    def remove() -> None:
        url, question = listed.current, tr("Remove {name}? It will get no more alerts.")
        if url and confirm(made, question.format(name=describe(url)), tr("Remove")):
            app.save_settings(notify_urls=[other for other in listed.values if other != url])
            tell(outcome, "")
            show()

    about = tr("A paired phone rings only while its page is open. These ring a locked one too.")
    listed, outcome = Listing[str](tr("Notification addresses"), describe), remark()
    listed.setFixedHeight(72)
    tests = Latest(app, outcome)
    add = button(tr("Add a service…"), lambda: _ask_service(made, app, added))
    controls = (button(tr("Send a test"), test), button(tr("Remove"), remove))
    choices = (
        switch(app, tr("Include the person's name"), "notify_with_name"),
        switch(app, tr("Include a picture of the eyes"), "notify_with_picture"),
    )
    parts = (label(about, wrap=True), listed, row(add, *controls, None), outcome, *choices)
    made: QWidget = card(tr("Locked phones"), *parts)
    show()
    return made


def _ask_service(parent: QWidget, app: AppContext, added: Callable[[str], object]) -> None:
    """Set up one service. Nothing is sent until the user asks, and only what works is `added`."""

    def say(text: str, busy: bool = False) -> None:
        outcome.setText(text)
        sending.setEnabled(not busy)

    def turn() -> None:
        """Show the chosen service, and forget what came of anything that was typed before."""
        tries.cancel()
        pages.setCurrentIndex(service.currentIndex())
        phone.clear()
        phone.hide()
        say("")

    def send() -> None:
        chosen, known = service.currentIndex(), phone.currentData()
        typed = [field.text().strip() for field in forms[chosen][1]]
        # Whether it takes pictures is no reason to refuse it.
        message = Message("eyesign", tr("This is a test."))

        def test() -> tuple[str, Notice | None]:
            url = known or _MAKERS.get(chosen, str)(*typed)
            return url, notifier.try_now(url, message)

        say(tr("Sending…"), busy=True)
        if chosen == _HOME_ASSISTANT and not known:
            tries.run(partial(locked_phones.home_assistant, *typed), offer, say)
        else:
            tries.run(test, lambda result: tested(*result), say)

    def offer(phones: dict[str, str]) -> None:
        refill(phone, dict(phones), None)
        phone.show()
        say(tr("Choose the phone, then send the test."))

    def tested(url: str, problem: Notice | None) -> None:
        if problem:
            say(strings.notice(problem))
        else:
            added(url)
            dialog.accept()

    dialog, pages, forms = Dialog(parent, app, tr("Locked phones")), QStackedWidget(), _forms()
    names = ["ntfy", "Pushover", "Home Assistant", tr("Another service")]
    service, phone = choice(tr("Service"), dict.fromkeys(names), turn), choice(tr("Phone"), {})
    for steps, fields in forms:
        pages.addWidget(frame(column(label(steps, wrap=True), form(*fields), None, spacing=12)))
        for field in fields:
            field.textEdited.connect(turn)
    tries, outcome = Latest(app, dialog), label(role="heading", wrap=True)
    sending = button(tr("Send a test and add it"), send, "primary")
    picked = row(label(tr("Service")), (service, 1))
    dialog.lay_out(picked, pages, phone, outcome, None, dialog.cancel_or(sending))
    turn()
    dialog.appear(560, 340, alone="service")


def _forms() -> list[tuple[str, list[QLineEdit]]]:
    """Return each service's steps, and its fields in the order that `locked_phones` takes."""
    ntfy = tr(
        "Install the free ntfy app, and subscribe to this topic. Keep the topic secret. "
        "On Android, switch on instant delivery, and let its urgent notifications "
        "override Do Not Disturb. A silenced iPhone may not ring: try the test alarm."
    )
    pushover = tr(
        "Install the Pushover app, and allow Critical Alerts or alarms in its settings. "
        "Your user key is on pushover.net. Create an application there to get a token."
    )
    hub = tr(
        "Log in to the Home Assistant app on the phone, and allow Critical Alerts. "
        "Create a long-lived access token in your profile, under Security."
    )
    other = tr("Type an Apprise address, such as one for Gotify, Bark, Telegram or e-mail.")
    server = entry(tr("Server"), locked_phones.NTFY_SERVER)
    topic = entry(tr("Topic"), locked_phones.new_topic())
    topic.setReadOnly(True)
    return [
        (ntfy, [server, topic, entry(tr("Access token, if it needs one"))]),
        (pushover, [entry(tr("User key")), entry(tr("Token"))]),
        (hub, [entry(tr("Server"), hint="http://homeassistant.local:8123"), entry(tr("Token"))]),
        (other, [entry(tr("Address"))]),
    ]
