"""Where the page listens, and the address at which experts reach it."""

import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from submetric.study import StudyError

LOOPBACK = "127.0.0.1"

_USUAL_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach it. No name is looked up, so any other counts as not.

    >>> [is_loopback(host) for host in ("localhost", "::1", "127.0.0.2", "0.0.0.0", "")]
    [True, True, True, False, False]
    """
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def bracketed(host: str) -> str:
    """As it is written in an address."""
    return f"[{host}]" if ":" in host else host


def read_origin(typed: str) -> str:
    """The page's address, spelled as a browser spells it in the header Origin.

    >>> read_origin("HTTPS://Panel.example.org:443/"), read_origin("http://localhost:8765")
    ('https://panel.example.org', 'http://localhost:8765')
    """
    try:
        parts = urlsplit(typed.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise _no_address(typed) from None
    if parts.scheme not in _USUAL_PORTS or not re.fullmatch(r"[\w.:-]+", host):
        raise _no_address(typed)
    if parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
        raise StudyError(
            "the page needs a host or a port to itself, so give an address with nothing but those, "
            "such as https://panel.example.org"
        )
    if parts.scheme == "http" and not is_loopback(host):
        raise StudyError(
            f"the page shows personal data, which {typed!r} would send unencrypted; give an "
            "address that starts with https://"
        )
    ending = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{bracketed(host)}{ending}"


def link_to(origin: str, secret: str) -> str:
    """A browser puts what follows # in no request line or referrer, so no proxy can log it."""
    return f"{origin}/join#{secret}"


def _no_address(typed: str) -> StudyError:
    return StudyError(f"{typed!r} is no web address; give one such as https://panel.example.org")
