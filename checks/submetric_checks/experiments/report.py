"""The results as JSON."""

from dataclasses import asdict

from submetric_checks.experiments.findings import findings
from submetric_checks.experiments.published import FIGURES, PUBLISHED, SOURCE
from submetric_checks.experiments.running import Results, Series
from submetric_checks.experiments.trials import QUERY_OPT, REGRESSOR, SIMPLE, Case

_SPREAD = ("relative_error_percent", "mean_absolute_error", "saving_percent")


def as_json(results: Results) -> dict[str, object]:
    """`rows` is for the NeurIPS oracle at its settings, and `variants` for every other case."""
    plan, published = results.plan, PUBLISHED.get(results.plan.name)
    main = [
        Case(plan.paper, method, held_out, budget)
        for method, budget in ((SIMPLE, None), (QUERY_OPT, None), (REGRESSOR, plan.budgets[-1]))
        for held_out in (True, False)
    ]
    return {
        "format": 1,
        "name": plan.name,
        "seed": plan.seed,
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
                {"method": method, **dict(zip(FIGURES, values, strict=True))}
                for method, values in published.errors.items()
            ],
            "saving_percent": published.saving_percent,
        },
        "findings": findings(results),
    }


def _row(results: Results, case: Case) -> dict[str, object]:
    series = Series(results.runs[case])
    means = {figure: series.mean(figure) for figure in series.runs[0].figures}
    return {
        "method": case.method,
        "held_out": case.held_out,
        **{name: round(mean) if name.endswith("answers") else mean for name, mean in means.items()},
        **asdict(case.setting),
        "runs": len(series.runs),
        "spread": {
            figure: {
                "least": float(series.values(figure).min()),
                "greatest": float(series.values(figure).max()),
                "sd": series.sd(figure),
                "sd_over_oracles": series.sd(figure, "oracle"),
                "sd_over_samples": series.sd(figure, "sample"),
            }
            for figure in _SPREAD
            if figure in means
        },
    }
