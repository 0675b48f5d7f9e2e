"""Where the server listens, the names that it answers to, and the address to share."""

import errno
import re
import socket
from ipaddress import ip_address

import psutil
from tornado.netutil import bind_sockets

DEFAULT_PORT = 8866
_EVERYWHERE = ("0.0.0.0", "::")


def listen(host: str, port: int | None) -> list[socket.socket]:
    """Bind the port that was asked for or, with none, the first free one from the default."""
    ports = range(DEFAULT_PORT, DEFAULT_PORT + 50) if port is None else [port]
    for candidate in ports:
        try:
            # A whole class connects at once, each browser several times.
            return bind_sockets(candidate, host, backlog=1024)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise OSError(
                    f"Cannot listen on {host}, port {candidate}: {error.strerror}."
                ) from error
    raise OSError(f"Port {ports[0]} is in use. Choose another with --port.")


def is_loopback(sockets: list[socket.socket]) -> bool:
    return all(ip_address(bound.getsockname()[0]).is_loopback for bound in sockets)


def host_pattern(host: str, loopback: bool) -> str:
    """The Host headers to accept. Any other name may be a web page's DNS rebinding."""
    if loopback:
        patterns = ["localhost", r"127(\.\d+){3}", r"\[::1\]"]
    else:
        machine = re.escape(socket.gethostname().lower())
        patterns = ["localhost", r"\d+(\.\d+){3}", r"\[[0-9a-f:]+\]", rf"{machine}(\.local)?"]
    return f"(?:{'|'.join([re.escape(host.lower()), *patterns])})$"


def public_hosts(host: str) -> list[str]:
    """What to put in a link: the host, or each of the machine's addresses on a network."""
    if host not in _EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    reachable = [str(a) for a in addresses if not (a.is_loopback or a.is_link_local)]
    return reachable or ["127.0.0.1"]
