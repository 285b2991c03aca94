"""Requests to servers other than cameras: heartbeats, notification services and downloads."""

import http.client
import ssl
import urllib.request
from collections.abc import Mapping
from json import dumps
from urllib.error import HTTPError
from urllib.parse import urlencode

from eyesign.core.system import certificates


def fetch(
    url: str,
    *,
    most: int = 0,
    timeout_s: float = 5,
    token: str = "",
    json: object = None,
    form: Mapping[str, str] | None = None,
    verify: bool = True,
) -> bytes:
    """GET an address, or POST `json` or a `form` to it, and return at most `most` bytes.

    Any failure is an `OSError`, and a status other than success is an `HTTPError`.
    """
    if not url.lower().startswith(("http://", "https://")):
        raise OSError("not a web address")
    context = certificates.trusted()
    if not verify:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    data = dumps(json) if json else urlencode(form or {})
    headers = {"User-Agent": "eyesign"} | ({"Content-Type": "application/json"} if json else {})
    try:
        request = urllib.request.Request(url, data.encode() or None, headers)
        if token:
            # A redirect may lead to another host.
            request.add_unredirected_header("Authorization", f"Bearer {token}")
        with urllib.request.urlopen(request, timeout=timeout_s, context=context) as response:
            return bytes(response.read(most))
    except HTTPError as error:
        error.close()
        raise
    except (ValueError, http.client.HTTPException) as error:
        # Its own text may quote the address or the token.
        raise OSError(type(error).__name__) from None
