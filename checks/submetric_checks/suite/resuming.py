"""A file of the clauses that a run has finished, from which it can resume.

It is JSON Lines: a heading, then a line for each clause that came out as expected. Each line has a
seal, made from its text and from all that its result depends on. A line whose seal does not fit is
never used, so neither is one that was cut short, edited, or written by another run.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.own.files import Files
from submetric_checks.suite.provenance import versions
from submetric_checks.suite.results import ClauseResult, Times, VariantResult
from submetric_spec.claims import Claim, Clause

_START = '{"submetric_progress": '


class ProgressError(Exception):
    pass


class ProgressFile:
    """`finished` holds the results that can be reused, and `stale` says why others cannot."""

    def __init__(
        self,
        path: Path,
        claims: Sequence[Claim],
        settings: Settings,
        mutants: bool,
        files: Files | None,
    ) -> None:
        self.path = path
        self._clauses = {(c.id, clause.name): clause for c in claims for clause in c.clauses}
        installed = sorted({f"{each.name} {each.version}" for each in distributions()})
        code = {
            "submetric or a solver": _digest(versions()),
            "one of your files": _digest(files and (files.digests(), files.libraries)),
            "Python or an installed package": _digest((sys.version, installed)),
        }
        options = {
            "choice of claims": [claim.id for claim in claims],
            "--profile": settings.profile.value,
            "--seed": settings.seed,
            "--timeout": settings.timeout,
            "--mutants": mutants,
        }
        self._heading = {"submetric_progress": 1, "code": code, "options": options}
        self.finished: dict[tuple[str, str], ClauseResult] = {}
        self.stale = ""
        if path.exists() and path.stat().st_size:
            self._read(code, options)

    def text(self) -> str:
        """What the file should hold as the run begins."""
        lines = (self._line(claim_id, result) for (claim_id, _), result in self.finished.items())
        return json.dumps(self._heading) + "\n" + "".join(lines)

    def add(self, claim_id: str, result: ClauseResult) -> None:
        """A clause that failed is not kept, since a time-out deserves another try."""
        if result.ok:
            try:
                with self.path.open("a", encoding="utf-8") as file:
                    file.write(self._line(claim_id, result))
            except OSError as error:
                raise ProgressError(f"cannot write {self.path}: {error.strerror}") from None

    def _read(self, code: Mapping[str, str], options: Mapping[str, object]) -> None:
        try:
            with self.path.open(encoding="utf-8", errors="replace") as file:
                if file.read(len(_START)) != _START:
                    raise ValueError
                heading, lines = json.loads(_START + file.readline()), file.readlines()
            changed = [what for what in code if heading["code"].get(what) != code[what]]
            other = [name for name in options if heading["options"].get(name) != options[name]]
        except (ValueError, KeyError):
            raise ProgressError(f"{self.path} is no file of --resume; name another") from None
        except OSError as error:
            raise ProgressError(f"cannot read {self.path}: {error.strerror}") from None
        if changed:
            self.stale = f"{changed[0]} has changed since {self.path} was written"
        elif other and lines:
            raise ProgressError(
                f"{self.path} is from a run with another {' and '.join(other)}. Repeat that run's "
                "command to resume it, or name another file"
            )
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):
                record = json.loads(line)
                if record.pop("seal") == _digest((self._heading, record)):
                    key = record["claim"], record["clause"]
                    self.finished[key] = _restored(self._clauses[key], record)

    def _line(self, claim_id: str, result: ClauseResult) -> str:
        record = asdict(result) | {"claim": claim_id, "clause": result.clause.name}
        return json.dumps(record | {"seal": _digest((self._heading, record))}) + "\n"


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


def _restored(clause: Clause, record: Mapping[str, Any]) -> ClauseResult:
    def trials(stored: Sequence[dict[str, Any]]) -> tuple[Evidence, ...]:
        return tuple(
            replace(Evidence(**each), kind=Kind(each["kind"]), witnesses=(*each["witnesses"],))
            for each in stored
        )

    mutants, repairs = (
        [VariantResult(v["name"], trials(v["trials"]), (*v["indices"],)) for v in record[kind]]
        for kind in ("mutants", "repairs")
    )
    times = record["times"] and Times(**record["times"])
    return ClauseResult(clause, trials(record["trials"]), mutants, repairs, times)
