"""The self-signed certificate without which a phone's browser gives no live camera."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from service.files import write_private

LIFETIME = timedelta(days=800)  # Apple's systems take at most 825
_RENEWED_BEFORE = timedelta(days=7)


def kept_certificate(folder: Path, addresses: Sequence[str], now: datetime) -> Path:
    """A PEM file with the key and the certificate. It is kept while it serves, since a new one means a new warning."""
    path = folder / "https.pem"
    with suppress(FileNotFoundError, ValueError, x509.ExtensionNotFound):
        serialization.load_pem_private_key(pem := path.read_bytes(), None)
        kept = x509.load_pem_x509_certificate(pem)
        named = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        in_date = kept.not_valid_before_utc < now < kept.not_valid_after_utc - _RENEWED_BEFORE
        if in_date and x509.IPAddress(ip_address(addresses[0])) in named:
            return path
    write_private(path, _new_pem(addresses, now))
    return path


def _new_pem(addresses: Sequence[str], now: datetime) -> bytes:
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Tapeless")
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))  # the phone's clock may be behind
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(each)) for each in addresses]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
