"""From the evidence of trials to the outcomes of clauses and claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import cast

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_spec.claims import Claim, Clause, Expected, Role


@dataclass(frozen=True)
class VariantResult:
    """A mutant or a repair, with what the clause's trials made of it.

    A mutant's trials stop at the first that refutes it, so `indices` says which of them were run.
    """

    name: str
    trials: Sequence[Evidence]
    indices: Sequence[int] = ()

    @property
    def refutation(self) -> Evidence | None:
        return next((trial for trial in self.trials if trial.kind is Kind.REFUTED), None)

    @property
    def trouble(self) -> str:
        return "".join(f" ({t.kind}: {t.account})" for t in self.trials if not t.kind.supports)


@dataclass(frozen=True)
class Times:
    """Seconds of processor time: of all a clause's tasks, and of their longest chain.

    The tasks of a chain wait for each other, so no number of workers could take less than it.
    """

    seconds: float
    longest_chain: float
    tasks: int


@dataclass(frozen=True)
class ClauseResult:
    """`mutants` and `repairs` are empty unless the run asked for them."""

    clause: Clause
    trials: Sequence[Evidence]
    mutants: Sequence[VariantResult] = ()
    repairs: Sequence[VariantResult] = ()
    times: Times | None = field(default=None, compare=False)

    @property
    def evidence(self) -> Evidence:
        """The strongest trial, unless any went against what is expected: then that one."""
        return min(self._surprises or self.trials, key=lambda trial: trial.kind.rank)

    @property
    def axioms(self) -> list[str]:
        """The names of the axioms that its proofs use."""
        listed = (cast(Iterable[str], trial.facts.get("axioms", ())) for trial in self.trials)
        return sorted({name for names in listed for name in names})

    @property
    def killed(self) -> list[str]:
        """Only a replayed witness kills a mutant. A crash, a time-out or a lost proof does not."""
        return [mutant.name for mutant in self.mutants if mutant.refutation]

    @property
    def survivors(self) -> list[str]:
        return [mutant.name for mutant in self.mutants if not mutant.refutation]

    @property
    def problems(self) -> list[str]:
        should = "hold" if self.clause.expected is Expected.HOLDS else "be refuted"
        return [
            *(f"it should {should}, but is {t.kind}: {t.account}" for t in self._surprises),
            *(
                f"the mutant '{mutant.name}' was not refuted{mutant.trouble}"
                for mutant in self.mutants
                if not mutant.refutation
            ),
            *(
                f"the repair '{repair.name}' does not pass on the witness{repair.trouble}"
                for repair in self.repairs
                if repair.trouble
            ),
        ]

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def _surprises(self) -> list[Evidence]:
        if self.clause.expected is Expected.HOLDS:
            return [trial for trial in self.trials if not trial.kind.supports]
        return [trial for trial in self.trials if trial.kind is not Kind.REFUTED]


@dataclass(frozen=True)
class ClaimResult:
    claim: Claim
    clauses: Sequence[ClauseResult]

    @property
    def ok(self) -> bool:
        return all(clause.ok for clause in self.clauses)

    def in_role(self, role: Role) -> list[ClauseResult]:
        """Its clauses of that role that should hold, from the weakest up."""
        return _weakest_first(c for c in self._held if c.clause.role is role)

    @property
    def weakest(self) -> Evidence:
        """That of the statement's weakest clause, unless another that should hold does not."""
        failed = [c for c in self._held if not c.evidence.kind.supports]
        return _weakest_first([*self.in_role(Role.STATEMENT), *failed])[0].evidence

    @property
    def kind(self) -> Kind:
        return self.weakest.kind

    @property
    def is_proved(self) -> bool:
        """Whether it is ok, and its whole statement is proved for all sizes with no argued step."""
        return self.ok and self.kind is Kind.PROVED and not self.claim.argued_steps

    @property
    def axioms(self) -> list[str]:
        """The names of the axioms that the proofs of its statement use."""
        return sorted({name for clause in self.in_role(Role.STATEMENT) for name in clause.axioms})

    @property
    def _held(self) -> list[ClauseResult]:
        return [c for c in self.clauses if c.clause.expected is Expected.HOLDS]


def _weakest_first(clauses: Iterable[ClauseResult]) -> list[ClauseResult]:
    return sorted(clauses, key=lambda c: (-c.evidence.kind.rank, c.evidence.reach))
