"""A run on a matrix as JSON. It holds no timings, so that equal runs give equal files."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from submetric_checks.engines.evidence import Kind
from submetric_checks.own_matrix.matrix import TOLERANCE, Matrix
from submetric_checks.own_matrix.outcomes import Outcome, Overestimate
from submetric_checks.own_matrix.relaxed.description import describe_answer
from submetric_checks.own_matrix.relaxed.grouping import IS_SUBMETRIC
from submetric_checks.own_matrix.relaxed.rater import Rater
from submetric_checks.own_matrix.trial import Setting
from submetric_checks.own_matrix.triangles import Triangle
from submetric_checks.suite.provenance import provenance
from submetric_spec.claims import Clause, Expected, Subject
from submetric_spec.ilvento.labelling import NEVER_OVERESTIMATES
from submetric_spec.ilvento.relaxed_arbiters import Exchange

FORMAT = 1


def as_json(
    setting: Setting, outcomes: Sequence[Outcome], remarks: Sequence[str], seed: int
) -> dict[str, object]:
    matrix, triangles = setting.matrix, setting.triangles
    precision, rater = setting.answering.precision, setting.answering.rater
    return {
        "format": FORMAT,
        "ok": all(outcome.ok for outcome in outcomes),
        **provenance(seed),
        "claims": [_claim(setting, outcome) for outcome in outcomes],
        "matrix": {
            "individuals": matrix.size,
            "names": list(matrix.names),
            "pairs": math.comb(matrix.size, 2),
            "scale": matrix.largest,
            "alpha": setting.alpha,
            "alpha_l": precision.alpha_l,
            "alpha_h": precision.alpha_h,
            "thresholds": precision.thresholds,
            "rater": rater and _rater(matrix, rater),
            "tolerance": TOLERANCE,
            "representatives": [matrix.names[r] for r in setting.representatives],
            "remarks": list(remarks),
            "triangles": {
                "total": triangles.total,
                "broken": triangles.broken,
                "worst_excess": triangles.excess,
                "worst": [_triangle(matrix, triangle) for triangle in triangles.worst],
            },
            "algorithms": [_figures(matrix, outcome) for outcome in outcomes],
        },
    }


def _claim(setting: Setting, outcome: Outcome) -> dict[str, object]:
    claim = outcome.algorithm.claim
    judged = [clause for clause in claim.clauses if clause.name in outcome.faults]
    return {
        "id": claim.id,
        "reading": claim.reading.value,
        "ok": outcome.ok,
        "evidence": _evidence(outcome).value,
        "problems": outcome.failures,
        "clauses": [_clause(outcome, clause) for clause in judged],
        "not_applicable": [
            {"name": clause.name, "reason": _why_not_judged(setting, outcome, clause)}
            for clause in claim.clauses
            if clause not in judged
        ],
    }


def _evidence(outcome: Outcome) -> Kind:
    if outcome.failures:
        return Kind.ERROR if outcome.crash else Kind.REFUTED
    return Kind.EXHAUSTIVE if outcome.ok else Kind.INCONCLUSIVE


def _clause(outcome: Outcome, clause: Clause) -> dict[str, object]:
    fault = outcome.faults[clause.name]
    given = "these arbiters" if outcome.by_arbiter else "this alpha"
    return {
        "name": clause.name,
        "sentence": clause.sentence,
        "subject": clause.subject.value,
        "expected": clause.expected.value,
        "evidence": (Kind.REFUTED if fault else Kind.EXHAUSTIVE).value,
        "domain": f"every pair of this matrix, with these representatives and {given}",
        "ok": fault is None,
        "problems": [fault] if fault else [],
        "mutants_killed": [],
    }


def _why_not_judged(setting: Setting, outcome: Outcome, clause: Clause) -> str:
    if outcome.crash:
        return "the algorithm gave no usable result"
    if outcome.illegal and (clause.subject, clause.expected) == (Subject.CODE, Expected.HOLDS):
        return "it is about legal arbiters, and the rater gave an illegal answer"
    if clause.name in (NEVER_OVERESTIMATES.name, IS_SUBMETRIC) and setting.triangles.broken:
        return "it assumes the triangle inequality, which this matrix breaks"
    return "it is about other inputs than this matrix; `submetric check` checks it"


def _triangle(matrix: Matrix, triangle: Triangle) -> dict[str, object]:
    a, b, via = triangle.a, triangle.b, triangle.via
    direct, legs = matrix.distances.item(a, b), matrix.distances[via, [a, b]].tolist()
    return {
        "a": matrix.names[a],
        "b": matrix.names[b],
        "via": matrix.names[via],
        "direct": direct,
        "legs": legs,
        "excess": direct - sum(legs),
    }


def _figures(matrix: Matrix, outcome: Outcome) -> dict[str, object]:
    return {
        "claim": outcome.algorithm.claim.id,
        "title": outcome.algorithm.title,
        **_measured(matrix, outcome),
        "arbiters": {name: _measured(matrix, each) for name, each in outcome.by_arbiter.items()},
    }


def _measured(matrix: Matrix, outcome: Outcome) -> dict[str, object]:
    return {
        "ok": outcome.ok,
        "questions": {kind.value: asdict(count) for kind, count in outcome.counts.items()},
        "overestimate": outcome.overestimate and _overestimate(matrix, outcome.overestimate),
        "kept": outcome.kept and asdict(outcome.kept),
        "measures": {name.value: asdict(measure) for name, measure in outcome.measures.items()},
        "first_illegal_answer": outcome.illegal and _answer(matrix, outcome.illegal),
    }


def _rater(matrix: Matrix, rater: Rater) -> dict[str, object]:
    needs = rater.needs
    return {
        "legal": rater.is_legal,
        "noise": needs.noise.amount,
        "margin": rater.margin,
        "least_margin": needs.least_margin.amount,
        "needs_alpha_h_above": needs.alpha_h and needs.alpha_h.amount,
        "worst_answer": _answer(matrix, rater.worst_answer),
    }


def _answer(matrix: Matrix, exchange: Exchange[int]) -> dict[str, object]:
    query, answer = exchange
    return {
        "query": [matrix.names[u] for u in query],
        "answer": answer,
        "sentence": describe_answer(matrix, exchange),
    }


def _overestimate(matrix: Matrix, overestimate: Overestimate) -> dict[str, object]:
    pair = overestimate.pair and [matrix.names[u] for u in overestimate.pair]
    return {**asdict(overestimate), "pair": pair}
