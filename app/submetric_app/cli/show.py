"""`submetric show`: one claim in full, with the evidence of a run made now."""

from dataclasses import replace

from rich.text import Text

from submetric_app.cli import phrases
from submetric_app.cli.runs import Run, run_with_progress
from submetric_app.cli.terminal import Page
from submetric_checks.engines.evidence import Evidence
from submetric_checks.suite.results import ClauseResult
from submetric_checks.suite.selection import OwnClaim
from submetric_spec.catalogue import inherited_findings
from submetric_spec.claims import Claim, Finding

_LABELS = [9]


def show_claims(run: Run, *, smt: bool) -> bool:
    page, outcomes = Page(), list[bool]()
    for claim in run.chosen.claims:
        if outcomes:
            page.line()
        alone = replace(run, chosen=replace(run.chosen, claims=[claim]))
        outcomes.append(_show_claim(page, alone, smt))
    return all(outcomes)


def _show_claim(page: Page, run: Run, smt: bool) -> bool:
    (claim,), settings = run.chosen.claims, run.settings
    _print_statement(page, claim)
    for finding in claim.findings:
        _print_finding(page, finding)
    (result,) = run_with_progress(run)
    for clause in result.clauses:
        _print_clause(page, claim, clause, smt)
    page.line()
    argued = ", with an argued step" if claim.argued_steps else ""
    ending = f"; weakest evidence: {phrases.strength(result.weakest)}{argued}; "
    ending += f"{settings.profile.value} profile, seed {settings.seed}"
    page.paragraph(Text.assemble(f"{claim.id}: ", phrases.outcome(result.ok), ending))
    return result.ok


def _print_statement(page: Page, claim: Claim) -> None:
    page.line(f"{claim.id}: {claim.title}", "bold")
    inherited = (f"{f.id} ({phrases.GRADES[f.grade][0]})" for f in inherited_findings(claim))
    later = claim.paper and claim.paper.later_version
    rows = {
        "source": claim.place if isinstance(claim, OwnClaim) else phrases.source(claim),
        "section": phrases.section(claim).removeprefix("Section "),
        "later": claim.later_number and f"{claim.later_number} in {later}",
        "statement": claim.statement,
        "differs": claim.differs,
        "reading": None if isinstance(claim, OwnClaim) else claim.reading.value,
        "uses": ", ".join(claim.uses),
        "inherits": ", ".join(inherited),
        "code": "\n".join(claim.code),
        "note": claim.note,
    }
    page.columns(((label, text) for label, text in rows.items() if text), 2, _LABELS)


def _print_finding(page: Page, finding: Finding) -> None:
    page.line()
    page.paragraph(f"Finding {finding.id}: {finding.title}", style="bold")
    rows = {"grade": ": ".join(phrases.GRADES[finding.grade]), **phrases.parts(finding)}
    page.columns(rows.items(), 2, _LABELS)


def _print_clause(page: Page, claim: Claim, result: ClauseResult, smt: bool) -> None:
    clause = result.clause
    page.line()
    name = Text(clause.name, "bold")
    page.paragraph(Text.assemble(phrases.outcome(result.ok), "  ", name, f" ({clause.role})"))
    page.paragraph(f"{phrases.expectation(claim, clause)}: {clause.sentence}", indent=4)
    for trial in sorted(result.trials, key=lambda trial: trial is not result.evidence):
        page.columns([(f"{trial.kind.value}:", trial.account)], indent=4)
        print_witnesses(page, trial, indent=6)
        if smt and trial.smtlib:
            page.line(trial.smtlib)
    if result.axioms:
        page.columns([("axioms used:", ", ".join(result.axioms))], indent=4)
    if clause.unchecked:
        page.columns([("not checked by machine:", clause.unchecked)], indent=4)
    for mutant in result.mutants:
        if mutant.refutation:
            page.columns([("mutant refuted:", mutant.name)], indent=4)
            print_witnesses(page, mutant.refutation, indent=6)
    for repair in result.repairs:
        if not repair.trouble:
            page.columns([("the repair passes on the witness:", repair.name)], indent=4)
    for problem in result.problems:
        page.paragraph(problem, indent=4, style="red")


def print_witnesses(page: Page, evidence: Evidence, indent: int) -> None:
    for witness in evidence.witnesses:
        values = "; ".join(f"{name} = {value}" for name, value in witness.items())
        page.columns([("witness:", values)], indent)
