"""What the runs show, in sentences. Every verdict is computed from them."""

from submetric_checks.experiments.plan import ABSOLUTE, RELATIVE, SAVING, Setting
from submetric_checks.experiments.published import PUBLISHED, Published
from submetric_checks.experiments.running import Results
from submetric_checks.experiments.trials import FOREST, ON_BUDGET, QUERY_OPT, REGRESSOR, SIMPLE

#: Our choice: a saving reproduces within this many percentage points. Samples vary by about 0.3.
_CLOSE = 2.0
#: Our choice: a rare mass that counts as small.
_SMALL = 0.1


def conclusions(results: Results) -> list[str]:
    published = PUBLISHED.get(results.plan.name)
    compared = [_errors(results, published), _saving(results, published)] if published else []
    return [
        *compared,
        _rare_mass(results),
        _regressor(results),
        _losses(results),
        _interval(results),
        "The first version's constants and results could not be recovered from our copy of it, so "
        "its settings here are ours, and there is nothing to compare them with.",
    ]


def failure_bound(results: Results, setting: Setting) -> float:
    """2 delta + p + p': what the published proofs allow for the chance of a large error."""
    series = results.of(setting, SIMPLE)
    return 2 * setting.delta + series.mean("rare_mass_first") + series.mean("rare_mass_second")


def _errors(results: Results, published: Published) -> str:
    theirs, parts = published.errors[SIMPLE][0], []
    for held_out, words in ((True, "with test people held out"), (False, "without")):
        ours = results.main(SIMPLE, held_out).values(RELATIVE)
        where = "within" if ours.min() <= theirs <= ours.max() else "outside"
        parts.append(f"{where} our runs {words} ({ours.min():.2f} to {ours.max():.2f})")
    return f"Simple-Alg's published relative error of {theirs} % lies {', and '.join(parts)}."


def _saving(results: Results, published: Published) -> str:
    plan, theirs = results.plan, published.saving_percent
    literal = [
        s for s in (plan.paper, *plan.readings.values()) if s.dilation == plan.paper.dilation
    ]
    savings = [
        results.of(setting, QUERY_OPT, held_out).mean(SAVING)
        for setting in literal
        for held_out in (True, False)
    ]
    close = any(abs(saving - theirs) <= _CLOSE for saving in savings)
    ours, repeats = (results.main(m, held_out=False).mean(SAVING) for m in (QUERY_OPT, SIMPLE))
    return (
        f"The published saving of {theirs:.2f} % "
        f"{f'is matched to {_CLOSE:g} points' if close else 'does not reproduce'}: readings of the "
        f"text give {min(savings):.1f} to {max(savings):.1f} %. With the test people left in, we "
        f"save {ours:.1f} %, and dropping repeated samples alone saves {repeats:.1f} %."
    )


def _rare_mass(results: Results) -> str:
    paper = results.plan.paper
    series, bound = results.of(paper, SIMPLE), failure_bound(results, paper)
    small = [epsilon for epsilon, masses in results.rare_masses.items() if max(masses) < _SMALL]
    return (
        f"At epsilon {paper.epsilon} and delta {paper.delta} the groups' rare masses are "
        f"{series.mean('rare_mass_first'):.2f} and {series.mean('rare_mass_second'):.2f}. The "
        f"theorems bound the chance of a large error by {bound:.2f}"
        f"{', so they say nothing there' if bound >= 1 else ''}. "
        + (
            f"Of the epsilons tried, {min(small)} is the first with both masses below {_SMALL}"
            if small
            else f"No epsilon up to {max(results.rare_masses):g} has both masses below {_SMALL}"
        )
        + f"; the mean similarity is {series.mean('mean_similarity'):.2f}."
    )


def _regressor(results: Results) -> str:
    paper, budget = results.plan.paper, results.plan.budgets[-1]
    ours, forest = results.main(REGRESSOR), results.main(FOREST)
    simple = results.paired(paper, SIMPLE, budget)
    return (
        f"On held-out people, the regressor's mean absolute error with {budget:,} answers is "
        f"{ours.mean(ABSOLUTE):.3g}, which is "
        f"{'below' if ours.mean(ABSOLUTE) < simple.mean(ABSOLUTE) else 'not below'} Simple-Alg's "
        f"{simple.mean(ABSOLUTE):.3g} with {simple.mean('answers'):,.0f} in the same runs. "
        "It wins "
        f"{results.wins(paper, budget)} of the {len(ours.runs)}. A "
        f"random forest on the same answers has {forest.mean(ABSOLUTE):.3g}."
    )


def _losses(results: Results) -> str:
    rivals = {SIMPLE: "Simple-Alg", FOREST: "the forest", ON_BUDGET: "Simple-Alg on its budget"}
    losses = []
    for setting, budget, held_out in results.plan.regressions:
        ours = results.of(setting, REGRESSOR, held_out, budget).mean(ABSOLUTE)
        better = [
            name
            for rival, name in rivals.items()
            if results.paired(setting, rival, budget, held_out).mean(ABSOLUTE) < ours
        ]
        if better:
            losses.append(
                f"to {' and '.join(better)} on the {setting.oracle} oracle with {budget:,} answers"
                + ("" if held_out else " and test people left in")
            )
    if not losses:
        return "On average, the regressor loses none of the comparisons above."
    return f"On average, the regressor loses {'; '.join(losses)}."


def _interval(results: Results) -> str:
    ours = results.main(REGRESSOR)
    return (
        f"Its certified interval held the truth for {100 * ours.mean('share_inside_interval'):.1f} "
        f"% of held-out pairs. It is {ours.mean('interval_width'):.2f} wide on average, and "
        f"clipped {100 * ours.mean('share_clipped'):.2f} % of the predictions."
    )
