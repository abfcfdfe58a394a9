"""The results as JSON."""

from dataclasses import asdict

from submetric_checks.experiments.conclusions import conclusions
from submetric_checks.experiments.plan import ABSOLUTE, RELATIVE, SAVING
from submetric_checks.experiments.published import COLUMNS, PUBLISHED, SOURCE
from submetric_checks.experiments.running import Results, Series
from submetric_checks.experiments.trials import QUERY_OPT, REGRESSOR, SIMPLE, Case
from submetric_checks.suite.provenance import provenance


def as_json(results: Results) -> dict[str, object]:
    """`rows` is for the NeurIPS oracle at its settings, and `variants` for every other case."""
    plan, published = results.plan, PUBLISHED.get(results.plan.name)
    methods = SIMPLE, QUERY_OPT, REGRESSOR
    main = [results.main_case(method, held_out) for method in methods for held_out in (True, False)]
    return {
        "format": 1,
        "name": plan.name,
        **provenance(plan.seed),
        "rows": [_row(results, case) for case in main],
        "variants": [_row(results, case) for case in results.runs if case not in main],
        "rare_mass": [
            {"epsilon": epsilon, "delta": plan.paper.delta, "first": first, "second": second}
            for epsilon, (first, second) in results.rare_masses.items()
        ],
        "published": published
        and {
            "source": SOURCE,
            "rows": [
                {"method": method, **dict(zip(COLUMNS, values, strict=True))}
                for method, values in published.errors.items()
            ],
            "saving_percent": published.saving_percent,
        },
        "findings": conclusions(results),
    }


def _row(results: Results, case: Case) -> dict[str, object]:
    series = Series(results.runs[case])
    means = {statistic: series.mean(statistic) for statistic in series.runs[0].statistics}
    return {
        "method": case.method,
        "held_out": case.held_out,
        **{name: round(mean) if name.endswith("answers") else mean for name, mean in means.items()},
        **asdict(case.setting),
        "runs": len(series.runs),
        "spread": {
            statistic: {
                "least": float(series.values(statistic).min()),
                "greatest": float(series.values(statistic).max()),
                "sd": series.sd(statistic),
                "sd_over_oracles": series.sd(statistic, "oracle"),
                "sd_over_samples": series.sd(statistic, "sample"),
            }
            for statistic in (RELATIVE, ABSOLUTE, SAVING)
            if statistic in means
        },
    }
