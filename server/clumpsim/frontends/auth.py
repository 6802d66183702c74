"""Who is let in: the checks on a request's Host and Origin, and on tokens."""

import hashlib
import hmac
import socket
import ssl
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from clumpsim.core.errors import InputError

# Requests through a proxy look local, so an undeclared proxy would let anyone watch.
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def read_origin(text: str) -> str:
    """An origin as browsers send it."""
    try:
        parts = urlsplit(text.strip())
        default = {"http": 80, "https": 443}[parts.scheme]
        port = "" if parts.port in (None, default) else f":{parts.port}"
        name = read_host(parts.netloc)
    except (ValueError, KeyError, InputError):
        raise InputError(f"--allow-origin is such as https://sim.example.org, not {text}") from None
    return f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{port}"


def read_host(text: str) -> str:
    """The name in a Host, without its port."""
    try:
        name = (urlsplit(f"//{text.strip()}").hostname or "").encode("idna").decode()
    except ValueError:
        name = ""
    if not name or set(text.strip()) & set("*/@, "):
        raise InputError(f"--allow-host is one name, such as sim.example.org, not {text}")
    return name


class Auth:
    def __init__(
        self,
        host: str,
        address: str,
        token: str,
        watch_token: str | None = None,
        *,
        tls: ssl.SSLContext | None = None,
        origins: Iterable[str] = (),
        hosts: Iterable[str] = (),
    ) -> None:
        """`host` is what the user asked to listen on, and `address` what it resolved to."""
        self.loopback, self.tls = ip_address(address).is_loopback, tls
        self._token, self._watch_token = _fingerprint(token), _fingerprint(watch_token or token)
        self._origins = set(origins)
        public = {*hosts, *(urlsplit(origin).hostname for origin in self._origins)}
        self.watching_needs_token = bool(not self.loopback or tls or public)
        self._names = {"localhost", host.lower(), *public}
        if not self.loopback:
            self._names.add(socket.gethostname().lower())

    def rejection(self, headers: Headers) -> str | None:
        """Why a request is refused, if it is.

        Any web page can make a browser connect here, and it can point a name of its own at this
        address. The first shows in the Origin, the second in the Host.
        """
        hosts, origins = headers.get_all("Host"), headers.get_all("Origin")
        if len(hosts) != 1 or not self._is_own(hosts[0]):
            return "This server does not answer to that Host. Use its IP address, or --allow-host."
        own = {f"{scheme}://{hosts[0].lower()}" for scheme in ("http", "https")}
        if any(origin.lower() not in own | self._origins for origin in origins):
            return "This server does not answer pages of another Origin. See --allow-origin."
        if not self.watching_needs_token and any(name in headers for name in _PROXY_HEADERS):
            return "Behind a proxy this server needs --allow-host or --allow-origin."
        return None

    def may_command(self, token: str | None) -> bool:
        return _matches(token, self._token)

    def may_watch(self, token: str | None) -> bool:
        return (
            (not self.watching_needs_token)
            | self.may_command(token)
            | _matches(token, self._watch_token)
        )

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self._names:
                return True
            address: IPv4Address | IPv6Address = ip_address(name)
        except ValueError:
            return False
        return address.is_loopback or not self.loopback


def _fingerprint(token: str) -> bytes:
    """A hash has a fixed length, so a comparison's time does not reveal the token's length."""
    return hashlib.sha256(token.encode(errors="surrogateescape")).digest()


def _matches(token: str | None, fingerprint: bytes) -> bool:
    return token is not None and hmac.compare_digest(_fingerprint(token), fingerprint)
