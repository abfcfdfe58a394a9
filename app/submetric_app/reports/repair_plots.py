"""The plots of a repair. Neither grows with the number of people."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm

from submetric.study import Repair
from submetric.study.repair_costs import standing, trade_off
from submetric_app.reports.plots import BLUE, GREY, RED, add_key, as_png, new_figure
from submetric_app.reports.report import Plot


def plot_trade_off(repair: Repair) -> Plot:
    figure = new_figure(4.2)
    panel, key = figure.subplots(), []
    looks = ((BLUE, "-", "through the repair"), (GREY, "--", "shrinking towards the mean"))
    for way, (colour, dashes, label) in zip(trade_off(repair), looks, strict=True):
        points = np.array([step[:2] for step in way]).T
        key += panel.plot(*points, dashes, color=colour, linewidth=2, label=label)
    ends = ((repair.before, RED, "s", "the model"), (repair.after, BLUE, "o", "repaired"))
    for scores, colour, marker, label in ends:
        point = np.array(standing(repair, scores)[:2])
        key += panel.plot(*point, marker, color=colour, markersize=9, label=label)
    panel.set(xlabel="unfair pairs, by the study's estimates", ylabel="accuracy (Brier skill)")
    panel.xaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):g}%")
    panel.spines[["top", "right"]].set_visible(False)
    add_key(figure, key)
    return Plot(
        as_png(figure),
        "Accuracy against the share of unfair pairs, from the model as it is to a constant",
        "Both lines lead from the model to one score for everyone. The solid one mixes in more and "
        "more of the repair, and then shrinks that. Higher and further left is better. The pairs "
        "are counted by the same estimates that the repair keeps to, which flatters it.",
    )


def plot_moves(repair: Repair) -> Plot:
    figure = new_figure(4.2)
    panel = figure.subplots()
    counts, *_ = np.histogram2d(repair.after.ravel(), repair.before.ravel(), 100, [(0, 1)] * 2)
    panel.imshow(
        counts,
        LinearSegmentedColormap.from_list("people", ["#a6cee8", BLUE, "#00263d"]),
        LogNorm(1, max(2, counts.max())),
        origin="lower",
        extent=(0, 1, 0, 1),
        aspect="auto",
        interpolation="none",
    )
    unchanged = panel.axline((0, 0), slope=1, color="black", linewidth=1, label="unchanged")
    panel.set(xlabel="the model's score", ylabel="the repaired score")
    panel.spines[["top", "right"]].set_visible(False)
    add_key(figure, [unchanged])
    each = " Each person is there once for each class." if repair.after.ndim == 2 else ""
    return Plot(
        as_png(figure),
        "Each person's repaired score, against the model's",
        f"A square is darker for more people. Above the line, a score was raised.{each}",
    )
