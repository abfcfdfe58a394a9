"""Python names: describing what one offers, and comparing that with what it offered.

A function is described by its parameters, a constant by its value, and a class by its members.
Where a member comes from is left out, so a class may inherit it or hold it.
"""

import inspect
import pkgutil
import re
from enum import Enum
from functools import partial
from importlib import import_module
from typing import Protocol

from . import signatures
from .instances import INSTANCES

ATTRIBUTE = "attribute"
_SPECIAL = ("__call__", "__contains__", "__getitem__", "__iter__", "__len__")


def on_the_pages():
    """The dotted names of the manual's API pages, and all others in an `__all__` that is public."""
    import submetric
    from manual import api

    below = pkgutil.walk_packages(submetric.__path__, "submetric.")
    modules = ["submetric", "submetric_checks.kit", "submetric_checks.testing"]
    modules += [found.name for found in below]
    return {dotted for _, dotted in api.public().values()} | {
        f"{module}.{name}"
        for module in modules
        if "._" not in module
        for name in getattr(import_module(module), "__all__", ())
    }


def describe(thing, instance=None):
    """`instance` shows the attributes that a class sets only when it is made or fitted."""
    if inspect.ismodule(thing):
        return {}
    if inspect.isclass(thing):
        return _describe_class(thing, instance)
    if type(thing).__module__ in ("typing", "types", "collections.abc"):  # an alias of a type
        return {}
    if callable(thing):
        return {"parameters": signatures.describe(thing)}
    return {"value": signatures.literal(thing)}


def _describe_class(cls, instance):
    built_in = [base for base in cls.__mro__ if base.__module__ == "builtins"]
    fields = [name for base in cls.__mro__ for name in inspect.get_annotations(base)]
    names = {*dir(cls), *fields, *(dir(instance) if instance is not None else ())}
    members = {
        name: _describe_member(cls, instance, name)
        for name in sorted(names - {name for base in built_in for name in dir(base)})
        # scikit-learn makes a set_*_request for each method that it can route metadata to.
        if (name[0] != "_" or name in _SPECIAL) and not re.fullmatch(r"set_\w+_request", name)
    }
    if issubclass(cls, Enum):
        members = {name: signatures.literal(each) for name, each in cls.__members__.items()}
    found = {"members": members}
    if Protocol in cls.__bases__:
        found["demands"] = sorted(members)
    elif not issubclass(cls, Enum | BaseException):
        found["parameters"] = signatures.describe(cls)
    if hasattr(cls, "_fields"):
        found["unpacks to"] = list(cls._fields)
    if built_in != [object]:
        found["is a"] = [base.__name__ for base in built_in[:-1]]
    return found


def _describe_member(cls, instance, name):
    if not inspect.isroutine(member := getattr(cls, name, None)) or not callable(member):
        member = getattr(instance, name, None) if member is None else None
        return signatures.describe(member) if inspect.ismethod(member) else ATTRIBUTE
    if member.__module__.startswith("sklearn"):  # its parameters are scikit-learn's to keep
        return "method"
    is_bound = inspect.ismethod(member) or isinstance(
        inspect.getattr_static(cls, name), staticmethod
    )
    return signatures.describe(member if is_bound else partial(member, None))


def resolve(dotted):
    """What a name means today, or None if it is gone."""
    try:
        return pkgutil.resolve_name(dotted)
    except (ImportError, AttributeError):
        return None


def look_up(dotted):
    if (thing := resolve(dotted)) is None:
        return None
    return describe(thing, INSTANCES[dotted]() if dotted in INSTANCES else None)


def breaks(released, current):
    """A sentence for each change that would break a program."""
    if current is None:
        yield "it is gone"
        return
    if "parameters" in released and "parameters" not in current:
        yield "it can no longer be called"
    elif "parameters" in released:
        yield from signatures.breaks(released["parameters"], current["parameters"])
    for key in ("value", "unpacks to"):
        if key in released and released[key] != current.get(key):
            yield f"{key}: {released[key]} has become {current.get(key)}"
    for base in set(released.get("is a", ())) - set(current.get("is a", ())):
        yield f"it is no longer a {base}"
    if "demands" in released:
        for name in set(current.get("demands", ())) - set(released["demands"]):
            yield f"the protocol demands {name}, which a user's class lacks"
    for name, old in released.get("members", {}).items():
        new = current.get("members", {}).get(name)
        if new is None:
            yield f"the member {name} is gone"
        elif isinstance(old, list) and isinstance(new, list):
            yield from (f"in {name}, {broken}" for broken in signatures.breaks(old, new))
        elif old != new and not (old == "method" and isinstance(new, list)):
            yield f"the member {name} has changed from {_kind(old)} to {_kind(new)}"


def _kind(member):
    return "method" if isinstance(member, list) else member
