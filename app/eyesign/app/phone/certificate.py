"""The server's certificate: one that is made on this computer, or the user's own."""

import ssl
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from eyesign.core.errors import EyesignError
from eyesign.core.system import atomic, paths

# Apple refuses more than 825 days.
_LIFE = timedelta(days=820)
_RENEWED_BEFORE = timedelta(days=60)
_SIGNS_CERTIFICATES = x509.KeyUsage(False, False, False, False, False, True, False, False, False)


@dataclass(frozen=True)
class Certificate:
    context: ssl.SSLContext
    fingerprint: str
    """SHA-256, as browsers show it."""
    names: list[str]
    ends: datetime
    authority: bytes | None = None
    """What a phone can install to trust a certificate that was made here, as DER."""


def supplied(certificate: str, key: str) -> Certificate:
    """Read the user's own PEM files. Without `key`, it is in the certificate's file."""
    try:
        read = _read(Path(certificate).expanduser(), Path(key or certificate).expanduser())
        return replace(read, authority=None)
    except (ssl.SSLError, ValueError) as error:
        raise EyesignError(
            f"{certificate} must be a PEM certificate, with its own key and no passphrase."
        ) from error
    except OSError as error:
        files = " or ".join(filter(None, (certificate, key)))
        raise EyesignError(f"{files} cannot be read: {error.strerror}.") from error


def homemade(hosts: Iterable[str], now: datetime) -> Certificate:
    """Return this computer's certificate, making one if it is missing or due.

    It is kept when the address changes, since a new one makes every phone warn again.
    """
    path = paths.phones() / "certificate.pem"
    with suppress(OSError, ValueError):
        if _RENEWED_BEFORE < (kept := _read(path, path)).ends - now <= _LIFE:
            return kept
    atomic.write(path, _make(hosts, now))
    return _read(path, path)


def _read(path: Path, key: Path) -> Certificate:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    # With no password at all, OpenSSL would ask for one on the terminal.
    context.load_cert_chain(path, key, password="")
    leaf, *signers = x509.load_pem_x509_certificates(path.read_bytes())
    names, authority = [], signers[0].public_bytes(serialization.Encoding.DER) if signers else None
    with suppress(x509.ExtensionNotFound):
        others = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        names = [name.lower() for name in others.get_values_for_type(x509.DNSName)]
    fingerprint = leaf.fingerprint(hashes.SHA256()).hex(" ").upper()
    return Certificate(context, fingerprint, names, leaf.not_valid_after_utc, authority)


def _make(hosts: Iterable[str], now: datetime) -> bytes:
    """Return a certificate, its authority and its key, as PEM.

    Phones can be told to trust only an authority. This one's key signs once and is then thrown
    away, so that trusting it lets nobody pose as another site, even with this computer's files.
    """
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    # A phone's clock may be behind.
    begins = now.astimezone(UTC) - timedelta(days=1)
    issuer, name = (
        x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, each)])
        for each in (f"eyesign {now:%Y-%m-%d %H:%M}", "eyesign")
    )
    signed_by = x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key())

    def begun(subject: x509.Name, own: ec.EllipticCurvePrivateKey) -> x509.CertificateBuilder:
        public, serial, ca = own.public_key(), x509.random_serial_number(), own is signer
        return (
            x509.CertificateBuilder(issuer, subject, public, serial, begins, begins + _LIFE)
            .add_extension(x509.BasicConstraints(ca, 0 if ca else None), critical=True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
            .add_extension(signed_by, critical=False)
        )

    others = [_entry(host) for host in dict.fromkeys(hosts) if host.isascii()]
    chain = (
        begun(name, key).add_extension(x509.SubjectAlternativeName(others), critical=False),
        begun(issuer, signer).add_extension(_SIGNS_CERTIFICATES, critical=True),
    )
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    public = b"".join(each.sign(signer, hashes.SHA256()).public_bytes(pem) for each in chain)
    return public + key.private_bytes(pem, form, serialization.NoEncryption())


def _entry(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)
