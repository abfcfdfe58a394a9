"""Checking the built site itself, so that no kind of link escapes."""

from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from os.path import exists, normpath
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.anchors: set[str | None] = set()
        self.addresses: set[tuple[str, str]] = set()
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for key, value in attrs:
            if key == "id":
                self.anchors.add(value)
            elif key in ("href", "src", "xlink:href"):
                self.addresses.add((tag, value or ""))


def faults(site: Path, entries: Mapping[str, str]) -> Iterator[str]:
    """Each link to a missing file or anchor, each file loaded from the network, each lost entry.

    `entries` gives the page on which each anchor must be. Links to other sites are not followed.
    """
    pages = {path: _Page(path.read_text(encoding="utf-8")) for path in sorted(site.rglob("*.html"))}
    anchors = {normpath(path): page.anchors for path, page in pages.items()}
    for anchor, name in entries.items():
        if anchor not in anchors.get(normpath(site / f"{name}.html"), ()):
            yield f"{anchor} has no entry in {name}"
    for path, page in pages.items():
        for tag, address in sorted(page.addresses):
            parts = urlsplit(address)
            if parts.scheme or parts.netloc:
                if tag != "a":
                    yield f"{path.name} loads {address} from the network"
                continue
            target = normpath(path.parent / unquote(parts.path or path.name))
            is_there = not parts.fragment or unquote(parts.fragment) in anchors.get(target, ())
            if not (exists(target) and is_there):
                yield f"{path.name} has a broken link to {address}"
