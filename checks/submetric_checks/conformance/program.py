"""The program under test: talking to it in bounded time and memory, and killing it afterwards."""

import os
import select
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from submetric_checks.conformance.protocol import (
    Ask,
    Failure,
    Hang,
    Message,
    decode,
    encode,
    excerpt,
    printable,
    trimmed,
)
from submetric_checks.suite.signals import signals_put_off

_LONGEST_LINE = 2**20
_STDERR_BYTES_KEPT = 2048
_SECONDS_PER_QUESTION = 0.01
_SECONDS_TO_EXIT = 1.0
_SECONDS_BETWEEN_POLLS = 0.1


class CannotStartError(Exception):
    pass


class Program:
    """A solver that starts `command` when it is needed, and again after it has been stopped."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._running: _Process | None = None
        self._last: _Process | None = None
        #: Whether the last case was the first that its process saw.
        self.was_fresh = True

    def __call__(self, opening: Message, ask: Ask) -> Message | None:
        self.was_fresh = self._running is None
        if self._running is None:
            with signals_put_off():
                self._running = _Process(self._command)
        process = self._last = self._running
        process.errors.clear()
        deadline = monotonic() + self._timeout
        try:
            message = process.exchange(opening, deadline)
            # A program with one type for all messages writes an unused "ask" as null or as "".
            while message.get("ask") not in (None, ""):
                deadline += _SECONDS_PER_QUESTION
                message = process.exchange({"answer": ask(message)}, deadline)
            return _result_in(message)
        except Failure:
            self.stop(0)
            raise

    def last_errors(self) -> list[str]:
        """The end of what it wrote to standard error during the last task."""
        return self._last.last_errors() if self._last else []

    def stop(self, seconds: float = _SECONDS_TO_EXIT) -> None:
        if self._running:
            self._running.stop(seconds)
        self._running = None


def _result_in(message: Message) -> Message | None:
    if message.get("unsupported") is True:
        return None
    if isinstance(result := message.get("result"), dict):
        return result
    raise Failure(
        f'expected "ask", a "result" object or "unsupported": true, but got {excerpt(message)}'
    )


class _Process:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            # In a session of its own, whatever it starts can be killed with it.
            child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
            )
        except OSError as error:
            reason = f"cannot start {printable(command[0])}: {error.strerror}"
            raise CannotStartError(reason) from None
        assert child.stdin
        assert child.stdout
        assert child.stderr
        self._child, self._pipes = child, (child.stdin, child.stdout, child.stderr)
        self._in, self._out, self._err = (end.fileno() for end in self._pipes)
        for end in self._pipes:
            os.set_blocking(end.fileno(), False)
        self._open = [self._out, self._err]
        self._unsent, self._unread, self.errors = bytearray(), bytearray(), bytearray()

    def exchange(self, message: Message, deadline: float) -> Message:
        self._unsent += encode(message).encode() + b"\n"
        self._write()
        while True:
            line, newline, rest = self._unread.partition(b"\n")
            if len(line) > _LONGEST_LINE:
                raise Failure(f"it wrote a line of over 1 MiB: {excerpt(bytes(line))}")
            if newline or (line and self._out not in self._open):
                self._unread = rest.lstrip()
                if text := trimmed(bytes(line)):
                    return decode(text)
            elif self._out not in self._open:
                raise Failure(f"{self._how_it_ended()} before it gave a result")
            elif not self._wait(deadline):
                raise Hang(self._why_it_is_silent())

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._in, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its output, or the end of it, will say why
            self._unsent.clear()

    def _wait(self, deadline: float) -> bool:
        """Read and write whatever is ready. Returns False once the time is up."""
        if (seconds := deadline - monotonic()) <= 0:
            return False
        has_exited = self._child.poll() is not None
        seconds = 0 if has_exited else min(seconds, _SECONDS_BETWEEN_POLLS)
        readable, writable, _ = select.select(
            self._open, [self._in] if self._unsent else [], [], seconds
        )
        if writable:
            self._write()
        for end in readable:
            self._read(end)
        if has_exited and self._out not in readable:  # a child of its own may hold the pipes open
            self._open.clear()
        return True

    def _read(self, end: int) -> None:
        with suppress(BlockingIOError):
            chunk = os.read(end, 2**16)
            if not chunk:
                self._open.remove(end)
            elif end == self._out:
                self._unread += chunk
            else:
                self.errors[:] = (self.errors + chunk)[-_STDERR_BYTES_KEPT:]

    def _how_it_ended(self) -> str:
        deadline = monotonic() + _SECONDS_TO_EXIT
        while self._open and self._wait(deadline):
            pass
        try:
            status = self._child.wait(_SECONDS_TO_EXIT)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        if status < 0:
            return f"it was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"it exited with status {status}"

    def _why_it_is_silent(self) -> str:
        if self._child.poll() is not None:
            return f"it exited with status {self._child.returncode} before it gave a result"
        if self._unread:
            return f"it timed out in the middle of a line: {excerpt(bytes(self._unread))}"
        return "it timed out. It may hang, not flush its output, or need a longer --timeout"

    def last_errors(self) -> list[str]:
        if self._err in self._open:
            self._read(self._err)
        lines = self.errors.decode(errors="backslashreplace").expandtabs(4).splitlines()
        return [printable(line) for line in lines if line.strip()][-20:]

    def stop(self, seconds: float) -> None:
        try:
            self._pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(seconds)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            if self._err in self._open:
                self._read(self._err)
            self._open.clear()
            for end in self._pipes:
                end.close()
