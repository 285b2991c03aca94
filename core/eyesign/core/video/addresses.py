"""A stream's address, and the login inside it."""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

SCHEMES = ("rtsp", "rtsps", "http", "https")
_HOST = re.compile(r"([\w.-]+|\[[\w:]+\])(:\d{2,5})?")
_NO_PORT = re.compile(r"^([^:\[]*|\[.*\])(:(?!\d{1,5}$).*)")
_SECRET = re.compile(r"(?:pass\w*|pwd|token|key)=([^&;/]+)", re.IGNORECASE)
# Narrower than `_SECRET`: a `token` or a `key` may be all that tells two streams apart. Some
# recorders join their fields with `_`, as in `user=a_password=b_channel=2`.
_PASSWORD = r"(?i)(?<![a-z])((?:login|user)?(?:pass?|passw(?:or)?d|ps?wd?)|access_token)=.*?"
_PASSWORD_IN_PATH = re.compile(_PASSWORD + r"(?=[&;/]|_[a-z]+=|$)")
_PASSWORD_IN_QUERY = re.compile(_PASSWORD + r"(?=[&;]|_[a-z]+=|$)")
_AUTHORITY = re.compile("[/?#]")
_escaped = partial(quote, errors="surrogateescape")


def with_login(url: str, user: str, password: str) -> str:
    """Return the address with this login in it. An empty part keeps what the address has."""
    scheme, credentials, host, rest = _parts(url)
    old_user, _, old_password = credentials.partition(":")
    user = _escaped(user, safe="") or _escaped(old_user, safe="%")
    password = _escaped(password, safe="") or _escaped(old_password, safe="%")
    login = f"{user}:{password}@" if user or password else ""
    return f"{scheme}://{login}{host}{rest}"


def login_of(url: str) -> tuple[bytes, bytes]:
    """Return the user name and the password, as the camera knows them."""
    user, _, password = _parts(with_login(url, "", ""))[1].partition(":")
    return unquote_to_bytes(user), unquote_to_bytes(password)


def bare(url: str) -> str:
    """Return the address without its `user:password@`, as it is sent to the camera."""
    scheme, _, host, rest = _parts(url)
    return f"{scheme}://{host}{rest}"


def endpoint(url: str, ports: Mapping[str, int]) -> tuple[str, str, int] | None:
    """Return a bare address's scheme, host and port, if they are valid. `ports` has each scheme."""
    with suppress(ValueError, KeyError):
        parts = urlsplit(url)
        host, usual = (parts.hostname or "").encode("idna").decode(), ports[parts.scheme]
        if host.isprintable() and host:
            return parts.scheme, host, parts.port or usual
    return None


def public_name(url: str) -> str:
    """Return only the scheme, host and port, since the path and the query may hold passwords."""
    scheme, _, host, _ = _parts(url)
    # Where the `@` was forgotten, what stands in the port's place is a password.
    return f"{scheme}://" + _NO_PORT.sub(r"\1", host)


def passwords(url: str) -> list[str]:
    """List the passwords in the login, path and query, but for any too short to search for."""
    _, credentials, _, rest = _parts(url)
    found = [credentials.partition(":")[2], *_SECRET.findall(rest)]
    return [form for each in found for form in (each, unquote(each)) if len(form) >= 4]


def has_password(url: str) -> bool:
    return any(login_of(url)) or bool(_SECRET.search(url))


def without_login(url: str) -> str:
    scheme, _, host, rest = _parts(url)
    return f"{scheme}://{host.lower()}{rest.rstrip('/')}"


def without_passwords(url: str) -> str:
    """Return the address with no login, and with each password in its path or query left blank."""
    path, mark, query = without_login(url).partition("?")
    return _PASSWORD_IN_PATH.sub(r"\1=", path) + mark + _PASSWORD_IN_QUERY.sub(r"\1=", query)


def is_secret(text: str) -> bool:
    """Return whether it is an address that may hold a login or a token."""
    return "://" in text and bool(set(text) & set("@=?"))


def stand_in(url: str) -> str:
    """Return an address to show in its place, by which it can be picked from those known."""
    digest = hashlib.sha256(os.fsencode(without_passwords(url))).hexdigest()
    # So few digits tell cameras apart, but cannot confirm a guess at a token.
    return f"{public_name(url)}/hidden-{digest[:6]}"


def _parts(url: str) -> tuple[str, str, str, str]:
    """Split into scheme, login, host and the rest. A password may hold a bare `@`, `/` or `#`."""
    scheme, _, rest = url.strip().partition("://")
    authority = _AUTHORITY.split(rest)[0]
    credentials, _, host = authority.rpartition("@")
    tail = rest[len(authority) :]
    # A later `@` ends the password, unless a host has plainly come already.
    plain = _HOST.fullmatch(host) and ("." in host or "[" in host or "=" in tail.partition("@")[0])
    if "@" in tail and not plain:
        credentials, _, rest = rest.rpartition("@")
        host = _AUTHORITY.split(rest)[0]
        tail = rest[len(host) :]
    return scheme.lower(), credentials, host, tail
