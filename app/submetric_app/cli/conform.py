"""`submetric conform`: judge a program, and print what it passed, failed and skipped."""

import re
import shlex
import shutil
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from typing import Any

from submetric_app.cli.messages import refuse
from submetric_app.cli.options import CASE_TIMEOUT
from submetric_checks.conformance.own_bounds import BoundError, with_own_bounds
from submetric_checks.conformance.program import CannotStartError, Program
from submetric_checks.conformance.protocol import Hang, Message, OverOwnBound, printable
from submetric_checks.conformance.report import as_record, describe_failure
from submetric_checks.conformance.running import Outcome, Status, run_task
from submetric_checks.conformance.task import Task
from submetric_checks.conformance.tasks import TASKS
from submetric_checks.suite.provenance import provenance


def conform_program(
    command: Sequence[str],
    patterns: Sequence[str],
    case: str | None,
    seed: int,
    timeout: float,
    bounds: Sequence[str],
) -> tuple[bool, Message]:
    """Whether something was judged and nothing failed, and the JSON report."""
    if bounds and not patterns:
        refuse("--bound needs --task, since each task has its own inputs and questions")
    own = _read_bounds(bounds)
    try:
        tasks = {t.id: with_own_bounds(t, own, seed) if own else t for t in _select(patterns)}
    except BoundError as error:
        refuse(str(error))
    chosen = {task.id: task.named_cases(seed) for task in tasks.values()}
    if case is not None:
        for task_id, cases in chosen.items():
            if case not in cases:
                refuse(f"{task_id} has no case {case!r}; give the --task and --case of a failure")
            chosen[task_id] = {case: cases[case]}
    outcomes: list[Outcome] = []
    with _started(command, timeout) as program:
        for task_id, cases in chosen.items():
            if any(isinstance(outcome.failure, Hang) for outcome in outcomes):
                outcomes.append(Outcome(tasks[task_id], Status.NOT_RUN))
            else:
                is_named = task_id in map(str.lower, patterns)
                outcomes.append(run_task(tasks[task_id], cases, program, is_required=is_named))
            print(_row(outcomes[-1]), flush=True)

    # A case that fails only after others needs the whole run again.
    selections = [
        (patterns, case) if outcome.passes_alone else ([outcome.task.id], outcome.case_name)
        for outcome in outcomes
    ]
    replays = [_replay(*selection, command, seed, timeout, bounds) for selection in selections]
    _print_failures(outcomes, replays)
    counts = Counter(outcome.status for outcome in outcomes)
    print("\n" + ", ".join(f"{counts[s]} {s.replace('-', ' ')}" for s in Status if counts[s]))
    if own:
        print(printable(f"Your own bounds took the place of the claims': {'; '.join(bounds)}"))
    if counts[Status.SKIPPED] == len(outcomes):
        print("Nothing was judged: the program called every task unsupported.")
    ok = counts[Status.PASSED] > 0 and not counts[Status.FAILED]
    records = [as_record(*pair) for pair in zip(outcomes, replays, strict=True)]
    return ok, {
        "format": 1,
        "ok": ok,
        "command": list(command),
        **provenance(seed),
        "own_bounds": own,
        "tasks": records,
    }


def _read_bounds(typed: Sequence[str]) -> dict[str, str]:
    own: dict[str, str] = {}
    for each in typed:
        if not (parts := re.fullmatch(r"\s*(\w+)\s*<?=(?!=)(.*)", each, re.DOTALL)):
            refuse(f"--bound takes KIND=FORMULA, such as real=size or total=size^2, not {each!r}")
        if (kind := parts[1].lower()) in own:
            refuse(f"--bound is given twice for {kind} questions")
        own[kind] = parts[2].strip()
    return own


def _select(patterns: Sequence[str]) -> list[Task[Any]]:
    def fits(task_id: str, pattern: str) -> bool:
        names = task_id, task_id.partition(".")[2]
        return any(fnmatchcase(name, pattern.lower()) for name in names)

    for pattern in patterns:
        if not any(fits(task_id, pattern) for task_id in TASKS):
            refuse(f"no task fits {pattern!r}. The tasks are {', '.join(TASKS)}")
    return [t for t in TASKS.values() if not patterns or any(fits(t.id, p) for p in patterns)]


@contextmanager
def _started(command: Sequence[str], timeout: float) -> Iterator[Program]:
    """The program has a session of its own, so a signal that ends us must first end it."""
    signals = [signal.SIGTERM, signal.SIGHUP]
    if threading.current_thread() is not threading.main_thread():
        signals = []
    before = {
        signum: signal.signal(signum, lambda number, _: sys.exit(128 + number))
        for signum in signals
        if signal.getsignal(signum) != signal.SIG_IGN
    }
    program = Program(command, timeout)
    try:
        yield program
    except CannotStartError as error:
        hint = "Give the program and its arguments as separate words, after --"
        refuse(f"{error}. {hint}")
    finally:
        program.stop()
        for signum, handler in before.items():
            signal.signal(signum, handler)


def _row(outcome: Outcome) -> str:
    details = {
        Status.PASSED: f"cases: {outcome.cases}, questions: {outcome.questions:,}",
        Status.FAILED: f"at the case {outcome.case_name}",
        Status.SKIPPED: "unsupported",
        Status.NOT_RUN: "after a time-out; choose tasks with --task",
    }
    status = "FAILED" if outcome.failure else outcome.status.replace("-", " ")
    return f"{outcome.task.id:<23}{status:<9}{details[outcome.status]}"


def _print_failures(outcomes: Sequence[Outcome], replays: Sequence[str]) -> None:
    """A break of the protocol that several tasks share is described only once."""
    first_with: dict[tuple[str, ...], str] = {}
    for outcome, replay in zip(outcomes, replays, strict=True):
        if failure := outcome.failure:
            task_id = outcome.task.id
            first = first_with.setdefault((failure.detail, *failure.stderr), task_id)
            broke_the_protocol = not (failure.clause or isinstance(failure, OverOwnBound))
            if broke_the_protocol and first != task_id:
                print(f"{task_id} gave no valid result, in the same way as {first}")
            else:
                print("", *describe_failure(outcome), f"  Replay: {replay}", sep="\n")


def _replay(
    patterns: Sequence[str],
    case: str | None,
    command: Sequence[str],
    seed: int,
    timeout: float,
    bounds: Sequence[str],
) -> str:
    words = ["submetric", "conform", *(word for one in patterns for word in ("--task", one))]
    words += ["--case", case] if case else []
    words += [word for bound in bounds for word in ("--bound", bound)]
    words += ["--seed", str(seed)] if seed else []
    words += ["--timeout", f"{timeout:g}"] if timeout != CASE_TIMEOUT else []
    return " ".join(map(_quoted, [*words, "--", *command]))


def _quoted(word: str) -> str:
    r"""One word for the shell, on one line and with no control code.

    >>> print(_quoted("a b"), _quoted("it's\n"))
    'a b' $'it\x27s\x0a'
    """
    if word == printable(word):
        return shlex.quote(word)
    raw = word.encode(errors="surrogateescape")
    plain = set(range(32, 127)) - set(b"'\\!")
    return "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in raw) + "'"


def files_named(command: Sequence[str]) -> list[str]:
    """Every word that might name the program or one of its input files, as in `--config=FILE`."""
    words = [shutil.which(command[0]), *command, *(word.partition("=")[2] for word in command)]
    return [word for word in words if word]
