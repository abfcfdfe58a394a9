"""What `check`, `show` and `list` share: which claims are meant, and where they are run."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.terminal import progress_bar
from submetric_checks.engines.settings import Profile, Settings
from submetric_checks.suite.own.files import Files, names_a_file, read_files
from submetric_checks.suite.results import ClaimResult, ClauseResult
from submetric_checks.suite.selection import fitting, select
from submetric_spec.claims import Claim

if TYPE_CHECKING:
    from submetric_checks.suite.resuming import ProgressFile
    from submetric_checks.suite.workers import Workers


@dataclass(frozen=True)
class Chosen:
    claims: Sequence[Claim]
    files: Files | None = None


@dataclass(frozen=True)
class Run:
    chosen: Chosen
    settings: Settings
    mutants: bool
    jobs: int | None
    scheduler: str | None = None


def choose(words: Sequence[str]) -> Chosen:
    """All the claims of the files among the words are chosen, unless an id picks some of them."""
    patterns = [word for word in words if not names_a_file(word)]
    if len(patterns) == len(words):
        return Chosen(select(patterns))
    from submetric_checks.suite.own.claims import loaded

    files = read_files([Path(word) for word in words if names_a_file(word)])
    with loaded(files) as own:
        if not any(fitting(pattern, own.claims) for pattern in patterns):
            patterns += own.claims
        return Chosen(select(patterns, own.claims), files)


def run_with_progress(run: Run, kept: "ProgressFile | None" = None) -> list[ClaimResult]:
    from submetric_checks.suite.scheduling import run_claims

    finished = kept.finished if kept else {}
    clauses = sum(len(claim.clauses) for claim in run.chosen.claims)
    with progress_bar("Checking clauses") as progress:
        bar = progress.add_task("", total=clauses, completed=len(finished))

        def on_clause(claim_id: str, result: ClauseResult) -> None:
            if kept:
                kept.add(claim_id, result)
            progress.advance(bar)

        return run_claims(
            run.chosen.claims,
            run.settings,
            mutants=run.mutants,
            files=run.chosen.files,
            workers=_workers(run, clauses - len(finished)),
            finished=finished,
            on_clause=on_clause,
        )


def _workers(run: Run, clauses: int) -> "AbstractContextManager[Workers] | None":
    if run.scheduler is not None:
        if not find_spec("distributed"):
            refuse("--scheduler needs Dask, which is an extra: pip install 'submetric[dask]'")
        from submetric_checks.suite.cluster import cluster

        return cluster(run.scheduler, remark)
    from joblib import cpu_count

    from submetric_checks.suite.processes import processes

    jobs = run.jobs or cpu_count()
    if run.settings.profile is Profile.QUICK and run.jobs is None:
        jobs = min(jobs, clauses)  # a process takes longer to start than most quick clauses do
    return processes(jobs) if jobs > 1 else None
