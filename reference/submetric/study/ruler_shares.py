"""An audit of a ruler's study by each expert's own bounds, and by the strictest of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from submetric.columns.unfair_share import FairnessRule
from submetric.ruler import Matrices, PairBounds
from submetric.study.audit import audit_scores
from submetric.study.method import Bounds
from submetric.study.panel_shares import PanelShares, Share
from submetric.study.population import Scores
from submetric.study.ruler_method import RulerMethod
from submetric.study.share_evidence import FEWEST_TO_PASS


@dataclass(frozen=True)
class Strictest:
    """Bounds on the least of the experts' distances, as in Ilvento's minmerge."""

    individuals: Sequence[str]
    experts: Sequence[Bounds[str]]

    def matrices(self, rows: slice) -> Matrices:
        return Matrices(*np.min([each.matrices(rows) for each in self.experts], axis=0))


def shares_by_ruler(
    method: RulerMethod, scores: Scores, rule: FairnessRule, risk: float
) -> PanelShares | None:
    """None unless there are several experts. The `risk` is shared among all their intervals."""
    if len(experts := method.given.experts) < 2:
        return None
    ids, delta = method.people.ids, method.delta_for(risk)

    def share(bounds: Bounds[str], may_pass: bool) -> Share:
        tolerance = min(1, rule.tolerance + rule.margin)
        found = audit_scores(bounds, scores, lipschitz=rule.lipschitz, tolerance=tolerance, worst=0)
        high = 1 - found.cleared / found.pairs if may_pass else 1
        return Share(None, found.violated / found.pairs, high)

    bounds, may_pass = {}, {}
    for expert in experts:
        name, member = method.given.label(expert), method.member(expert)
        own = member.ruler.bounds(delta)
        rows = {r: {u: own.interval(r, u) for u in ids} for r in own.representatives}
        bounds[name] = PairBounds(ids, rows)
        may_pass[name] = len(member.recorded) >= FEWEST_TO_PASS or not member.ruler.next_question()
    return PanelShares(
        {name: share(bounds[name], may_pass[name]) for name in bounds},
        share(Strictest(ids, list(bounds.values())), all(may_pass.values())),
    )
