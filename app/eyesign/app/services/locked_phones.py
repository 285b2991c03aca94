"""Makes the notification address of a service from what its own app or site shows the user."""

import json
import re
import secrets
from urllib.error import HTTPError
from urllib.parse import quote

from eyesign.core.errors import RefusedError
from eyesign.core.system.fetching import fetch

NTFY_SERVER = "https://ntfy.sh"
# Without those that are mistaken for each other when they are typed on a phone.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_PHONE = "mobile_app_"


def new_topic() -> str:
    """Return a topic that nobody can guess. On a public server, it is the only password."""
    groups = ("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))
    return "-".join(("eyesign", *groups))


def ntfy(server: str, topic: str, token: str) -> str:
    secure, host = _server(server, "https")
    login = f"&token={quote(token, safe='')}" if token else ""
    return f"ntfy{secure}://{host}/{topic}?mode=private{login}"


def pushover(user_key: str, token: str) -> str:
    if not all(re.fullmatch("[A-Za-z0-9]{30}", each) for each in (user_key, token)):
        raise RefusedError("The user key and the token each have 30 letters and digits.")
    return f"pover://{user_key}@{token}"


def home_assistant(server: str, token: str) -> dict[str, str]:
    """Ask Home Assistant which phones have its app, and return the address of each by its name."""
    secure, host = _server(server, "http")
    if not secure and not re.search(r":\d+$", host):
        host += ":8123"
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise RefusedError("Home Assistant does not accept this token.")
    try:
        listed = json.loads(
            fetch(f"http{secure}://{host}/api/services", most=16 << 20, token=token)
        )
        actions = [a for each in listed if each["domain"] == "notify" for a in each["services"]]
    except (OSError, ValueError, TypeError, KeyError) as error:
        if isinstance(error, HTTPError) and error.code in (401, 403):
            raise RefusedError("Home Assistant does not accept this token.") from None
        raise RefusedError("No Home Assistant answers at this address.") from error
    if not (phones := [each for each in actions if each.startswith(_PHONE)]):
        raise RefusedError("No phone has logged in to it with the Home Assistant app yet.")
    base = f"hassio{secure}://{host}/notify.{{}}?accesstoken={token}"
    return {each.removeprefix(_PHONE).replace("_", " "): base.format(each) for each in phones}


def destination(url: str) -> str:
    """Return the topic or the phone of an address that was made here, to show beside its name."""
    found = re.match(
        rf"ntfys?://[^/]+/([\w-]+)(?:\?|$)|hassios?://[^/]+/notify\.{_PHONE}(\w+)", url
    )
    return (found[1] or found[2].replace("_", " ")) if found else ""


def _server(typed: str, usual: str) -> tuple[str, str]:
    """Return "s" if it is reached over TLS, and its host, from an address as a browser shows it."""
    pattern = r"(?:(https?)://)?((?:[\w.-]+|\[[0-9a-f:]+\])(?::\d+)?)(/.*)?"
    if not (found := re.fullmatch(pattern, typed.lower())):
        raise RefusedError("Type the server's address as your browser shows it.")
    return (found[1] or usual).removeprefix("http"), found[2]
