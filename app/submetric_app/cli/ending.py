"""However a command ends, its exit status says how.

It imports little, so that it is in charge before the slow imports begin.
"""

import os
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from submetric_app.cli import interrupts, streams

_UNUSABLE, _CRASH, _CLOSED_PIPE = 2, 70, 141
_TRACEBACK = "SUBMETRIC_TRACEBACK"


def supervise(command: Callable[[], object]) -> NoReturn:
    """Run a command as the whole of this process, and exit."""
    streams.take_over()
    ending: BaseException = SystemExit(0)
    try:
        with interrupts.watched():
            try:
                command()
            except (Exception, SystemExit) as error:
                ending = error
            sys.stdout.flush()
    except KeyboardInterrupt:
        ending = SystemExit(interrupts.CTRL_C)
    sys.exit(_conclude(ending))


def _conclude(ending: BaseException) -> int:
    """Return the exit status. If the command did not choose it, first print a line to say why."""
    status = (ending.code or 0) if isinstance(ending, SystemExit) else None
    # A library may have turned the interrupt into an error of its own, or swallowed it.
    if interrupts.received() or status == interrupts.CTRL_C:
        return interrupts.announce()
    if not isinstance(status, int):
        _report_crash(ending)
        return _CRASH
    if isinstance(failure := streams.output_failure(), BrokenPipeError):
        print("The output was cut short, since its reader closed the pipe.", file=sys.stderr)
        return status or _CLOSED_PIPE  # scripts often forgive 141, so it must hide no failure
    if failure is not None:
        print(f"Error: cannot write standard output: {failure.strerror}", file=sys.stderr)
        return _UNUSABLE
    return status


def _report_crash(error: BaseException) -> None:
    if os.environ.get(_TRACEBACK):
        traceback.print_exception(error)
    else:
        print(
            f"Error: submetric crashed with {error!r:.200}.".replace("\n", " "),
            f"For a bug report, run it again with {_TRACEBACK}=1 in the environment.",
            file=sys.stderr,
        )
