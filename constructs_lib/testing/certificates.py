"""A throwaway certificate authority for one sandbox."""

import ipaddress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID


@dataclass(frozen=True)
class KeyPair:
    """A certificate and its key, in PEM."""

    certificate: str
    key: str


@dataclass(frozen=True)
class Certificates:
    """An authority, and the server and administrator that it signed."""

    authority: KeyPair
    server: KeyPair
    admin: KeyPair


def issue_certificates() -> Certificates:
    """New certificates that are valid on loopback for a week."""
    authority_key = ec.generate_private_key(ec.SECP256R1())
    now = datetime.now(UTC)

    def sign(
        subject: str, extension: x509.ExtensionType, key: ec.EllipticCurvePrivateKey | None = None
    ) -> KeyPair:
        key = key or ec.generate_private_key(ec.SECP256R1())
        certificate = (
            x509.CertificateBuilder()
            .subject_name(x509.Name.from_rfc4514_string(subject))
            .issuer_name(x509.Name.from_rfc4514_string("CN=sandbox"))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))
            .not_valid_after(now + timedelta(days=7))
            .add_extension(extension, critical=False)
            .sign(authority_key, hashes.SHA256())
        )
        pem = serialization.Encoding.PEM
        private = key.private_bytes(
            pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
        return KeyPair(certificate.public_bytes(pem).decode(), private.decode())

    loopback = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName("localhost")]
    client_auth = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH])
    return Certificates(
        authority=sign("CN=sandbox", x509.BasicConstraints(True, None), authority_key),
        server=sign("CN=kube-apiserver", x509.SubjectAlternativeName(loopback)),
        admin=sign("CN=admin,O=system:masters", client_auth),
    )
