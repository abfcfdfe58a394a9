"""Auditing scores by the study's own method, and gathering what its report needs."""

from collections.abc import Iterator

from submetric.columns.schedule import Purpose
from submetric.study import PopulationAudit, Study
from submetric.study.audit import audit_scores
from submetric.study.audit_evidence import gather
from submetric.study.panel_shares import changed_late
from submetric.study.ruler_method import ruler_of
from submetric.study.ruler_shares import shares_by_ruler
from submetric_app.cli.study.inputs import Scored
from submetric_app.cli.terminal import working
from submetric_app.reports.audit import PairsReport
from submetric_app.reports.occasion import Occasion
from submetric_app.reports.panel import PanelReport
from submetric_app.reports.population import PopulationReport
from submetric_app.reports.report import MOST_SHOWN
from submetric_app.reports.weights import column_weights, sensitive_warnings
from submetric_checks.engines.evidence import counted


def judge_pairs(study: Study, scored: Scored, occasion: Occasion) -> PairsReport:
    rule, evidence = occasion.rule, gather(study, occasion.risk)
    with working("Judging the pairs"):
        audit = audit_scores(
            evidence.bounds,
            scored.scores,
            lipschitz=rule.lipschitz,
            tolerance=min(1, rule.tolerance + rule.margin),
            worst=MOST_SHOWN,
        )
        shares = shares_by_ruler(ruler_of(study.method()), scored.scores, rule, occasion.risk)
    panel = PanelReport(study.status(), shares, occasion.max_unfair, is_by_ruler=True)
    return PairsReport(audit, evidence, scored.scores, occasion, panel)


def judge_population(study: Study, scored: Scored, occasion: Occasion) -> PopulationReport:
    rule = occasion.rule
    with working("Learning the distance"):
        weights = column_weights(study)
    with working("Judging the pairs") as on_progress:
        audit = study.audit(
            scored.scores,
            margin=rule.margin,
            lipschitz=rule.lipschitz,
            tolerance=rule.tolerance,
            risk=occasion.risk,
            newcomers=scored.newcomers,
            on_progress=on_progress,
        )
    status, method = study.status(), study.method()
    is_simulated = status.simulation is not None
    is_changed = bool(changed_late(method.given, method.plan.planned))
    limit = occasion.max_unfair
    may_pass = limit is None or audit.may_pass(limit)
    panel = PanelReport(status, audit.panel, limit, False, is_changed, may_pass)
    remarks = [*sensitive_warnings(weights, study), *_on_other_confirmations(study, audit)]
    sensitive = study.people.sensitive
    return PopulationReport(
        audit, scored.scores, occasion, weights, sensitive, is_simulated, remarks, panel
    )


def _on_other_confirmations(study: Study, audit: PopulationAudit) -> Iterator[str]:
    others = sum(answer.purpose is Purpose.CONFIRMING for answer in study.method().answers)
    if others and audit.confirming is None:
        yield (
            f"The study has {counted(others, 'confirming answer')} for other scores, or another "
            "--margin or --lipschitz. They do not narrow this range."
        )
