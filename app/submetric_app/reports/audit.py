"""The audit of a ruler's study, pair by pair, in words and as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from submetric.columns.unfair_share import Verdict, verdict
from submetric.scores import Score
from submetric.study.answers import Answer
from submetric.study.audit import Audit, Violation
from submetric.study.audit_evidence import Evidence
from submetric_app.reports import report
from submetric_app.reports.occasion import HEADLINES, Occasion
from submetric_app.reports.panel import PanelReport, outwards
from submetric_app.reports.report import Example, Examples, Plot, Report, Tile, percent
from submetric_checks.engines.evidence import counted

_ROUNDED = 1e-3  # what saving numbers with three or four decimals can add to a gap


@dataclass(frozen=True)
class PairsReport:
    """`audit` has the occasion's margin as a part of its tolerance."""

    audit: Audit[str]
    evidence: Evidence
    scores: Mapping[str, Score]
    occasion: Occasion
    panel: PanelReport | None = None

    @property
    def shares(self) -> tuple[float, float]:
        """The least and the most that the share of unfair pairs can be."""
        audit = self.audit
        return audit.violated / audit.pairs, (audit.violated + audit.undetermined) / audit.pairs

    @property
    def verdict(self) -> Verdict | None:
        if self.occasion.max_unfair is None:
            return None
        found = verdict(*self.shares, self.occasion.max_unfair)
        if self.evidence.is_void or (found == "pass" and self.evidence.is_too_little):
            return "inconclusive"
        return found

    @cached_property
    def worst(self) -> list[Example]:
        return [self._example(violation) for violation in self.audit.worst]

    def in_words(self) -> Report:
        audit, evidence = self.audit, self.evidence
        counts = [
            ("cleared", audit.cleared, "shown to be treated fairly"),
            ("undetermined", audit.undetermined, "the answers do not settle it"),
            ("violations", audit.violated, "shown to be treated unfairly"),
        ]
        ranking = report.ranking(len(self.worst), audit.violated, "violations")
        found = Report(
            f"{self.occasion.subject}: {len(audit.individuals):,} people, "
            f"{counted(audit.pairs, 'pair')}, {counted(evidence.answered, 'answer')}.",
            self._finding() if self.verdict is None else HEADLINES[self.verdict],
            self.verdict,
            [self.occasion.standard, *self._on_the_verdict()],
            list(self._warnings()),
            [Tile(name, f"{n:,}", percent(n / audit.pairs), text) for name, n, text in counts],
            [
                "The answers put each pair's distance between a lower and an upper bound. A gap "
                "that is fair at the lower bound is cleared, and one that is unfair even at the "
                "upper bound is a violation."
            ],
            self._plots,
            [Examples("The worst violations", ranking, self.worst)] if self.worst else [],
            [
                evidence.assumption,
                *self._risk(),
                "The bounds hold for any scores. But scores that were repaired on this study were "
                "made to fit these very answers, so their audit is no second check.",
                f"{report.LIMITS} It says nothing about people outside the study. An undetermined "
                "pair may be fair or not.",
            ],
            list(self.occasion.record()),
        )
        return self.panel.added_to(found, self.shares) if self.panel else found

    def as_json(self) -> Iterator[str]:
        """The text in pieces. The violations come last, since there may be many millions."""
        audit, evidence, (low, high) = self.audit, self.evidence, self.shares
        head = {
            "format": 1,
            "method": "ruler",
            "verdict": self.verdict,
            "unfair_share": {"estimate": None, "low": low, "high": high},
            "remedy": self._remedy(),
            "cleared": audit.cleared,
            "undetermined": audit.undetermined,
            "contradictory": audit.contradictory,
            **self.occasion.as_json(),
            **(self.panel.as_json() if self.panel else {}),
            "risk": evidence.risk,
            "simulated": evidence.is_simulated,
            "contradictions": evidence.contradictions,
            "assumption": evidence.assumption,
            "worst": [
                vars(violation) | {"answers": [answer.number for answer in example.answers]}
                for violation, example in zip(audit.worst, self.worst, strict=True)
            ],
        }
        text = cache(json.dumps)
        lines = (f'\n    {{"a": {text(a)}, "b": {text(b)}}}' for a, b in audit.violations())
        yield json.dumps(head, indent=2).removesuffix("\n}") + ',\n  "violations": ['
        yield next(lines, "")
        while some := ",".join(islice(lines, 10_000)):
            yield f",{some}"
        yield "\n  ]\n}\n"

    def _finding(self) -> str:
        audit = self.audit
        if audit.violated:
            found = counted(audit.violated, "violation")
            return f"{found}: the model treats some similar people differently."
        if not audit.undetermined:
            return "Every pair is cleared: the model treats similar people alike."
        left, cleared = counted(audit.undetermined, "pair"), percent(audit.cleared / audit.pairs)
        if audit.undetermined > audit.cleared:
            return f"Too few answers to judge the model: they leave {left} undetermined."
        return f"No violation was found: {cleared} of pairs are cleared, and {left} undetermined."

    def _on_the_verdict(self) -> Iterator[str]:
        if self.verdict is not None:
            low, high = outwards(*self.shares)
            yield f"Between {low} and {high} of all pairs are treated unfairly."
        if remedy := self._remedy():
            yield f"What would settle it: {remedy}"

    def _remedy(self) -> str | None:
        if self.verdict != "inconclusive":
            return None
        if self.evidence.is_void:
            return "Answers that do not contradict each other. `submetric study status` shows them."
        if self.evidence.is_exhausted:
            return (
                "No question is left to ask. Only a limit outside that range, or another --margin, "
                "can be judged."
            )
        return (
            "More answers, which narrow the bounds. `submetric study extend` raises the budget. A "
            "study made with `--method columns` needs far fewer."
        )

    def _warnings(self) -> Iterator[str]:
        audit, evidence = self.audit, self.evidence
        if not evidence.answered:
            yield report.NO_ANSWERS
        if evidence.is_simulated:
            yield report.SIMULATED
        if evidence.contradictions:
            effect = (
                "The verdicts assume that they do not, so none is proved."
                if evidence.is_void
                else "The bounds allow for random errors, but not for an expert with no one "
                "standard."
            )
            places = counted(evidence.contradictions, "place")
            yield (
                f"The answers contradict each other in {places}; the study's status shows where. "
                f"{effect}"
            )
        if (
            audit.worst
            and (excess := audit.worst[0].excess - self.occasion.rule.margin) <= _ROUNDED
        ):
            yield (
                f"No gap exceeds what is fair by more than {excess:.2g}. If the scores or the "
                "distances were rounded, allow for that with --tolerance."
            )
        if audit.contradictory:
            yield (
                f"For {counted(audit.contradictory, 'pair')} the bounds contradict each other: the "
                "gap is above the upper one, yet within the lower. Such a pair is left "
                "undetermined."
            )

    def _risk(self) -> Iterator[str]:
        if self.evidence.risk is not None and self.evidence.answered:
            yield (
                "If the expert errs in that way, the chance that any verdict of this audit is "
                f"wrong should be at most {self.evidence.risk:g}. That is tested by simulation, "
                "and not proved. Errors that lean one way are not covered."
            )

    def _plots(self) -> list[Plot]:
        from submetric_app.reports.plots import plot_gaps  # matplotlib is slow to load

        return [plot_gaps(self.audit)]

    def _example(self, violation: Violation[str]) -> Example:
        a, b, evidence = violation.a, violation.b, self.evidence
        allowed = self.audit.lipschitz * violation.upper + self.occasion.rule.margin
        finding = report.too_far_apart(a, b, self.scores[a], self.scores[b], allowed)
        if violation.upper >= 1:
            return Example(a, b, finding, "No two people are more than 1 apart.", [])
        digits = report.digits_to_tell(violation.gap, allowed)
        allowing = "" if evidence.risk is None else ", taken together and allowing for errors,"
        route = f"The answers{allowing} put them at most {violation.upper:.{digits}g} apart"
        if (detour := evidence.route(a, b)) and detour[0] not in (a, b):
            through, to_a, to_b = detour
            route += (
                f", since {a!r} is within {to_a:.{digits}g} of {through!r}, and {b!r} is within "
                f"{to_b:.{digits}g} of {through!r}"
            )
        return Example(a, b, finding, f"{route}.", _in_reading_order(evidence.answers_behind(a, b)))


def _in_reading_order(answers: Sequence[Answer]) -> list[Answer]:
    """Each distance stands just above the first comparison that uses its pair."""
    first_use: dict[frozenset[str], int] = {}
    for comparison in (answer for answer in answers if answer.question.kind != "real"):
        for pair in comparison.pairs:
            first_use.setdefault(frozenset(pair), comparison.number)

    def position(answer: Answer) -> tuple[int, int]:
        if answer.question.kind != "real":
            return answer.number, 2
        return first_use.get(frozenset(answer.pairs[0]), answer.number), 1

    return sorted(answers, key=position)
