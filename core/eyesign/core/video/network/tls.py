"""TLS to cameras. They sign their own certificates, so the first that each shows is remembered."""

import hashlib
import socket
import ssl
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from eyesign.core.errors import EyesignError, SourceError
from eyesign.core.system import atomic, certificates, paths
from eyesign.core.video.network.receiving import READ_S

CHANGED = str(SourceError("the camera's certificate has changed, so its password was not sent"))
_LEGACY_SERVER_CONNECT = 4


class CertificateError(SourceError):
    """Another certificate than the remembered one answers: a reset camera's, or an impostor's."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        super().__init__(CHANGED)
        self._path, self.fingerprint = path, fingerprint

    def trust(self) -> None:
        """Remember the new one instead. Only the user may decide on that."""
        _remember(self._path, self.fingerprint)


@cache
def _context() -> ssl.SSLContext:
    """Return a context that takes any certificate, and the old ciphers that some cameras need."""
    made = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    made.check_hostname, made.verify_mode = False, ssl.CERT_NONE
    made.set_ciphers("DEFAULT:@SECLEVEL=0")
    made.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
    made.options |= _LEGACY_SERVER_CONNECT
    return made


def secured(plain: socket.socket, host: str, port: int, password: bool) -> ssl.SSLSocket:
    """Start TLS. Raise `CertificateError` if it is to carry a `password`, and may not."""
    with ExitStack() as refused:
        secure = refused.enter_context(_context().wrap_socket(plain, server_hostname=host))
        if password:
            _check(host, port, secure.getpeercert(binary_form=True) or b"")
        refused.pop_all()
    return secure


def _check(host: str, port: int, shown: bytes) -> None:
    fingerprint = hashlib.sha256(shown).digest().hex(":").upper()
    path = paths.certificates() / hashlib.sha256(f"{host}:{port}".encode()).hexdigest()[:16]
    known = path.read_text(errors="replace") if path.exists() else None
    if known not in (None, fingerprint) and shown != _vouched_for(host, port):
        raise CertificateError(path, fingerprint)
    if known != fingerprint:
        # A full disk must not stop the watching.
        with suppress(EyesignError, OSError):
            _remember(path, fingerprint)


def _vouched_for(host: str, port: int) -> bytes | None:
    """Return the host's certificate if an authority has signed it, as at a routine renewal."""
    with (
        suppress(OSError),
        socket.create_connection((host, port), READ_S) as plain,
        certificates.trusted().wrap_socket(plain, server_hostname=host) as verified,
    ):
        return verified.getpeercert(binary_form=True)
    return None


def _remember(path: Path, fingerprint: str) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    atomic.write(path, fingerprint.encode())
