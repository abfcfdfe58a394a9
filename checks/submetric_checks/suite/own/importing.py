"""Importing the copy of a user's files for a while, and leaving no trace of it."""

import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from types import FrameType, ModuleType

from submetric_checks.suite.own.files import Files

_UNNAMED = "_submetric_file"


@dataclass(frozen=True)
class Copy:
    """The files in a temporary folder. It is also the finder of their modules."""

    files: Files
    folder: Path

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return (
            PathFinder.find_spec(name, [str(self.folder)]) if name in self.files.modules else None
        )

    def import_entries(self) -> None:
        for number, entry in enumerate(self.files.entries):
            parts = PurePosixPath(entry).with_suffix("").parts
            if parts[0] in self.files.modules and not any("." in part for part in parts):
                import_module(".".join(parts).removesuffix(".__init__"))
                continue
            # Such a file as test.py or v1.2.py cannot be imported under its own name.
            name, path = f"{_UNNAMED}.{number}", str(self.folder / entry)
            spec = spec_from_file_location(name, path, loader=SourceFileLoader(name, path))
            assert spec
            assert spec.loader
            sys.modules[name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])

    def name_of(self, filename: str) -> str | None:
        """The file's path within the copy, if it is there."""
        name = filename.removeprefix(str(self.folder))
        return name[1:].replace("\\", "/") if name != filename else None

    def place(self, frame: FrameType | None) -> str:
        """The line of the user's that is running in the frame, or that led to it."""
        return self._first_place(traceback.walk_stack(frame))

    def place_of_error(self, error: BaseException) -> str:
        if isinstance(error, SyntaxError) and (name := self.name_of(error.filename or "")):
            return f"{name}, line {error.lineno}"
        return self._first_place(reversed([*traceback.walk_tb(error.__traceback__)]))

    def _first_place(self, frames: Iterator[tuple[FrameType, int]]) -> str:
        named = ((self.name_of(frame.f_code.co_filename), line) for frame, line in frames)
        return next((f"{name}, line {line}" for name, line in named if name), "")


@contextmanager
def unpacked(files: Files) -> Iterator[Copy]:
    """The block runs in the copy's folder, so what a worker would lack is missing here too."""
    with TemporaryDirectory(prefix="submetric-") as folder, chdir(folder):
        copy = Copy(files, Path(folder))
        for name, content in files.contents.items():
            (copy.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (copy.folder / name).write_bytes(content)
        earlier = _take_modules(files)
        sys.meta_path.insert(0, copy)
        try:
            yield copy
        finally:
            sys.meta_path.remove(copy)
            _take_modules(files)
            sys.modules.update(earlier)
            for cache in (sys.path_importer_cache, linecache.cache):
                for path in [path for path in [*cache] if path.startswith(folder)]:
                    del cache[path]


def _take_modules(files: Files) -> dict[str, ModuleType]:
    tops = {_UNNAMED, *files.modules}
    return {name: sys.modules.pop(name) for name in [*sys.modules] if name.split(".")[0] in tops}
