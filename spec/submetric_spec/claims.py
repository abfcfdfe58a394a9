"""The shape of a claim. A claim holds no result: only a run of its checkers gives one."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from submetric_spec.papers import BY_PREFIX, Paper

_NOT_GIVEN: Any = object()


class Subject(StrEnum):
    """What a clause is about."""

    CODE = "code"  # the function that ships
    MODEL = "model"  # an algorithm as printed, say, or the invariant of a loop
    MATHEMATICS = "mathematics"


class Expected(StrEnum):
    HOLDS = "holds"
    REFUTED = "refuted"


class Role(StrEnum):
    """What a clause does for its claim. docs/evidence.md has the rules."""

    STATEMENT = "statement"  # a part of what the claim asserts, or a step of its proof
    TIGHTNESS = "tightness"  # a bound of the statement cannot be much improved
    EXAMPLE = "example"  # a named instance, which the statement does not rest on
    PRINTED = "printed"  # the paper's own form, where ours departs from it


class Reading(StrEnum):
    AS_PRINTED = "as-printed"
    REPAIRED = "repaired"
    OURS = "ours"


class Grade(StrEnum):
    """How much a finding matters, from the most to the least."""

    CHANGES_RESULT = "changes-result"  # a bound or a premise has to change
    SLIP = "slip"  # a small correction gives what the text means, and the results stand
    CONVENTION = "convention"  # a boundary case that the text leaves open
    TRANSCRIPTION = "transcription"  # the fault may be in our copy, and not in the paper

    @property
    def rank(self) -> int:
        """0 for the most serious."""
        return list(Grade).index(self)

    @property
    def is_error(self) -> bool:
        return self in (Grade.CHANGES_RESULT, Grade.SLIP)


class Flaw(StrEnum):
    """The grade of an `Erratum`."""

    CONVENTION = "convention"
    REFUTED = "refuted"
    ASYMPTOTIC = "asymptotic"


@dataclass(frozen=True)
class Finding:
    """One cause for which we depart from a paper's text. Every claim that it touches points to it.

    If there is a `witness`, a clause that is expected to be refuted replays it.
    """

    id: str
    grade: Grade
    title: str
    printed: str
    repair: str
    survives: str
    witness: str | None = None


@dataclass(frozen=True)
class Erratum:
    """A claim's findings as one record, for programs that state or read them in this form."""

    flaw: Flaw
    printed: str
    witness: str
    repair: str
    survives: str


@dataclass(frozen=True)
class Clause:
    """One checkable sentence. `unchecked` names any step in it that no machine checked.

    A clause that is expected to be refuted replays the witness of one of its claim's findings.
    `finding` says which, if the claim has several. Its role is always `printed`.
    """

    name: str
    subject: Subject
    sentence: str
    expected: Expected = Expected.HOLDS
    unchecked: str | None = None
    finding: Finding | None = None
    role: Role = Role.STATEMENT

    def __post_init__(self) -> None:
        if self.expected is Expected.REFUTED:
            object.__setattr__(self, "role", Role.PRINTED)


@dataclass(frozen=True)
class Claim:
    """A definition, algorithm or theorem, in our words.

    Unless it is given, `paper` is the one that the id starts with. It and `section` are None for a
    claim of our own, whose id starts with "ext", and for a user's. `uses` holds claim ids, and
    `code` holds dotted names, since the spec may not import the reference. `later_number` is the
    claim's name in the paper's later version, such as "Theorem 4.2".

    `findings` are about the claim's own text, and not about that of the claims which it uses.
    `differs` says where our statement has another bound, premise or algorithm than the paper's.
    Of `findings` and `erratum`, give one; the other is worked out from it.
    `obstacle` says what stands in the way of a proof for all sizes, for as long as there is none.
    """

    id: str
    paper: Paper | None = _NOT_GIVEN
    # `title`, `statement` and `clauses` are required, and so is a paper's `section`.
    section: str | None = _NOT_GIVEN
    title: str = _NOT_GIVEN
    statement: str = _NOT_GIVEN
    code: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = _NOT_GIVEN
    uses: tuple[str, ...] = ()
    erratum: Erratum | None = None
    note: str | None = None
    later_number: str | None = None
    findings: tuple[Finding, ...] = ()
    differs: str | None = None
    obstacle: str | None = None

    def __post_init__(self) -> None:
        if self.paper is _NOT_GIVEN:
            has_no_section = self.section is None or self.section is _NOT_GIVEN
            other = None if has_no_section else _NOT_GIVEN
            object.__setattr__(self, "paper", BY_PREFIX.get(self.id.partition(".")[0], other))
        if self.paper is None and self.section is _NOT_GIVEN:
            object.__setattr__(self, "section", None)
        if missing := [name for name, value in vars(self).items() if value is _NOT_GIVEN]:
            raise TypeError(f"{self.id} needs these arguments: {', '.join(missing)}")
        refuted = [clause for clause in self.clauses if clause.expected is Expected.REFUTED]
        if len(refuted) == len(self.clauses):
            raise ValueError(f"{self.id} needs a clause that is expected to hold")
        if all(clause.role is not Role.STATEMENT for clause in self.clauses):
            raise ValueError(f"{self.id} needs a clause whose role is statement")
        if len({clause.name for clause in self.clauses}) != len(self.clauses):
            raise ValueError(f"{self.id} has two clauses of one name")
        if self.findings:
            object.__setattr__(self, "erratum", self.erratum or _as_erratum(self.findings))
        elif bool(refuted) != (self.erratum is not None):
            raise ValueError(f"{self.id} needs both an erratum and a refuted clause, or neither")
        elif self.erratum is not None:
            object.__setattr__(self, "findings", (_as_finding(self, self.erratum),))
        for clause in refuted:
            if self.finding_of(clause) not in self.findings:
                raise ValueError(f"{self.id}: {clause.name} must name one of the claim's findings")
        if self.grade is Grade.CHANGES_RESULT and self.differs is None:
            raise ValueError(f"{self.id} changes a result, so `differs` must say how")

    @property
    def grade(self) -> Grade | None:
        """The grade of its most serious finding."""
        return min((f.grade for f in self.findings), key=lambda grade: grade.rank, default=None)

    @property
    def argued_steps(self) -> list[str]:
        """The steps that no machine checked, in the clauses of its statement."""
        steps = (c.unchecked for c in self.clauses if c.role is Role.STATEMENT)
        return list(dict.fromkeys(step for step in steps if step))

    def finding_of(self, clause: Clause) -> Finding | None:
        """The finding whose witness the clause replays, if it does."""
        if clause.expected is Expected.HOLDS:
            return None
        return clause.finding or (self.findings[0] if len(self.findings) == 1 else None)

    @property
    def reading(self) -> Reading:
        if self.paper is None:
            return Reading.OURS
        return Reading.REPAIRED if self.findings else Reading.AS_PRINTED

    def clause(self, name: str) -> Clause:
        for clause in self.clauses:
            if clause.name == name:
                return clause
        names = ", ".join(clause.name for clause in self.clauses)
        raise KeyError(f"{self.id} has no clause {name!r}. Its clauses are: {names}")


def _as_erratum(findings: tuple[Finding, ...]) -> Erratum:
    return Erratum(
        Flaw.REFUTED if any(f.grade.is_error for f in findings) else Flaw.CONVENTION,
        printed=" ".join(f.printed for f in findings),
        witness=" ".join(f.witness for f in findings if f.witness),
        repair=" ".join(f.repair for f in findings),
        survives=" ".join(f.survives for f in findings),
    )


def _as_finding(claim: Claim, erratum: Erratum) -> Finding:
    grade = Grade.CONVENTION if erratum.flaw is Flaw.CONVENTION else Grade.SLIP
    return Finding(
        claim.id,
        grade,
        claim.title,
        erratum.printed,
        erratum.repair,
        erratum.survives,
        erratum.witness,
    )
