"""Pictures, drawn by running the reference. Each docstring is the picture's caption."""

import inspect
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import numpy as np
from docutils import nodes
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from manual.names import greek
from submetric import CountingArbiter, ExactArbiter, Pseudometric, families, learn_submetric
from submetric.ilvento import (
    Adversary,
    hard_instance,
    label_ordering,
    linear_vote,
    representative_submetric,
)
from submetric.tsepenekas import Group, rare_instance, uniform_instance
from submetric_checks.ilvento.instances.extremes import clumps
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.labelling import real_query_bound
from submetric_spec.ilvento.lower_bound import real_query_lower_bound
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.ilvento.voting import agreement

BLUE, ORANGE, GREY = "#3b8bd6", "#e07b1a", "#8a8f98"
_INK = {"light": "#202124", "dark": "#d0d3d8"}
_INKED = "text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"


def view(figure: Figure) -> None:
    """A representative r sees only how far away each individual is. It tells a from b, but a and
    c lie on one circle, so their distance shrinks to 0. No distance ever grows."""
    left, right = figure.subplots(1, 2)
    named = {"r": 0.1 + 0.1j, "a": 0.5 + 0.1j, "b": 0.66 + 0.3j, "c": 0.1 + 0.5j}
    crowd = [complex(*point) for point in 0.7 * np.random.default_rng(0).random((30, 2))]
    seen = representative_submetric(ExactArbiter[complex](lambda u, v: abs(u - v)), named["r"])
    for radius in (0.2, 0.4, 0.6):
        left.add_patch(Circle((0.1, 0.1), radius, fill=False, color=GREY, linewidth=0.6))
    left.plot([u.real for u in crowd], [u.imag for u in crowd], ".", color=GREY)
    for name, u in named.items():
        left.plot(u.real, u.imag, "o", color=ORANGE if name == "r" else BLUE)
        left.annotate(name, (u.real, u.imag), (5, 5), textcoords="offset points")
    left.set(aspect=1, xlim=(0, 0.75), ylim=(0, 0.75), xticks=[], yticks=[], title="the plane")
    pairs = [(u, v) for u in crowd for v in crowd]
    distances, views = [abs(u - v) for u, v in pairs], [seen(*pair) for pair in pairs]
    right.plot(distances, views, ".", color=GREY, ms=2, alpha=0.35)
    right.axline((0, 0), slope=1, color=GREY, linewidth=0.8)
    for name in "bc":
        point = abs(named["a"] - named[name]), float(seen(named["a"], named[name]))
        right.plot(*point, "o", color=BLUE)
        right.annotate(f"a, {name}", point, (-22, 6), textcoords="offset points")
    right.set(xlabel="$D$", ylabel="$D_r$", title="each pair, as r sees it")


def splitting(figure: Figure) -> None:
    """Sixty individuals in order of their distance from r, at alpha = 1/8. Only ranges wider than
    alpha are split, so the questions gather where the distances climb."""
    rng = np.random.default_rng(0)
    distances = np.sort([0, *rng.normal(rng.choice([0.15, 0.55, 0.9], 59), 0.035).clip(0, 1)])
    arbiter = RecordingArbiter[int](lambda u, v: abs(distances[u] - distances[v]))
    labels = label_ordering(arbiter, range(60), 1 / 8).labels[0]
    asked, axes = [u for _, u in arbiter.real], figure.subplots()
    axes.plot(distances, ".", color=GREY, label="true distance")
    axes.step(
        list(labels), [float(x) for x in labels.values()], where="post", color=BLUE, label="label"
    )
    axes.plot(asked, distances[asked], "o", color=ORANGE, label=f"the {len(asked)} real queries")
    axes.set(xlabel="position in the ordering", ylabel="distance from r")
    axes.legend()


def vote(figure: Figure) -> None:
    """Each hypothesis says whether the distance, here 0.55, is below its threshold. The threshold
    that most of them agree with wins (blue), which rounds the distance down. A wrong hypothesis far
    from the distance is outvoted."""
    thresholds = [n / 8 for n in range(9)]
    right = [t > 0.55 for t in thresholds]
    cases = {"all right": right, "the one at 1/8 is wrong": [right[0], True, *right[2:]]}
    for axes, (title, below) in zip(figure.subplots(1, 2, sharey=True), cases.items(), strict=True):
        colours = [BLUE if t == linear_vote(thresholds, below) else GREY for t in thresholds]
        bars = axes.bar(thresholds, [agreement(below, n) for n in range(9)], 0.1, color=colours)
        axes.bar_label(bars, ["yes" if says else "no" for says in below], fontsize=8)
        axes.set(title=title, xlabel="threshold", ylabel="hypotheses that agree", ylim=(0, 10))
        axes.set_xticks(thresholds, [str(Fraction(t)) for t in thresholds], fontsize=8)
        axes.label_outer()


def questions(figure: Figure) -> None:
    """Questions that Algorithm 1 asks at alpha = 1/32, against our bounds. Its worst case meets
    the upper bound, and our adversary holds every deterministic algorithm to the lower one."""
    sizes, alpha = [2**k + 1 for k in range(4, 12)], Fraction(1, 32)

    def count(arbiter: CountingArbiter[int], size: int) -> CountingArbiter[int]:
        learn_submetric(arbiter, range(size), [0], alpha)
        return arbiter

    rng = np.random.default_rng(0)
    plane = [count(CountingArbiter(ExactArbiter(families.plane(n, rng))), n) for n in sizes]
    hard = [count(CountingArbiter(Adversary(n, alpha)), n) for n in sizes]
    lines = (Pseudometric.on_line(dict(enumerate(clumps(n, alpha)))) for n in sizes)
    worst = [count(CountingArbiter(ExactArbiter(line)), len(line.individuals)) for line in lines]
    real, triplet = figure.subplots(1, 2)
    upper = [real_query_bound(n, alpha) for n in sizes]
    lower = [real_query_lower_bound(n, alpha) for n in sizes]
    real.plot(sizes, upper, color=GREY, label="upper bound")
    real.plot(sizes, lower, "--", color=GREY, label="lower bound, worst case")
    for runs, marker, colour, label in (
        (hard, "s", ORANGE, "our adversary"),
        (plane, "o", BLUE, "the plane"),
        (worst, "^", GREY, "Algorithm 1's worst case"),
    ):
        real.plot(sizes, [run.real_queries for run in runs], marker, color=colour, label=label)
    real.set(xscale="log", xlabel="individuals", title="real queries")
    real.legend(fontsize=8)
    bound = [triplet_query_bound(n) / n for n in sizes]
    asked = [run.triplet_queries / n for run, n in zip(plane, sizes, strict=True)]
    triplet.plot(sizes, bound, color=GREY, label="upper bound")
    triplet.plot(sizes, asked, "o", color=BLUE)
    triplet.set(xscale="log", xlabel="individuals", title="triplet queries per individual")
    triplet.legend(fontsize=8)


def hidden_jumps(figure: Figure) -> None:
    """Two of the instances at alpha = 1/16. They have the same order, so no comparison tells them
    apart. Each of the three blocks hides one jump, which needs its own binary search."""
    axes, size = figure.subplots(), 49
    for jumps, marker, colour in (([3, 12, 8], "o", BLUE), ([10, 5, 13], "x", ORANGE)):
        metric = hard_instance(size, Fraction(1, 16), jumps)
        label = f"jumps after {[16 * group + jump for group, jump in enumerate(jumps)]}"
        axes.plot(range(1, size), metric.matrix()[0, 1:], marker, color=colour, ms=4, label=label)
    for edge in (16.5, 32.5):
        axes.axvline(edge, color=GREY, linewidth=0.6)
    axes.set(xlabel="individual", ylabel="distance from r")
    axes.legend()


def blind_pairs(figure: Figure) -> None:
    """In both instances sigma is drawn afresh for each pair, so an answer (shaded) says nothing of
    any other pair. On the left most elements are never sampled. On the right all are known, and
    the queries run out."""
    rng = np.random.default_rng(0)
    rare, uniform = rare_instance(24).chances, uniform_instance(1 / 8).chances
    sampled = Group(rng.integers(len(rare[1]), size=8).tolist(), lambda u, v: u != v).samples
    is_sampled = np.isin(np.arange(len(rare[1])), sampled).reshape(1, -1)
    known = {
        f"Theorem 2: {len(sampled)} elements sampled": is_sampled,
        "Theorem 4: 24 queries": rng.permutation(len(uniform[0]) ** 2).reshape(8, 8) < 24,
    }
    both = figure.subplots(1, 2, width_ratios=[3, 2])
    for axes, (title, asked) in zip(both, known.items(), strict=True):
        sigma = np.ma.masked_array(rng.random(asked.shape), ~asked)
        mesh = axes.pcolormesh(sigma, vmin=0, vmax=1, edgecolors=GREY, linewidth=0.4)
        axes.set(aspect=1, title=title, xticks=[], yticks=[], xlabel="second group", ylabel="first")
    figure.colorbar(mesh, label=r"$\sigma$", shrink=0.7)


Picture = Callable[[Figure], None]
FOR_CLAIM: dict[str, Picture] = {
    "ilvento.def-12": view,
    "ilvento.alg-4": splitting,
    "ilvento.def-10": vote,
    "ilvento.thm-14": questions,
    "ext.real-query-lower-bound": hidden_jumps,
    "tsepenekas.thm-2": blind_pairs,
    "tsepenekas.thm-4": blind_pairs,
}


def draw_all(folder: Path) -> None:
    """Each in a light and a dark version."""
    folder.mkdir(exist_ok=True)
    for picture in dict.fromkeys(FOR_CLAIM.values()):
        for theme, ink in _INK.items():
            with style.context({**dict.fromkeys(_INKED, ink), "legend.frameon": False}):
                picture(drawing := Figure((7, 3.1), layout="constrained"))
                drawing.savefig(folder / f"{picture.__name__}-{theme}.svg", transparent=True)


def figure(picture: Picture) -> nodes.figure:
    caption = greek(" ".join((inspect.getdoc(picture) or "").split()))
    images = (
        nodes.image(uri=f"/pictures/{picture.__name__}-{t}.svg", alt=caption, classes=[f"only-{t}"])
        for t in _INK
    )
    return nodes.figure("", *images, nodes.caption("", caption))
