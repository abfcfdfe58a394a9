"""`submetric check`: the table, what its words mean, any failures, and a one-line summary."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from submetric_app.cli import phrases
from submetric_app.cli.listing import print_table, reading_legend
from submetric_app.cli.messages import refuse, remark
from submetric_app.cli.outputs import write_files
from submetric_app.cli.proof_files import INDEX, write_obligations
from submetric_app.cli.runs import Run, run_with_progress
from submetric_app.cli.show import print_witnesses
from submetric_app.cli.terminal import Page
from submetric_checks.engines.evidence import Kind, counted
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.provenance import provenance
from submetric_checks.suite.report import as_json
from submetric_checks.suite.results import ClaimResult
from submetric_checks.suite.resuming import ProgressError, ProgressFile
from submetric_spec.claims import Claim, Expected, Grade, Role


def check_claims(
    run: Run, smtlib: Path | None, resume: Path | None, times: bool
) -> tuple[bool, dict[str, object]]:
    """Whether all is as expected, and the JSON report."""
    heading = provenance(run.settings.seed, run.settings.profile)  # now, before any file can change
    try:
        kept = _progress_file(resume, run) if resume else None
        results = run_with_progress(run, kept)
    except ProgressError as error:
        refuse(str(error))
    reused, files = len(kept.finished) if kept else 0, run.chosen.files
    ok = _print_results(results, run.settings, run.mutants, reused)
    inputs = {"files": files.digests() if files else {}, "reused_clauses": reused}
    if smtlib:
        count = write_obligations(smtlib, results, {"ok": ok, **heading, **inputs})
        remark(f"Wrote {counted(count, 'obligation')} and {INDEX} to {smtlib}.")
    return ok, as_json(results, run.settings, run.mutants, times=times) | inputs


def _progress_file(path: Path, run: Run) -> ProgressFile:
    if path.exists() and not path.is_file():
        refuse(f"--resume needs a plain file, which {path} is not")
    kept = ProgressFile(path, run.chosen.claims, run.settings, run.mutants, run.chosen.files)
    if kept.stale:
        remark(f"Starting again from nothing, since {kept.stale}.")
    elif kept.finished:
        remark(f"Resuming from {path}, which has {counted(len(kept.finished), 'finished clause')}.")
    write_files({path: kept.text().encode()})
    return kept


def _print_results(
    results: Sequence[ClaimResult], settings: Settings, mutants: bool, reused: int
) -> bool:
    claims = [result.claim for result in results]
    by_id = {result.claim.id: result for result in results}

    def cells(claim: Claim) -> list[str | Text]:
        result = by_id[claim.id]
        text = phrases.as_printed(claim) if result.ok else "unconfirmed"
        others = (f"{role}: {kind}" for role, kind in phrases.other_roles(result).items())
        evidence = "\n".join([phrases.weakest(result), *others])
        return [phrases.outcome(result.ok), claim.id, claim.title, text, evidence]

    page = Page()
    print_table(page, claims, ["", "claim", "what it is", "as printed", "weakest evidence"], cells)
    _print_legend(page, results)
    if mutants:
        _print_mutants(page, results)
    _print_failures(page, results)
    ok = all(result.ok for result in results)
    resumed = f"; {counted(reused, 'clause')} from an interrupted run" if reused else ""
    page.line(_summary(results, settings, mutants) + resumed, "bold green" if ok else "bold red")
    return ok


def _print_legend(page: Page, results: Sequence[ClaimResult]) -> None:
    claims = [result.claim for result in results]
    kinds = {result.kind for result in results}
    held = [c for result in results for c in result.clauses if c.clause.expected is Expected.HOLDS]
    others = [c for c in held if c.clause.role is not Role.STATEMENT]
    kinds |= {c.evidence.kind for c in held} & {Kind.PROVED_UP_TO}
    kinds |= {c.evidence.kind for c in others}
    legend = [
        ("ok", "every clause of the claim came out as expected; `submetric show ID` has each")
    ]
    legend += [(w, f"{why}; the evidence is for our form") for w, why in reading_legend(claims)]
    legend += [(kind.value, phrases.EVIDENCE[kind]) for kind in Kind if kind in kinds]
    legend += [
        (f"{role}:", f"{phrases.ROLES[role]}; the line above it is for the statement")
        for role in Role
        if any(c.clause.role is role for c in others)
    ]
    if any(clause.unchecked for claim in claims for clause in claim.clauses):
        legend.append(("*", "one step, which `submetric show ID` names, is argued and not checked"))
    page.columns(legend, indent=2, widths=[max(len(word) for word, _ in legend)])
    page.line()


def _print_mutants(page: Page, results: Sequence[ClaimResult]) -> None:
    page.paragraph("Mutants: slightly wrong versions, which the same checks must refute", 0, "bold")
    for result in results:
        page.line(result.claim.id)
        for clause in result.clauses:
            rows = [
                (Text("refuted", "green") if m.refutation else Text("SURVIVED", "bold red"), m.name)
                for m in clause.mutants
            ]
            if rows:
                page.paragraph(clause.clause.name, indent=2)
                page.columns(rows, indent=4)
    page.line()


def _print_failures(page: Page, results: Sequence[ClaimResult]) -> None:
    for result in results:
        for clause in result.clauses:
            if not clause.ok:
                page.line(f"FAIL {result.claim.id}: {clause.clause.name}", "bold red")
                for problem in clause.problems:
                    page.paragraph(problem, indent=2)
                print_witnesses(page, clause.evidence, indent=4)
                page.line()


def _summary(results: Sequence[ClaimResult], settings: Settings, mutants: bool) -> str:
    passed = [result for result in results if result.ok]
    kinds = Counter(sorted((result.kind for result in passed), key=lambda kind: kind.rank))
    strengths = ", ".join(f"{count} {kind.value}" for kind, count in kinds.items())
    parts = [f"{len(passed)} of {counted(len(results), 'claim')} ok"]
    parts[0] += f" ({strengths})" if passed else ""
    if len(passed) < len(results):
        parts.append(f"{len(results) - len(passed)} FAILED")
    findings = {finding for result in passed for finding in result.claim.findings}
    if findings:
        major = sum(finding.grade is Grade.CHANGES_RESULT for finding in findings)
        parts.append(f"{counted(len(findings), 'finding')} on the text, {major} changing a result")
    if mutants:
        clauses = [clause for result in results for clause in result.clauses]
        total = counted(sum(len(clause.mutants) for clause in clauses), "mutant")
        parts.append(f"{sum(len(clause.killed) for clause in clauses)} of {total} refuted")
    return "; ".join([*parts, f"{settings.profile.value} profile, seed {settings.seed}"])
