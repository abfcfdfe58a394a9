"""Standard streams that may be closed or full.

A write that fails is noted and dropped. So a command still reaches its verdict and writes its
files, and no library gets to choose an exit status of its own for a closed pipe.
"""

import io
import os
import select
import sys
from typing import TYPE_CHECKING, TextIO

from submetric_app.cli import interrupts

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_STDIN, STDOUT, STDERR = range(3)
_failures: dict[int, OSError] = {}


class UnreadableInputError(Exception):
    pass


class _Stream(io.FileIO):
    def readinto(self, buffer: "WriteableBuffer", /) -> int | None:
        try:
            return super().readinto(buffer)
        except OSError as error:
            raise UnreadableInputError(f"cannot read standard input: {error.strerror}") from None

    def write(self, data: "ReadableBuffer", /) -> int:
        number = self.fileno()
        # An interrupted run reports no result.
        is_discarded = number == STDOUT and interrupts.received()
        if number not in _failures and not is_discarded:
            try:
                while (count := super().write(data)) is None:  # our parent made it non-blocking
                    select.select([], [number], [])
                return count
            except OSError as error:
                _failures[number] = error
        return memoryview(data).nbytes


def take_over() -> None:
    """Replace the three streams of `sys`."""
    for number in (_STDIN, STDOUT, STDERR):
        try:
            os.fstat(number)
        except OSError:
            # The next file to be opened would take the number. The reading end of a pipe takes it
            # instead, which is empty and refuses writes.
            os.close(os.pipe()[1])
            os.set_inheritable(number, True)
    if not _is_windows_console(_STDIN):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Stream(_STDIN, closefd=False)))
    sys.stdout, sys.stderr = _writer(STDOUT, sys.stdout), _writer(STDERR, sys.stderr)


def output_failure() -> OSError | None:
    """Why standard output has lost some of what was flushed to it."""
    return _failures.get(STDOUT)


def stop_if_unheard() -> None:
    """End an interactive command if its standard output can no longer be written."""
    sys.stdout.flush()
    if output_failure():
        sys.exit()


def _is_windows_console(number: int) -> bool:
    """Only Python's own stream can give it Unicode."""
    return os.name == "nt" and os.isatty(number)


def _writer(number: int, original: TextIO | None) -> TextIO:
    if original and _is_windows_console(number):
        return original
    return io.TextIOWrapper(
        io.BufferedWriter(_Stream(number, "w", closefd=False)),
        encoding=original.encoding if original else None,
        errors="backslashreplace",  # a console may lack a letter of someone's name
        line_buffering=True,
    )
