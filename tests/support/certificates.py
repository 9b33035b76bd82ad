"""A certificate authority for one test, and the files that it issues."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

_LOOPBACK = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]


def _name(common_name):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])


class Authority:
    def __init__(self, folder, name):
        self._folder = folder
        self._name = name
        self._key = ec.generate_private_key(ec.SECP256R1())
        self.path = self._sign(name, self._key, x509.BasicConstraints(True, None))

    def issue(self, name, key=None):
        """The paths of a certificate that is good for loopback, and of its key."""
        key = key or ec.generate_private_key(ec.SECP256R1())
        path = self._folder / f"{name}.key"
        path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        return self._sign(name, key, x509.SubjectAlternativeName(_LOOPBACK)), path

    def _sign(self, name, key, extension):
        now = datetime.now(UTC)
        certificate = (
            x509.CertificateBuilder()
            .subject_name(_name(name))
            .issuer_name(_name(self._name))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(hours=1))
            .not_valid_after(now + timedelta(days=1))
            .add_extension(extension, critical=False)
            .sign(self._key, hashes.SHA256())
        )
        path = self._folder / f"{name}.pem"
        path.write_bytes(certificate.public_bytes(Encoding.PEM))
        return path


def client_context(tls):
    made = ssl.create_default_context(cafile=tls.ca)
    # The tests' certificates lack the key identifiers that Python 3.13 asks for.
    made.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if tls.cert:
        made.load_cert_chain(tls.cert, tls.key)
    return made
