"""The run that the manual reports: every clause with its mutants, under quick and seed 0.

It takes minutes, so each result is kept until any source file or installed package changes.
"""

import pickle
import shutil
import sys
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

from joblib import Parallel, delayed

from submetric_app.cli.terminal import progress_bar
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.results import ClaimResult, ClauseResult
from submetric_checks.suite.running import run_clause
from submetric_spec.catalogue import all_claims

ROOT = Path(__file__).resolve().parents[3]
SETTINGS = Settings()


def fingerprint(root: Path) -> str:
    versions = sorted(f"{package.name} {package.version}" for package in distributions())
    digest = sha256(repr((sys.version, versions)).encode())
    for layer in ("spec", "reference", "checks"):
        for path in sorted(root.glob(f"{layer}/submetric*/**/*.py")):
            digest.update(repr((path.relative_to(root), path.read_bytes())).encode())
    return digest.hexdigest()[:20]


#: Fixed at import, so that an edit during a run cannot pass old results off as its own.
_FOLDER = ROOT / "build" / "evidence" / fingerprint(ROOT)


def run_and_keep(claim_id: str, name: str) -> ClauseResult:
    return _keep(claim_id, run_clause(claim_id, name, SETTINGS, mutants=True))


@cache
def results() -> dict[str, ClaimResult]:
    """By claim id. Only the clauses that have no kept result are run."""
    for stale in set(_FOLDER.parent.glob("*")) - {_FOLDER}:
        shutil.rmtree(stale)
    keys = [(claim.id, clause.name) for claim in all_claims().values() for clause in claim.clauses]
    done = {key: pickle.loads(_file(*key).read_bytes()) for key in keys if _file(*key).exists()}
    missing = [key for key in keys if key not in done]
    runs = Parallel(-1, return_as="generator", batch_size=1)(
        delayed(run_clause)(*key, SETTINGS, mutants=True) for key in missing
    )
    with progress_bar("Checking clauses for the manual") as progress:
        for key, result in progress.track(zip(missing, runs, strict=True), len(missing)):
            done[key] = _keep(key[0], result)
    return {
        claim.id: ClaimResult(claim, [done[claim.id, clause.name] for clause in claim.clauses])
        for claim in all_claims().values()
    }


def _file(claim_id: str, name: str) -> Path:
    return _FOLDER / f"{claim_id}.{name}.pickle"


def _keep(claim_id: str, result: ClauseResult) -> ClauseResult:
    if result.ok:  # a time-out deserves another try
        _FOLDER.mkdir(parents=True, exist_ok=True)
        file = _file(claim_id, result.clause.name)
        file.with_suffix(".part").write_bytes(pickle.dumps(result))
        file.with_suffix(".part").replace(file)
    return result
