"""A copy of a user's files, which is read once and is what runs, on any machine."""

import ast
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from submetric_checks.suite.provenance import PACKAGES

#: Each task carries the copy to its worker.
MOST_BYTES = 10_000_000


class OwnClaimsError(Exception):
    """A user's files cannot be checked. The message says where, and what to do."""


@dataclass(frozen=True)
class Files:
    """`contents` is by path within the copy, and `entries` are the paths to import.

    `named` are the files and packages that the user named, and `originals` is where each file was.

    `modules` are the top-level names that the copy provides. `libraries` has a digest of each
    other library that the files import, if it can be edited with no change to its version.
    """

    contents: Mapping[str, bytes] = field(default_factory=dict)
    entries: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    modules: frozenset[str] = frozenset()
    libraries: Mapping[str, str] = field(default_factory=dict)
    originals: tuple[Path, ...] = ()

    def digests(self) -> dict[str, str]:
        return {name: sha256(self.contents[name]).hexdigest() for name in sorted(self.contents)}


def names_a_file(word: str) -> bool:
    """Whether a word of the command is a path, and not a claim's id."""
    has_a_folder = any(separator in word for separator in (os.sep, "/"))
    return word.lower().endswith(".py") or has_a_folder or os.path.isfile(f"{word}/__init__.py")


def read_files(paths: Sequence[Path]) -> Files:
    """Each file or package, with the modules and packages beside it that it imports."""
    copy = _Copy()
    try:
        entries = [entry for path in paths for entry in copy.add_named(path)]
    except OSError as error:
        raise OwnClaimsError(f"cannot read {error.filename}: {error.strerror}") from None
    return Files(
        copy.contents,
        (*dict.fromkeys(entries),),
        (*copy.named,),
        frozenset(copy.modules),
        copy.libraries,
        (*copy.originals,),
    )


class _Copy:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.originals: list[Path] = []
        self.named: list[str] = []
        self.modules: set[str] = set()
        self.libraries: dict[str, str] = {}
        self._tops: dict[str, Path] = {}
        self._bytes = 0

    def add_named(self, typed: Path) -> list[str]:
        typed.stat()
        top = path = Path(os.path.abspath(typed))
        if not (_is_package(path) or (path.is_file() and path.suffix.lower() == ".py")):
            raise OwnClaimsError(
                f"{typed} is neither a .py file nor a package, which is a folder with an "
                "__init__.py. Name the Python files that hold your claims"
            )
        while _is_package(top.parent):
            top = top.parent
        self._add(top)
        self.named.append(path.relative_to(top.parent).as_posix())
        sources = [file for file in _files(path) if file.suffix == ".py" or file == path]
        return [f.relative_to(top.parent).as_posix() for f in sources if f.name != "__main__.py"]

    def _add(self, top: Path) -> None:
        """A file outside any package, or a whole package."""
        if (earlier := self._tops.get(name := top.stem if top.is_file() else top.name)) is not None:
            if not earlier.samefile(top):
                raise OwnClaimsError(f"{earlier} and {top} have one name. Rename one of them")
            return
        self._tops[name] = top
        if "." not in name and top.suffix in ("", ".py") and not _would_shadow(name, top):
            self.modules.add(name)
        elif top.is_dir():
            raise OwnClaimsError(f"the package {top} cannot be imported as {name}. Rename it")
        for file in _files(top):
            self.originals.append(file)
            self._bytes += file.stat().st_size
            if self._bytes > MOST_BYTES:
                raise OwnClaimsError(
                    f"your files pass the limit of {MOST_BYTES // 10**6} MB at {file}. Move large "
                    "files out of the package"
                )
            self.contents[file.relative_to(top.parent).as_posix()] = content = file.read_bytes()
            if file.suffix.lower() == ".py":
                for imported, line in _imports(content):
                    if imported != name:
                        self._add_import(imported, top.parent, f"{file.name}, line {line}")

    def _add_import(self, name: str, folder: Path, place: str) -> None:
        beside = folder / name if _is_package(folder / name) else folder / f"{name}.py"
        found = _location(name)
        if beside.exists() and not (name in PACKAGES and found and found.samefile(beside)):
            if _would_shadow(name, beside):
                raise OwnClaimsError(f"{place}: {beside} would shadow the module {name}. Rename it")
            self._add(beside)
        elif found and _can_be_edited(name, found) and name not in self.libraries:
            sources = [(f.name, f.read_bytes()) for f in _files(found) if f.suffix == ".py"]
            self.libraries[name] = sha256(repr(sources).encode()).hexdigest()


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


def _files(top: Path) -> Iterator[Path]:
    if not top.is_dir():
        yield from [top] * top.is_file()
        return
    for path in sorted(top.iterdir()):
        if not path.name.startswith(".") and path.name != "__pycache__":
            yield from _files(path)


def _imports(source: bytes) -> Iterator[tuple[str, int]]:
    with suppress(SyntaxError, ValueError):  # importing the file will say what is wrong
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0], node.lineno


def _location(name: str) -> Path | None:
    """The file or package that Python would import under that name."""
    with suppress(ValueError):  # as for __main__
        if (spec := find_spec(name)) and spec.has_location:
            origin = Path(str(spec.origin))
            return origin.parent if spec.submodule_search_locations else origin
    return None


def _would_shadow(name: str, path: Path) -> bool:
    found = _location(name)
    is_taken = name in PACKAGES or name in sys.stdlib_module_names
    return is_taken or (found is not None and not (found.exists() and found.samefile(path)))


def _can_be_edited(name: str, location: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(location.parts)
    return not (is_installed or name in PACKAGES or name in sys.stdlib_module_names)
