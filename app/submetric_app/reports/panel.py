"""An audit's verdicts for a panel, for each of its experts and by the strictest standard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor

from submetric.columns.unfair_share import Verdict
from submetric.study.panel_shares import PanelShares, Share
from submetric.study.status import Status
from submetric_app.reports.report import Report, Verdicts, in_utc, percent
from submetric_checks.engines.evidence import counted

_STRICTEST = "By the strictest standard, a pair is unfair if it is unfair to any one expert."
BY_COLUMNS = (
    "The panel's range pools the experts' numbers, each about a random pair of its own. Whoever "
    "answered, and whenever they stopped, at least one expert's own share is no lower than its "
    "lower end, and at least one's is no higher than its upper end. So a fail shows that the model "
    "fails somebody's standard, and a pass does not show that it meets everybody's. If the experts "
    "share one standard, the range is for that. If who answered each pair was as good as random, "
    "it is for the median of what the panel would say.",
    "Each expert's range rests on their own answers alone, and on their own scale. It takes about "
    f"a whole study's answers to be as narrow as the panel's. {_STRICTEST} Its range runs from the "
    "highest lower end to the sum of the experts' upper ends.",
    "The risk is shared among all these ranges, so it is the chance that any lower end is wrong, "
    "and likewise any upper end. That assumes that the experts answer independently, and that "
    "nobody chose who should teach the program in view of the results.",
)
_BY_RULER = (
    "The panel's range takes the experts to judge by one standard, each on a scale of their own. "
    "Each expert's range needs no such assumption: it rests on their own answers alone, and on "
    f"their own scale. {_STRICTEST} The risk is shared among all these ranges.",
)


@dataclass(frozen=True)
class PanelReport:
    """`shares` is None unless several experts' answers are in use.

    `is_changed_late` says that the panel was changed after an audit could have shown results.
    Unless `may_pass`, the model passes by nobody's standard.
    """

    status: Status
    shares: PanelShares | None
    max_unfair: float | None
    is_by_ruler: bool
    is_changed_late: bool = False
    may_pass: bool = True

    def added_to(self, report: Report, panel: tuple[float, float]) -> Report:
        """`panel` has the ends of the report's own range."""
        report = replace(report, warnings=[*report.warnings, *self.warnings()])
        if self.shares is None:
            return report
        rows = [
            ("The panel", report.verdict, Share(None, *panel)),
            *((repr(name), self._verdict(one), one) for name, one in self.shares.experts.items()),
            ("The strictest standard", self._verdict(self.shares.strictest), self.shares.strictest),
        ]
        return replace(
            report,
            summary=[*report.summary, self._reading(len(self.shares.experts))],
            verdicts=[
                Verdicts(who, found or "none asked for", in_words(s)) for who, found, s in rows
            ],
            assumptions=[*report.assumptions, *self.assumptions],
        )

    def _reading(self, experts: int) -> str:
        start = f"This is the result for a panel of {experts:,} experts"
        if self.is_by_ruler:
            return f"{start}, and takes them to share one standard."
        return (
            f"{start}. Unless they share one standard, a fail shows only that the model fails "
            "one of them, and a pass only that it satisfies one."
        )

    @property
    def assumptions(self) -> Sequence[str]:
        return () if self.shares is None else _BY_RULER if self.is_by_ruler else BY_COLUMNS

    def warnings(self) -> Iterator[str]:
        yield from on_set_aside(self.status)
        if self.is_changed_late:
            yield (
                "The panel was changed after an audit could have shown results. So its range is "
                "wider, by enough to hold whichever experts were chosen."
            )
        for expert in self.status.experts:
            if expert.likeness.is_out_of_line and expert.ruling is None:
                yield (
                    f"The numbers of {expert.name!r} lie far from the others'. They may be "
                    "careless, or judge by another standard; the study's status shows where."
                )
        if imported := sum(one.imported for one in self.status.experts if one.ruling is None):
            yield (
                f"The study has {counted(imported, 'imported answer')}. No range rests on them, "
                "since their pairs were not drawn here."
            )

    def as_json(self) -> dict[str, object]:
        shares = self.shares
        experts = {} if shares is None else shares.experts
        return {
            "experts": [{"name": name, **self._as_json(one)} for name, one in experts.items()],
            "strictest": shares and self._as_json(shares.strictest),
            "panel_assumption": " ".join(self.assumptions) or None,
            "set_aside": [
                {"name": e.name, "answers": e.answers, "time": why.time, "reason": why.reason}
                for e in self.status.experts
                if (why := e.ruling)
            ],
        }

    def _verdict(self, share: Share) -> Verdict | None:
        found = None if self.max_unfair is None else share.verdict(self.max_unfair)
        return "inconclusive" if found == "pass" and not self.may_pass else found

    def _as_json(self, share: Share) -> dict[str, object]:
        return {"verdict": self._verdict(share), "unfair_share": vars(share)}


def on_set_aside(status: Status) -> Iterator[str]:
    for expert in status.experts:
        if ruling := expert.ruling:
            reason = f" The reason given: {ruling.reason!r}." if ruling.reason else ""
            yield (
                f"The auditor set {expert.name!r} aside at {in_utc(ruling.time)}. The study keeps "
                f"their {counted(expert.answers, 'answer')}, and uses none.{reason}"
            )


def outwards(low: float, high: float) -> tuple[str, str]:
    """The ends of a range, rounded so that they still hold.

    >>> outwards(0.1239, 0.1241)
    ('12.3 %', '12.5 %')
    """
    return percent(floor(round(1000 * low, 6)) / 1000), percent(ceil(round(1000 * high, 6)) / 1000)


def in_words(share: Share) -> str:
    low, high = outwards(share.low, share.high)
    estimate = "" if share.estimate is None else f" (estimate {percent(share.estimate)})"
    return f"{low} to {high}{estimate}"
