"""The plots of both versions of the paper, and ours. They use neither a display nor pyplot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from submetric_checks.experiments.conclusions import failure_bound
from submetric_checks.experiments.plan import ABSOLUTE, RELATIVE, SAVING, Plan, Setting
from submetric_checks.experiments.running import Results, Series
from submetric_checks.experiments.trials import (
    FOREST,
    LEVELS,
    ON_BUDGET,
    QUERY_OPT,
    REGRESSOR,
    SIMPLE,
)

#: Colours that stay apart for the colour-blind (Okabe and Ito), and dashes for lines that overlap.
_METHODS = {
    SIMPLE: ("Simple-Alg", "#0072B2", "-"),
    QUERY_OPT: ("QueryOpt-Alg", "#E69F00", "--"),
    REGRESSOR: ("regressor", "#009E73", "-"),
    FOREST: ("random forest", "#CC79A7", "-."),
    ON_BUDGET: ("Simple-Alg, same budget", "#56B4E9", ":"),
}
_SHADES = ("#BBBBBB", "#777777", "#000000")  # for delta, as it falls
_MEASURES = ("relative error, %", "absolute error / epsilon")


def figures(plan: Plan) -> dict[str, Callable[[Results], Figure]]:
    """The function that draws each plot, by the name of its file."""
    drawers: dict[str, Callable[[Results], Figure]] = {"neurips-errors": _errors_by_method}
    for version in (plan.paper, plan.first_version):
        name = version.experiment
        drawers[f"{name}-errors-by-delta"] = partial(_errors_by_delta, version=version)
        drawers[f"{name}-delta"] = partial(_sweep, version=version, swept="delta")
        if version.variance is not None:
            drawers[f"{name}-variance"] = partial(_sweep, version=version, swept="variance")
        drawers[f"{name}-similarity"] = partial(_histograms, version=version)
    return drawers | {"rare-mass": _rare_mass, "regressor": _regressors}


def _panels(results: Results, title: str, rows: int, columns: int) -> tuple[Figure, list[Axes]]:
    figure = Figure((max(7.5, 4.5 * columns), 0.6 + 3.5 * rows), dpi=120, layout="constrained")
    figure.suptitle(f"{results.plan.name.title()}: {title}")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(rows * columns)]
    for panel in panels:
        panel.grid(alpha=0.25)
        panel.set_axisbelow(True)
    return figure, panels


def _subtitle(setting: Setting, swept: str = "") -> str:
    values = {name: getattr(setting, name) for name in ("epsilon", "delta", "variance")}
    fixed = [f"{name} {value}" for name, value in values.items() if value and name != swept]
    return ", ".join([f"{setting.oracle} oracle", *fixed])


def _at_variance(results: Results, version: Setting) -> list[Setting]:
    return [s for s in results.plan.sweep(version) if s.variance == version.variance]


def _as_distribution(panel: Axes, title: str, measure: int) -> None:
    panel.set(
        title=title, xlabel=_MEASURES[measure], ylabel="share of test pairs with at most this"
    )
    panel.set(xscale="log", xlim=(LEVELS[0], LEVELS[-1]), ylim=(0, 1.02))
    panel.legend(loc="lower right", fontsize="small")


def _errors_by_method(results: Results) -> Figure:
    paper = results.plan.paper
    figure, panels = _panels(results, f"errors\n{_subtitle(paper)}", 2, 2)
    for index, panel in enumerate(panels):
        held_out, measure = index < 2, index % 2
        for method in (SIMPLE, QUERY_OPT, REGRESSOR, FOREST):
            name, colour, dashes = _METHODS[method]
            budget = results.main_case(method).budget
            shares = results.main(method, held_out).distributions[measure]
            label = f"{name}, {budget:,} answers" if budget else name
            panel.plot(LEVELS, shares, dashes, color=colour, label=label)
        _as_distribution(panel, f"test people {'held out' if held_out else 'left in'}", measure)
    return figure


def _errors_by_delta(results: Results, version: Setting) -> Figure:
    title = f"errors on held-out people\n{_subtitle(version, 'delta')}"
    figure, panels = _panels(results, title, 2, 2)
    for index, panel in enumerate(panels):
        method, measure = (SIMPLE, QUERY_OPT)[index % 2], index // 2
        for setting, shade in zip(_at_variance(results, version), _SHADES, strict=False):
            shares = results.of(setting, method).distributions[measure]
            panel.plot(LEVELS, shares, color=shade, label=f"delta {setting.delta}")
        _as_distribution(panel, _METHODS[method][0], measure)
    return figure


def _line(
    panel: Axes, x: list[float], series: list[Series], statistic: str, method: str, label: str = ""
) -> None:
    """Plot the means, with a band from the smallest run to the largest."""
    name, colour, dashes = _METHODS[method]
    style = ("x" if method == QUERY_OPT else "o") + dashes  # it often lies on Simple-Alg
    panel.plot(x, [s.mean(statistic) for s in series], style, color=colour, label=label or name)
    least, greatest = ([end(s.values(statistic)) for s in series] for end in (min, max))
    panel.fill_between(x, least, greatest, color=colour, alpha=0.15, linewidth=0)


def _log_axis(panel: Axes, name: str, x: list[float]) -> None:
    panel.set(xscale="log", xlabel=name)
    panel.set_xticks(x, [f"{value:g}" for value in x])
    panel.set_xticks([], minor=True)


def _sweep(results: Results, version: Setting, swept: str) -> Figure:
    title = f"the sweep over {swept}, on held-out people; bands span the runs"
    figure, panels = _panels(results, f"{title}\n{_subtitle(version, swept)}", 1, 3)
    settings = _at_variance(results, version)
    if swept == "variance":
        settings = [replace(version, variance=variance) for variance in results.plan.variances]
    x = [getattr(setting, swept) for setting in settings]
    errors, savings, bounds = panels
    for method in (SIMPLE, QUERY_OPT):
        series = [results.of(setting, method) for setting in settings]
        _line(errors, x, series, RELATIVE, method)
        _line(savings, x, series, SAVING, method, "repeats alone" * (method == SIMPLE))
    bound = [failure_bound(results, setting) for setting in settings]
    bounds.plot(x, bound, "o-", color="black", label="2 delta + both rare masses")
    bounds.axhspan(1, 2.4, color="grey", alpha=0.15, label="the theorems say nothing")
    errors.set(ylabel="mean relative error, %", ylim=(0, None))
    savings.set(ylabel="queries saved, %", ylim=(-3, 103))
    bounds.set(ylabel="bound on the chance of a large error", ylim=(0, 2.4))
    for panel in panels:
        _log_axis(panel, "bound on the variances" if swept == "variance" else swept, x)
        panel.legend(fontsize="small")
    return figure


def _histograms(results: Results, version: Setting) -> Figure:
    drawn = {s: values for s, values in results.similarities.items() if s.oracle == version.oracle}
    side = int(np.ceil(np.sqrt(len(drawn))))
    figure, panels = _panels(results, f"true similarity, {version.oracle} oracle", side, side)
    for panel, (setting, values) in zip(panels, drawn.items(), strict=False):
        # A few outliers of standardised data would squeeze everyone else into one corner.
        top = float(np.quantile(values, 0.999))
        panel.hist(np.minimum(values, top), bins=50, range=(0, top), color=_METHODS[SIMPLE][1])
        panel.axvline(setting.epsilon, color="black", label=f"epsilon {setting.epsilon}")
        panel.set(xlabel="sigma (the last bar holds all that are larger)", ylabel="trials")
        panel.set_title(f"variances up to {setting.variance:g}" if setting.variance else "")
        panel.legend(fontsize="small")
    return figure


def _rare_mass(results: Results) -> Figure:
    paper, x = results.plan.paper, list(results.rare_masses)
    figure, (panel,) = _panels(results, f"rare mass\n{_subtitle(paper, 'epsilon')}", 1, 1)
    names = ("first group", "second group") if paper.variance else ("married", "not married")
    for side, (name, style) in enumerate(zip(names, ("o-", "s--"), strict=True)):
        masses = [both[side] for both in results.rare_masses.values()]
        panel.plot(x, masses, style, color=_SHADES[-1 - side], label=name)
    _log_axis(panel, f"epsilon (the paper's is {paper.epsilon})", x)
    panel.set(ylabel="share of people who are rare", ylim=(-0.03, 1.03))
    panel.legend()
    return figure


def _regressors(results: Results) -> Figure:
    plan, methods = results.plan, (REGRESSOR, FOREST, ON_BUDGET, SIMPLE)
    title = "mean absolute error on held-out people; bands and bars span the runs"
    figure, (curves, oracles) = _panels(results, title, 1, 2)
    figure.set_size_inches(12, 5)
    settings, budgets = [plan.paper, *plan.other_oracles], list(map(float, plan.budgets))
    for index, method in enumerate(methods):
        series = [results.paired(plan.paper, method, budget) for budget in plan.budgets]
        label = "Simple-Alg, all pairs" * (method == SIMPLE)
        _line(curves, budgets, series, ABSOLUTE, method, label)
        errors = [results.paired(s, method, plan.budgets[-1]).values(ABSOLUTE) for s in settings]
        x, colour = np.arange(len(settings)) + (index - 1.5) / 7, _METHODS[method][1]
        oracles.plot(x, [runs.mean() for runs in errors], "o", color=colour)
        oracles.vlines(x, list(map(min, errors)), list(map(max, errors)), color=colour)
    _log_axis(curves, "answers", budgets)
    curves.set(title=f"{plan.paper.oracle} oracle", yscale="log", ylabel="mean absolute error")
    oracles.set(title=f"{plan.budgets[-1]:,} answers", yscale="log", xlabel="oracle")
    oracles.set_xticks(range(len(settings)), [s.oracle.replace("-", "\n") for s in settings])
    figure.legend(loc="outside lower center", ncols=len(methods))
    return figure
