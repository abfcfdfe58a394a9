"""The pages for the public names, whose docstrings link back to their claims."""

import inspect
import pkgutil
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

from sphinx.application import Sphinx

import submetric
from manual import names
from submetric_checks import testing
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Claim

_CHOSEN = Path(__file__).with_name("public_spec.toml")


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    yield package
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if "._" not in found.name:
            yield import_module(found.name)


@cache
def public() -> dict[Any, tuple[str, str]]:
    """Each public function and class, with its page and the shortest of its dotted names."""
    found: dict[Any, tuple[str, str]] = {}
    for module in sorted([*_modules(submetric), testing], key=lambda m: m.__name__.count(".")):
        for name in getattr(module, "__all__", ()):
            if inspect.isfunction(code := getattr(module, name)) or inspect.isclass(code):
                found.setdefault(code, (module.__name__, f"{module.__name__}.{name}"))
    for module_name, chosen in tomllib.loads(_CHOSEN.read_text(encoding="utf-8")).items():
        for name in chosen:
            page, dotted = module_name.rpartition(".")[0], f"{module_name}.{name}"
            found.setdefault(pkgutil.resolve_name(dotted), (page, dotted))
    return found


@cache
def by_bare_name() -> dict[str, str]:
    """The dotted name for each bare one that means only one thing."""
    meanings = defaultdict(list)
    for _, dotted in public().values():
        meanings[dotted.rpartition(".")[2]].append(dotted)
    return {bare: dotted[0] for bare, dotted in meanings.items() if len(dotted) == 1}


def pages() -> dict[str, str]:
    result: dict[str, str] = {}
    for code, (page, dotted) in public().items():
        opening = f"{page}\n{'=' * len(page)}\n\n.. automodule:: {page}\n\n"
        kind = "class" if inspect.isclass(code) else "function"
        options = "   :members:\n   :special-members: __call__\n" * inspect.isclass(code)
        is_protocol = Protocol in getattr(code, "__bases__", ())  # it has no constructor to show
        options += "   :inherited-members: Protocol, Generic, object\n" * is_protocol
        entry = f".. auto{kind}:: {dotted}{'()' * is_protocol}\n{options}\n"
        result[f"api/{page}"] = result.get(f"api/{page}", opening) + entry
    return result


@cache
def _claims_about() -> dict[Any, list[Claim]]:
    about = defaultdict(list)
    for claim in all_claims().values():
        for dotted in claim.code:
            about[pkgutil.resolve_name(dotted)].append(claim)
    return about


def is_foreign(app: Sphinx, what: str, name: str, code: Any, *_: Any) -> bool | None:
    """scikit-learn adds methods to each estimator, whose docstrings link into its own manual."""
    return str(getattr(code, "__module__", "")).startswith("sklearn") or None


def link_docstring(app: Sphinx, what: str, name: str, code: Any, _: Any, lines: list[str]) -> None:
    """Our docstrings are plain text, so this also keeps reStructuredText from misreading them."""
    text, marker, examples = "\n".join(lines).partition("\n>>> ")
    text = text.replace("Call self as a function.", "")
    text = re.sub(r"(?m)^(\w+)\n-+$", r"**\1**\n", text.replace("|", r"\|"))
    text = re.sub(r"(?m)^(\w.* : .*)\n +", r"\1 ", text)
    text = re.sub(r"(?m)^(\w+(?:, \w+)*) : ", r"* ``\1``: ", text)
    claims = _claims_about().get(code, []) if what in ("function", "class", "method") else []
    links = ", ".join(f":claim:`{names.heading(claim)} <{claim.id}>`" for claim in claims)
    lines[:] = f"{text}{marker}{examples}\n\n{links and f'Claims: {links}.'}\n".split("\n")
