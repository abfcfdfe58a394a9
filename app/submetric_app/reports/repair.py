"""A repair in words: what it promises, what it costs, and who bears that."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from submetric.repair.extension import stretch
from submetric.scores import Floats
from submetric.study import Repair, Study
from submetric.study.repair_costs import Standing, groups, standing
from submetric_app.reports import report
from submetric_app.reports.occasion import Occasion
from submetric_app.reports.panel import on_set_aside
from submetric_app.reports.report import MOST_SHOWN, Plot, Tile, percent
from submetric_app.reports.weights import column_weights, sensitive_warnings

_NOTICEABLE = 0.1  # a move in a score


class Listing(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class RepairReport:
    """`columns` has everyone's cells in each column whose groups are compared."""

    repair: Repair
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    occasion: Occasion | None = None

    def as_html(self) -> str:
        return report.render("repair.html", report=self)

    @property
    def subject(self) -> str:
        start = "Repair" if self.occasion is None else self.occasion.subject_of("Repair")
        return f"{start}: {len(self.repair.people.ids):,} people."

    @property
    def headline(self) -> str:
        if not self.repair.moves.max() > 1e-9:
            return "Nothing to repair: the scores already keep to the estimated distances."
        return "Repaired: no two scores are further apart than the study's estimates allow."

    @cached_property
    def _standings(self) -> tuple[Standing, Standing]:
        repair = self.repair
        return standing(repair, repair.before, True), standing(repair, repair.after, True)

    @property
    def warnings(self) -> list[str]:
        if self._standings[0].unfair or not self.repair.moves.max() > 1e-9:
            return list(self.remarks)
        return [
            *self.remarks,
            "The model was already fair, by the estimates, on every pair that was examined. The "
            "repair adds a guarantee for all other pairs, but moves scores to do so.",
        ]

    @property
    def tiles(self) -> list[Tile]:
        (before, after), moves = self._standings, self.repair.moves
        cost = Tile("cost in accuracy", "unknown", "", "it takes the outcomes to tell")
        if before.skill is not None and after.skill is not None:
            cost = Tile("skill kept", "none to keep", "", "the model is no better than a constant")
            if before.skill > 0:
                kept = f"{100 * after.skill / before.skill:.0f} %"
                cost = Tile("skill kept", kept, "", "of the model's lead over a constant")
        moved = f"{percent(float(np.mean(moves > _NOTICEABLE)))} moved by more than {_NOTICEABLE}"
        return [
            Tile("unfair before", percent(before.unfair), "", "of pairs, by the estimates"),
            Tile("mean move", f"{moves.mean():.3f}", "", moved),
            cost,
        ]

    @property
    def figures(self) -> list[Sequence[str]]:
        """A header, and then a row for each measure."""
        both, moves = self._standings, self.repair.moves
        rows = [
            ["", "the model", "repaired"],
            ["unfair pairs, by the estimates", *(percent(each.unfair) for each in both)],
        ]
        if both[0].skill is not None:
            rows.append(["Brier skill", *(f"{each.skill:.3f}" for each in both)])
            rows.append(["AUC", *(f"{each.auc:.3f}" for each in both)])
        return [*rows, ["mean move", "", f"{moves.mean():.3f}"]]

    @property
    def promises(self) -> list[str]:
        repair = self.repair
        times = "" if repair.rule.lipschitz == 1 else f"{repair.rule.lipschitz:g} times "
        plus = f", plus {repair.rule.margin:g}" if repair.rule.margin else ""
        return [
            f"No gap between two repaired scores is more than {times}the distance that the study "
            f"estimates between the two people{plus}. That is so by construction, and is no "
            "evidence that the estimates are right.",
            *self._by_method(),
            "The promise is about scores. A cut-off can still part two people with nearly the same "
            "score. A repair does not make the expert right or the model fair to groups, and it "
            "can move errors from one group to another.",
        ]

    def _by_method(self) -> Iterator[str]:
        repair = self.repair
        if repair.excess is not None:
            sure = "" if repair.risk is None else f", with {100 * (1 - repair.risk):g} % confidence"
            yield (
                "If the ruler's assumptions hold, no gap exceeds what the true distance allows by "
                f"more than {ceil(round(1000 * repair.excess, 6)) / 1000:g}{sure}. An audit on "
                "this study would read the very answers that shaped these scores, so it is no "
                "second check."
            )
            return
        yield (
            "To learn how fair they are by the expert's own standard, audit them. The audit's "
            "range rests on answers that had no part in this repair. Choose the settings first: to "
            "try several until one passes would void that range."
        )
        own = f"can move that by at most {repair.rule.margin / 2:g}"
        yield (
            f"The repair was fitted to the scores of {len(repair.fitted):,} of the study's people. "
            "Anyone else is scored by their distances to those. Their own score from the model "
            f"{own if repair.rule.margin else 'has no effect on that'}."
        )
        if (classes := repair.after[0].size) > 2:
            yield (
                f"With {classes} classes, even a fair model may have to move: at worst as much as "
                f"if every score went {percent(float(1 - 1 / stretch(classes)))} of the way to the "
                "mean."
            )

    @property
    def groups(self) -> list[Listing]:
        return [self._groups(name, cells) for name, cells in self.columns.items()]

    def _groups(self, column: str, cells: Sequence[str]) -> Listing:
        found = groups(self.repair, cells)
        header = [column, "people", "mean score", "repaired", "mean move"]
        rows = [
            [g.name, f"{g.people:,}", _shown(g.before), _shown(g.after), f"{g.move:.3f}"]
            for g in found
        ]
        if any(group.brier for group in found):
            header += ["Brier score", "repaired"]
            for row, group in zip(rows, found, strict=True):
                row += [f"{error:.3f}" for error in group.brier] if group.brier else ["", ""]
        return Listing(f"By {column!r}", header, rows)

    @property
    def movers(self) -> Listing:
        repair, moves = self.repair, self.repair.moves
        most = [k for k in np.argsort(-moves, kind="stable")[:MOST_SHOWN] if moves[k] > 1e-9]
        people = repair.people
        rows = [
            [
                people.ids[k],
                _shown(repair.before[k]),
                _shown(repair.after[k]),
                "; ".join(f"{name} {cell}" for name, cell in people.cells(people.ids[k]).items()),
            ]
            for k in most
        ]
        header = [people.id_column, "the model", "repaired", "as the expert sees them"]
        return Listing(f"The {len(rows)} whose scores move most", header, rows)

    @property
    def record(self) -> list[tuple[str, str]]:
        rule = self.repair.rule
        settings = f"lipschitz {rule.lipschitz:g}, margin {rule.margin:g}"
        rows = self.occasion.record() if self.occasion else ()
        return [(name, settings if name == "Settings" else text) for name, text in rows]

    def plots(self) -> list[Plot]:
        from submetric_app.reports import repair_plots  # matplotlib is slow to load

        has_outcomes = self._standings[0].skill is not None
        cost = [repair_plots.plot_trade_off(self.repair)] if has_outcomes else []
        return [*cost, repair_plots.plot_moves(self.repair)]


def study_warnings(study: Study) -> list[str]:
    status, found = study.status(), []
    if status.simulation is not None:
        found.append(report.SIMULATED)
    elif status.spent < study.budget and study.method().questions_left():
        found.append(
            f"Only {status.spent:,} of the study's questions are answered so far. The estimates "
            "will change with more, and so will a repair."
        )
    if not status.distances:
        found.append(
            "No answer is a number. Comparisons do not show how large distances are, so the "
            "repair's limits are a guess."
        )
    found += on_set_aside(status)
    return found + sensitive_warnings(column_weights(study), study, "repair may keep")


def _shown(score: Floats) -> str:
    return ", ".join(f"{value:.3f}" for value in np.ravel(score))
