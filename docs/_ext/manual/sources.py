"""The source of each function and checker that the manual links to."""

import inspect
import pkgutil
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from sphinx.application import Sphinx

_LINKED: set[str] = set()


def address(code: Any) -> str:
    """Where its source is, as seen from a page one folder down."""
    while isinstance(code, partial):
        code = code.func
    code = inspect.unwrap(code)
    _LINKED.add(code.__module__)
    return f"../source/{code.__module__}.html#line-{_first_line(code)}"


@cache
def _first_line(code: Any) -> int:
    return inspect.getsourcelines(code)[1]


def address_for_api(domain: str, info: dict[str, str]) -> str | None:
    """For sphinx.ext.linkcode. Attributes, and what another package defines, have none."""
    try:
        code = pkgutil.resolve_name(f"{info['module']}:{info['fullname']}")
    except AttributeError:
        return None
    is_ours = getattr(code, "__module__", "").startswith("submetric")
    return address(code) if is_ours and (inspect.isroutine(code) or inspect.isclass(code)) else None


def pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    formatter = HtmlFormatter(linespans="line")
    for name in sorted(_LINKED):
        listing = highlight(inspect.getsource(import_module(name)), PythonLexer(), formatter)
        body = f'<h1 class="module">{name}</h1><div class="source">{listing}</div>'
        yield f"source/{name}", {"title": name, "body": body}, "page.html"
