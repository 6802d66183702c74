"""The listening socket and its TLS certificate."""

import errno
import socket
import ssl
from pathlib import Path

from clumpsim.core.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    """One socket, also for a name with several addresses, so that port 0 gives one port."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return socket.create_server(address, family=family, backlog=512)
    except (socket.gaierror, UnicodeError):
        cause = "no such host is known"
    except OSError as error:
        cause = {
            errno.EADDRINUSE: "the port is in use. Stop the other server, or choose another "
            "port with --port (0 picks a free one)",
            errno.EADDRNOTAVAIL: "that is no address of this machine",
            errno.EACCES: "the system does not allow that port; choose another with --port",
        }.get(error.errno or 0, str(error))
    raise InputError(f"cannot listen on {host}:{port}: {cause}")


def load_certificate(certificate: Path, key: Path | None) -> ssl.SSLContext:
    def no_password() -> str:
        raise InputError(f"{key or certificate}: the key has a password; give one without")

    for path in filter(None, (certificate, key)):
        path.open("rb").close()  # OpenSSL does not say which of the two it cannot read
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, no_password)
    except ssl.SSLError as error:
        if error.reason == "KEY_VALUES_MISMATCH":
            raise InputError(f"{key or certificate}: this is not the certificate's key") from None
        cause = "--tls-cert and --tls-key take a certificate and its private key, in PEM form"
        raise InputError(f"cannot use {certificate}: {cause}") from None
    return context
