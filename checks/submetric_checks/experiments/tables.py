"""The results as tables of text."""

from collections.abc import Iterator
from dataclasses import dataclass

from submetric_checks.experiments.conclusions import failure_bound
from submetric_checks.experiments.plan import ABSOLUTE, RELATIVE, SAVING, Setting
from submetric_checks.experiments.published import COLUMNS, PUBLISHED
from submetric_checks.experiments.running import Results, Series
from submetric_checks.experiments.trials import FOREST, ON_BUDGET, QUERY_OPT, REGRESSOR, SIMPLE

_PEOPLE = {True: "held out", False: "left in"}


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    #: The first row is the header.
    rows: list[list[str]]


def tables(results: Results) -> Iterator[Table]:
    yield _errors(results)
    yield _spread(results)
    yield _savings(results)
    yield _sweep(results, results.plan.paper, "The NeurIPS oracle, swept")
    yield _sweep(results, results.plan.first_version, "The first version's oracle, swept")
    yield _similarities(results)
    yield _regressors(results)


def _with_sd(series: Series, statistic: str, digits: int) -> str:
    sd = series.sd(statistic)
    return f"{series.mean(statistic):.{digits}f}" + ("" if sd is None else f" ({sd:.{digits}f})")


def _without_unused_variance(setting: Setting, rows: list[list[str]]) -> list[list[str]]:
    """The first column is the variance, which only the mixture has."""
    return [row[1:] for row in rows] if setting.variance is None else rows


def _errors(results: Results) -> Table:
    plan, published = results.plan, PUBLISHED.get(results.plan.name)
    rows = [["method", "test people", "answers", "relative error %", "its sd", "error / epsilon"]]
    rows[0] += ["its sd", "mean absolute error"]
    for method in (SIMPLE, QUERY_OPT, REGRESSOR, FOREST):
        for held_out, people in _PEOPLE.items():
            ours = results.main(method, held_out)
            means = [f"{ours.mean(statistic):.3f}" for statistic in COLUMNS]
            answers = f"{ours.mean('answers'):,.0f}"
            rows.append([method, people, answers, *means, f"{ours.mean(ABSOLUTE):.5f}"])
        if published and method in published.errors:
            rows.append(
                [method, "(published)", "", *(f"{v:.3f}" for v in published.errors[method])]
            )
    return Table(
        "The NeurIPS experiment",
        f"epsilon {plan.paper.epsilon}, delta {plan.paper.delta}, dilation {plan.paper.dilation}, "
        f"{plan.paper.samples:,} samples a group with replacement, {plan.test_pairs:,} test pairs. "
        f"simple and query-opt are means over {plan.runs} samples by {plan.runs} oracles, and the "
        "others over one run for each oracle. Each sd is over test pairs. People who are left in "
        "may be among the samples."
        + (" The paper gives its forest more answers than simple." if published else ""),
        rows,
    )


def _spread(results: Results) -> Table:
    rows = [["method", "test people", "mean", "least run", "greatest run", "sd over runs"]]
    rows[0] += ["over oracles", "over samples"]
    for method in (SIMPLE, QUERY_OPT, REGRESSOR):
        for held_out, people in _PEOPLE.items():
            ours = results.main(method, held_out)
            values = ours.values(RELATIVE)
            sds = [ours.sd(RELATIVE, over) for over in (None, "oracle", "sample")]
            cells = (values.mean(), values.min(), values.max(), *sds)
            rows.append([method, people, *("" if v is None else f"{v:.3f}" for v in cells)])
    return Table("Its spread", "Of the mean relative error, in percent.", rows)


def _savings(results: Results) -> Table:
    plan, published = results.plan, PUBLISHED.get(results.plan.name)
    rows = [["reading", "test people", "saving %", "from repeats alone", "simple's error %"]]
    rows[0].append("query-opt's error %")
    for name, setting in {"as above": plan.paper, **plan.readings}.items():
        for held_out, people in _PEOPLE.items():
            simple, query_opt = (results.of(setting, m, held_out) for m in (SIMPLE, QUERY_OPT))
            savings = [_with_sd(query_opt, SAVING, 1), f"{simple.mean(SAVING):.1f}"]
            rows.append(
                [name, people, *savings, *(_with_sd(s, RELATIVE, 2) for s in (simple, query_opt))]
            )
    if published:
        errors = [str(published.errors[method][0]) for method in (SIMPLE, QUERY_OPT)]
        rows.append(["(published)", "", f"{published.saving_percent:.2f}", "", *errors])
    return Table(
        "Queries that query-opt saves",
        "Against all pairs of samples. From here on, brackets hold the sd over runs.",
        rows,
    )


def _sweep(results: Results, version: Setting, title: str) -> Table:
    rows = [["variance", "delta", "samples", "simple", "left in", "query-opt", "left in"]]
    rows[0] += ["saving %", "bound"]
    for setting in results.plan.sweep(version):
        errors = [
            _with_sd(results.of(setting, method, held_out), RELATIVE, 2)
            for method in (SIMPLE, QUERY_OPT)
            for held_out in _PEOPLE
        ]
        saving = _with_sd(results.of(setting, QUERY_OPT), SAVING, 1)
        start = [str(setting.variance), str(setting.delta), f"{setting.samples:,}"]
        rows.append([*start, *errors, saving, f"{failure_bound(results, setting):.2f}"])
    return Table(
        title,
        f"epsilon {version.epsilon}, samples {'with' if version.replacement else 'without'} "
        "replacement. Relative error in percent, with test people held out and left in. The bound "
        "is 2 delta plus both rare masses: from 1 up, the theorems say nothing.",
        _without_unused_variance(version, rows),
    )


def _similarities(results: Results) -> Table:
    plan, published = results.plan, PUBLISHED.get(results.plan.name)
    rows = [["variance", "oracle", "least", "mean", "greatest"]]
    for setting, values in results.similarities.items():
        cells = (min(values), sum(values) / len(values), max(values))
        rows.append([str(setting.variance), setting.oracle, *(f"{v:.4f}" for v in cells)])
    if published:
        rows.append(["", "neurips (published)", str(published.least_similarity)])
    return Table(
        "True similarity",
        f"Over {plan.histogram_trials:,} trials, each with a new oracle and a new pair.",
        _without_unused_variance(plan.paper, rows),
    )


def _regressors(results: Results) -> Table:
    rows = [["oracle", "answers", "regressor", "forest", "simple, same budget"]]
    rows[0] += ["simple, all pairs", "wins"]
    for setting, budget, held_out in results.plan.regressions:
        methods = (REGRESSOR, FOREST, ON_BUDGET, SIMPLE)
        series = [results.paired(setting, method, budget, held_out) for method in methods]
        errors = [_with_sd(one, ABSOLUTE, 4) for one in series]
        wins = f"{results.wins(setting, budget, held_out)} of {len(series[0].runs)}"
        rows.append(
            [setting.oracle + ("" if held_out else ", left in"), f"{budget:,}", *errors, wins]
        )
    return Table(
        "Beyond the paper",
        "Mean absolute error in the same runs, on held-out people unless stated. Wins are the "
        "regressor's, over simple with all pairs. A noisy oracle is off by up to the number in "
        "its name.",
        rows,
    )
