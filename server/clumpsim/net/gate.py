"""Who is let in: the listening socket, the Host and Origin of a request, and the token."""

import errno
import hmac
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from clumpsim.errors import InputError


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


class Gate:
    def __init__(self, host: str, address: str, token: str) -> None:
        """`host` is what the user asked to listen on, and `address` what that came to."""
        self.loopback = ip_address(address).is_loopback
        self._token = token.encode()
        self._names = {"localhost", host.lower()}
        if not self.loopback:
            self._names.add(socket.gethostname().lower())

    def objection(self, headers: Headers) -> str | None:
        """Why a request is refused, if it is.

        Any web page can make a browser connect here, and it can point a name of its own at this
        address. The first shows in the Origin, the second in the Host.
        """
        hosts, origins = headers.get_all("Host"), headers.get_all("Origin")
        if len(hosts) != 1 or not self._is_own(hosts[0]):
            return "This server does not answer to that Host. Use its IP address."
        own = [f"{scheme}://{hosts[0].lower()}" for scheme in ("http", "https")]
        if any(origin.lower() not in own for origin in origins):
            return "This server does not answer pages of another Origin."
        return None

    def may_command(self, token: str | None) -> bool:
        return token is not None and hmac.compare_digest(token.encode(), self._token)

    def may_watch(self, token: str | None) -> bool:
        return self.loopback or self.may_command(token)

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self._names:
                return True
            address: IPv4Address | IPv6Address = ip_address(name)
        except ValueError:
            return False
        return address.is_loopback or not self.loopback
