"""The shape of a claim. A claim holds no result: only a run of its checkers gives one."""

from dataclasses import dataclass, field
from enum import StrEnum


class Subject(StrEnum):
    """What a clause is about."""

    CODE = "code"  # the function that ships
    MODEL = "model"  # an algorithm as printed, say, or the invariant of a loop
    MATHEMATICS = "mathematics"


class Expected(StrEnum):
    HOLDS = "holds"
    REFUTED = "refuted"


class Reading(StrEnum):
    AS_PRINTED = "as-printed"
    REPAIRED = "repaired"
    OURS = "ours"


class Flaw(StrEnum):
    """How far the printed text is from what holds."""

    CONVENTION = "convention"  # it needs a stated reading or a small repair
    REFUTED = "refuted"
    ASYMPTOTIC = "asymptotic"  # it is true for fixed alpha only


@dataclass(frozen=True)
class Paper:
    citation: str
    url: str
    sections: dict[str, str] = field(hash=False)  # number to heading, in the paper's order
    #: A section's items as the text comes to them, if not definitions, algorithms, then results.
    order: dict[str, str] = field(hash=False)
    later_version: str | None = None  # the citation of a version that numbers things differently


@dataclass(frozen=True)
class Clause:
    """One checkable sentence. `unchecked` names any step in it that no machine checked."""

    name: str
    subject: Subject
    sentence: str
    expected: Expected = Expected.HOLDS
    unchecked: str | None = None


@dataclass(frozen=True)
class Erratum:
    """Where the text fails as printed. The claim's refuted clauses replay the witness."""

    flaw: Flaw
    printed: str
    witness: str
    repair: str
    survives: str


@dataclass(frozen=True)
class Claim:
    """A definition, algorithm or theorem, in our words.

    `paper` and `section` are None for a claim of our own. `uses` holds claim ids, and `code` holds
    dotted names, since the spec may not import the reference. `later_number` is the claim's name
    in the paper's later version, such as "Theorem 4.2".
    """

    id: str
    paper: Paper | None
    section: str | None
    title: str
    statement: str
    code: tuple[str, ...]
    clauses: tuple[Clause, ...]
    uses: tuple[str, ...] = ()
    erratum: Erratum | None = None
    note: str | None = None
    later_number: str | None = None

    def __post_init__(self) -> None:
        expected = {clause.expected for clause in self.clauses}
        if Expected.HOLDS not in expected:
            raise ValueError(f"{self.id} needs a clause that is expected to hold")
        if (Expected.REFUTED in expected) != (self.erratum is not None):
            raise ValueError(f"{self.id} needs both an erratum and a refuted clause, or neither")
        if len({clause.name for clause in self.clauses}) != len(self.clauses):
            raise ValueError(f"{self.id} has two clauses of one name")

    @property
    def reading(self) -> Reading:
        if self.paper is None:
            return Reading.OURS
        return Reading.AS_PRINTED if self.erratum is None else Reading.REPAIRED

    def clause(self, name: str) -> Clause:
        for clause in self.clauses:
            if clause.name == name:
                return clause
        raise KeyError(f"{self.id} has no clause {name!r}")
