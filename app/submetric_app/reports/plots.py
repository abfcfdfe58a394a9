"""The plots of an audit. None grows with the number of pairs."""

import warnings
from collections.abc import Mapping, Sequence
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from submetric.study import PopulationAudit
from submetric.study.audit import Audit, PairVerdict, tally_pairs
from submetric_app.reports.report import Plot

#: They stay apart for the colour-blind (Okabe and Ito), and the report uses them too.
BLUE, GREY, RED = _BY_VERDICT = ("#0072B2", "#999999", "#D55E00")

_PANELS = (
    ("the least that the distance can be", "On or below the line, a pair is cleared"),
    ("the most that the distance can be", "Above the line, a pair is a violation"),
)
_GAP = "gap between the two scores"
_FAIR = Line2D([], [], color="black", linewidth=1, label="the largest fair gap")
_MOST_COLUMNS, _LONGEST_LABEL = 15, 30


def new_figure(height: float) -> Figure:
    return Figure((9, height), dpi=160, layout="constrained")


def as_png(figure: Figure) -> bytes:
    image = BytesIO()
    with warnings.catch_warnings():  # a column's name may be in any script
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def plot_gaps(audit: Audit[str]) -> Plot:
    figure = new_figure(4.4)
    panels = figure.subplots(1, 2, sharey=True)
    for panel, tally, (bound, title) in zip(panels, audit.tally, _PANELS, strict=True):
        _draw_squares(panel, tally, audit.tolerance, audit.lipschitz)
        panel.set_xlabel(bound)
        panel.set_title(title, fontsize=11)
    panels[0].set_ylabel(_GAP)
    names = ("cleared (fair)", "undetermined", "violation (unfair)")
    key = [Patch(color=_BY_VERDICT[verdict], label=names[verdict]) for verdict in PairVerdict]
    add_key(figure, [*key, _FAIR])
    return Plot(
        as_png(figure),
        "Each pair's gap in scores, against the lower and against the upper bound on its distance",
        "Every pair is in both plots. A square takes the gravest verdict among its pairs, and is "
        "darker for more of them.",
    )


def plot_share(audit: PopulationAudit, max_unfair: float | None) -> Plot:
    figure = new_figure(1.5)
    panel = figure.subplots()
    key: list[object] = [
        panel.barh(0, audit.high - audit.low, 0.5, audit.low, color=GREY, label="the range"),
        *panel.plot(audit.estimate, 0, "o", color="black", label="the estimate", clip_on=False),
    ]
    if max_unfair is not None:
        key.append(panel.axvline(max_unfair, color=RED, linewidth=2, label="the limit"))
    right = min(1, 1.25 * max(audit.high, max_unfair or 0, 0.01))
    panel.set(xlim=(0, right), ylim=(-0.6, 0.6), yticks=[], xlabel="pairs treated unfairly")
    panel.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    panel.spines[["top", "right", "left"]].set_visible(False)
    add_key(figure, key)
    return Plot(
        as_png(figure),
        "The range for the share of unfair pairs, with the estimate and any limit",
        "A model fails if the whole range is above the limit, and passes if none of it is.",
    )


def plot_population(audit: PopulationAudit) -> Plot:
    figure, rule = new_figure(4.4), audit.rule
    panel = figure.subplots()
    is_unfair = audit.distances < rule.needed(audit.gaps)
    tally = tally_pairs(PairVerdict.VIOLATION * is_unfair, audit.gaps, audit.distances)
    _draw_squares(panel, tally, rule.margin, rule.lipschitz)
    panel.set(xlabel="distance between the two people", ylabel=_GAP)
    confirmed = panel.scatter(
        [case.distance for case in audit.confirmed],
        [case.gap for case in audit.confirmed],
        s=16,
        color="black",
        marker="x",
        linewidths=1,
        label="unfair by the expert's number",
    )
    key = [Patch(color=BLUE, label="predicted fair"), Patch(color=RED, label="predicted unfair")]
    add_key(figure, [*key, confirmed, _FAIR])
    return Plot(
        as_png(figure),
        "Each pair's gap in scores, against its predicted distance",
        f"The squares hold {len(audit.gaps):,} pairs at their predicted distances, and are darker "
        "for more of them. Above the line, similar people got scores that are too far apart.",
    )


def plot_weights(weights: Mapping[str, float], sensitive: Sequence[str]) -> Plot:
    """`weights` has the largest first. Every sensitive column is shown, however small."""
    names = [n for rank, n in enumerate(weights) if rank < _MOST_COLUMNS or n in sensitive]
    figure = new_figure(1.1 + 0.24 * len(names))
    panel = figure.subplots()
    colours = [RED if name in sensitive else BLUE for name in names]
    panel.barh(range(len(names)), [weights[name] for name in names], color=colours)
    labels = [repr(n)[1:-1][:_LONGEST_LABEL] + " (sensitive)" * (n in sensitive) for n in names]
    panel.set_yticks(range(len(names)), labels, parse_math=False)
    panel.set(xlabel="share of the weight", ylim=(len(names) - 0.5, -0.5))
    panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panel.spines[["top", "right"]].set_visible(False)
    key = [Patch(color=BLUE, label="a column"), Patch(color=RED, label="a sensitive column")]
    add_key(figure, key if sensitive else key[:1])
    others = f" The {len(weights) - len(names)} lightest columns are left out."
    return Plot(
        as_png(figure),
        "The weight of each column: " + ", ".join(f"{n} {weights[n]:.0%}" for n in names),
        "What the expert seems to weigh, as estimated from their answers. Columns that go together "
        "can stand in for each other." + (others if len(names) < len(weights) else ""),
    )


def add_key(figure: Figure, entries: Sequence[object]) -> None:
    figure.legend(handles=entries, loc="outside lower center", ncols=len(entries), frameon=False)


def _draw_squares(panel: Axes, tally: NDArray[np.int64], forgiven: float, slope: float) -> None:
    """A square takes its gravest verdict, so that one violation shows among a million pairs."""
    gravest = ((tally > 0) * np.arange(len(tally))[:, None, None]).max(axis=0)
    count = np.take_along_axis(tally, gravest[None], axis=0)[0]
    squares = to_rgba_array(_BY_VERDICT)[gravest]
    depth = np.log(count.clip(1)) / np.log(max(count.max(), 2))
    squares[..., 3] = (count > 0) * (0.3 + 0.7 * depth)
    panel.imshow(squares, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="none")
    panel.axline((0, forgiven), slope=slope, color="black", linewidth=1)
    panel.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    panel.spines[["top", "right"]].set_visible(False)
