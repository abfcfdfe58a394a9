"""From the evidence of trials to the outcomes of clauses and claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from submetric_checks.engines.evidence import Evidence, Kind
from submetric_spec.claims import Claim, Clause, Expected


@dataclass(frozen=True)
class VariantResult:
    """A mutant or a repair, with what each of the clause's trials made of it."""

    name: str
    trials: Sequence[Evidence]

    @property
    def refutation(self) -> Evidence | None:
        return next((trial for trial in self.trials if trial.kind is Kind.REFUTED), None)

    @property
    def trouble(self) -> str:
        return "".join(f" ({t.kind}: {t.account})" for t in self.trials if not t.kind.supports)


@dataclass(frozen=True)
class ClauseResult:
    """`mutants` and `repairs` are empty unless the run asked for them."""

    clause: Clause
    trials: Sequence[Evidence]
    mutants: Sequence[VariantResult] = ()
    repairs: Sequence[VariantResult] = ()

    @property
    def evidence(self) -> Evidence:
        """The strongest trial, unless any went against what is expected: then that one."""
        return min(self._surprises or self.trials, key=lambda trial: trial.kind.rank)

    @property
    def killed(self) -> list[str]:
        """Only a replayed witness kills a mutant. A crash or a time-out does not."""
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

    @property
    def weakest(self) -> Evidence:
        """The evidence of the weakest clause that should hold. A claim is no stronger than that."""
        held = (c.evidence for c in self.clauses if c.clause.expected is Expected.HOLDS)
        return max(held, key=lambda evidence: (evidence.kind.rank, -evidence.reach))

    @property
    def kind(self) -> Kind:
        return self.weakest.kind
