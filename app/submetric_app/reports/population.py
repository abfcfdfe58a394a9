"""The audit of a whole population, in words and as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass

from submetric.columns.unfair_share import Verdict
from submetric.scores import Score
from submetric.study import PopulationAudit
from submetric.study.population_audit import Case
from submetric.study.share_evidence import FEWEST_TO_PASS
from submetric_app.reports import report
from submetric_app.reports.occasion import HEADLINES, Occasion
from submetric_app.reports.panel import PanelReport, outwards
from submetric_app.reports.report import MOST_SHOWN, Example, Examples, Plot, Report, Tile, percent
from submetric_checks.engines.evidence import counted


@dataclass(frozen=True)
class PopulationReport:
    """`weights` is what the expert weighs, and `remarks` are warnings about the study itself."""

    audit: PopulationAudit
    scores: Mapping[str, Score]
    occasion: Occasion
    weights: Mapping[str, float]
    sensitive: Sequence[str]
    is_simulated: bool
    remarks: Sequence[str]
    panel: PanelReport

    @property
    def verdict(self) -> Verdict | None:
        limit = self.occasion.max_unfair
        return None if limit is None else self.audit.verdict(limit)

    @property
    def remedy(self) -> str | None:
        limit = self.occasion.max_unfair
        return None if limit is None else self.audit.remedy(limit)

    @property
    def ends(self) -> tuple[str, str]:
        return outwards(self.audit.low, self.audit.high)

    @property
    def _has_estimate(self) -> bool:
        return bool(self.weights)

    def in_words(self) -> Report:
        audit, (low, high) = self.audit, self.ends
        answers = counted(sum(sitting.answers for sitting in self.occasion.answered_by), "answer")
        sure = f"with {100 * (1 - audit.risk):.6g} % confidence"
        estimate = percent(audit.estimate) if self._has_estimate else "none"
        found = Report(
            f"{self.occasion.subject}: {audit.people:,} people, {answers}.",
            self._headline(),
            self.verdict,
            list(self._summary()),
            list(self._warnings()),
            [
                Tile("at least", low, "", f"of pairs are unfair, {sure}"),
                Tile("estimate", estimate, "", "the best guess, with no guarantee"),
                Tile("at most", high, "", f"of pairs are unfair, {sure}"),
            ],
            list(self._evidence()),
            self._plots,
            [examples for examples in self._examples() if examples.pairs],
            self._assumptions(),
            list(self.occasion.record()),
        )
        return self.panel.added_to(found, (audit.low, audit.high))

    def as_json(self) -> Iterator[str]:
        audit, held_out, confirming = self.audit, self.audit.held_out, self.audit.confirming
        whole = {
            "format": 1,
            "method": "columns",
            "verdict": self.verdict,
            "unfair_share": {"estimate": audit.estimate, "low": audit.low, "high": audit.high},
            "remedy": self.remedy,
            "people": audit.people,
            "newcomers": audit.newcomers and asdict(audit.newcomers),
            "held_out": {"numbers": held_out.numbers, "skipped": held_out.skipped},
            "confirming": confirming
            and {
                "answered": confirming.answered,
                "waiting": confirming.waiting,
                "counted": confirming.in_flagged.draws,
                "looked_unfair": confirming.in_flagged.hits,
            },
            **self.occasion.as_json(),
            **self.panel.as_json(),
            "simulated": self.is_simulated,
            "warnings": [*self._warnings(), *self.panel.warnings()],
            "assumption": " ".join(self._assumptions()),
            "weights": self.weights,
            "confirmed": [_as_json(case) for case in audit.confirmed],
            "predicted": [_as_json(case) for case in self._predicted],
        }
        yield json.dumps(whole, indent=2) + "\n"

    @property
    def _predicted(self) -> Sequence[Case]:
        return self.audit.predicted if self._has_estimate else []

    def _headline(self) -> str:
        if self.verdict in ("pass", "fail"):
            return HEADLINES[self.verdict]
        if self.audit.held_out.numbers < FEWEST_TO_PASS and not self.audit.low:
            start = "No verdict" if self.verdict is None else "Inconclusive"
            return f"{start}: there are too few answers to judge the model."
        if self.verdict is not None:
            return HEADLINES[self.verdict]
        low, high = self.ends
        return f"No verdict was asked for. Between {low} and {high} of pairs are treated unfairly."

    def _summary(self) -> Iterator[str]:
        (low, high), limit = self.ends, self.occasion.limit
        yield self.occasion.standard
        if self.verdict is None:
            yield "This audit gives no verdict, since no limit was set. --max-unfair sets one."
        elif self.verdict == "fail":
            yield f"At least {low} of pairs are unfair, which is over the limit of {limit}."
        elif self.verdict == "pass":
            yield f"At most {high} of pairs are unfair, which is within the limit of {limit}."
        else:
            yield f"What would settle it: {self.remedy}"

    def _warnings(self) -> Iterator[str]:
        audit = self.audit
        if not (audit.answered or self.occasion.answered_by):
            yield report.NO_ANSWERS
        if self.is_simulated:
            yield report.SIMULATED
        yield from self.remarks
        if uncounted := audit.answered - audit.held_out.checkpoint.answers:
            yield (
                f"The range leaves out the latest {counted(uncounted, 'answer')}. Answers count "
                "after each quarter of the planned budget, and then whenever their number has "
                "doubled. That keeps the range valid however often you look."
            )
        if (more := audit.confirming) and (uncounted := more.answered - more.checkpoint.answers):
            yield (
                f"The range leaves out the latest {counted(uncounted, 'confirming answer')}. They "
                f"count after each quarter of the first {more.planned:,}, and then whenever their "
                "number has doubled."
            )
        if left_open := audit.held_out.unanswered:
            yield (
                f"Experts left {counted(left_open, 'random pair')} open when they stopped. Each "
                "counts as a skip until it is answered."
            )
        if skipped := audit.held_out.skipped - left_open:
            yield (
                f"The expert skipped {counted(skipped, 'random pair')}. Each may have been fair or "
                "unfair, so the range is wider."
            )
        if audit.newcomers and (differences := audit.newcomers.differences):
            yield (
                f"The new people differ from the study's in {', '.join(map(repr, differences))}. "
                "The expert's answers may not carry over to them."
            )

    def _evidence(self) -> Iterator[str]:
        audit = self.audit
        yield (
            "No expert can judge every pair. So a program learned from some of the answers how the "
            "expert weighs the columns, and it gives the estimate. The range does not take that "
            f"program on trust. It rests on the expert's own numbers for "
            f"{counted(audit.held_out.numbers, 'random pair')} that the program never saw."
        )
        if (confirming := audit.confirming) is not None:
            asked = confirming.in_flagged
            waiting = (
                f" {confirming.waiting:,} more wait for an answer." if confirming.waiting else ""
            )
            yield (
                f"The program flags {percent(confirming.flagged.share)} of pairs as probably "
                f"unfair. The expert was asked about {asked.draws:,.0f} of those at random, "
                f"without seeing a score, and agreed on {asked.hits:,.0f}.{waiting}"
            )
        if (new := audit.newcomers) is not None:
            yield (
                f"The range is for the study's own people. For the {new.people:,} new ones there "
                f"is only an estimate: {percent(new.estimate)} of their pairs are unfair."
            )

    def _assumptions(self) -> list[str]:
        risk = f"{100 * self.audit.risk:.6g} %"
        return [
            f"Each end of the range is wrong with a chance of at most {risk}, and so is a verdict. "
            "That holds however poorly the program has learned, however much the expert errs, and "
            "however often this audit is repeated as answers come in.",
            "An expert who is asked twice may give two numbers, so a pair's distance is the middle "
            "one (the median) of all that they might give. The expert must keep one standard "
            "throughout, must judge each pair afresh, and must not know the scores.",
            "The scores, the margin and the limit must not have been tuned to these answers, or to "
            "an earlier audit of them. That chance is for one model: to audit several, divide "
            "--risk by their number.",
            "Scores that were repaired on this study were made to fit the program, so for them "
            "only the range is evidence, and not the estimate. No answer that the range rests on "
            "has any part in a repair.",
            f"{report.LIMITS} The range is for the people in the study, and promises nothing about "
            "any one pair.",
        ]

    def _examples(self) -> list[Examples]:
        confirmed = self.audit.confirmed
        shown = confirmed[:MOST_SHOWN]
        return [
            Examples(
                "Pairs that the expert's own number makes unfair",
                f"{report.ranking(len(shown), len(confirmed), 'confirmed pairs')} One answer can "
                "be a slip, so even a fair model may have some.",
                [self._example(case, "The expert put them {} apart.") for case in shown],
            ),
            Examples(
                "Pairs that are only predicted to be unfair",
                f"These are the {len(self._predicted):,} with the largest excess gap, of "
                f"{len(self.audit.gaps):,} pairs that the program examined. The expert gave no "
                "number for them, so any of them may be fair.",
                [
                    self._example(c, "The program puts them about {} apart.")
                    for c in self._predicted
                ],
            ),
        ]

    def _example(self, case: Case, reason: str) -> Example:
        rule, a, b = self.audit.rule, case.a, case.b
        allowed = rule.lipschitz * case.distance + rule.margin
        finding = report.too_far_apart(a, b, self.scores[a], self.scores[b], allowed)
        answers = [] if case.answer is None else [case.answer]
        return Example(a, b, finding, reason.format(f"{case.distance:.3g}"), answers)

    def _plots(self) -> list[Plot]:
        from submetric_app.reports import plots  # matplotlib is slow to load

        if not self._has_estimate:
            return []
        return [
            plots.plot_share(self.audit, self.occasion.max_unfair),
            plots.plot_population(self.audit),
            plots.plot_weights(self.weights, self.sensitive),
        ]


def _as_json(case: Case) -> dict[str, object]:
    return vars(case) | {"answer": case.answer and case.answer.number}
