"""Draw the share of pairs kept, and overestimated, as the questions grow. It needs cblearn."""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from ruler_methods import ARBITERS, mean_score, paper, ruler, soe
from ruler_worlds import TUNED

BUDGETS = (1_250, 2_500, 5_000, 10_000, 20_000)
DRAWS = 2
METHODS = {"ruler": (ruler, "o-"), "Algorithms 3 and 4": (paper, "s--"), "SOE": (soe, "^:")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path, metavar="PNG")
    picture = parser.parse_args().picture
    figure = Figure(figsize=(8.4, 5), layout="constrained")
    axes = figure.subplots(2, len(ARBITERS), sharex=True, sharey="row")
    for (kept, over), (title, errors) in zip(axes.T, ARBITERS.items(), strict=True):
        for name, (method, style) in METHODS.items():
            scores = [mean_score(method, TUNED.values(), n, errors, errors, DRAWS) for n in BUDGETS]
            print(f"{title:<14}{name:<20}", "   ".join(map(str, scores)), flush=True)
            asked = [score.questions for score in scores]
            kept.plot(asked, [score.kept for score in scores], style, label=name, markersize=4)
            over.plot(asked, [score.over for score in scores], style, markersize=4)
        kept.set(title=title, xscale="log", ylim=(0, 102))
        over.set(xlabel="questions", yscale="symlog", ylim=(-0.1, 100))
        over.set_xticks(BUDGETS[::2], [f"{n:,}" for n in BUDGETS[::2]])
        over.set_yticks([0, 1, 10, 100], ["0", "1", "10", "100"])
        for panel in (kept, over):
            panel.minorticks_off()
            panel.grid(alpha=0.3)
    axes[0, 0].set_ylabel("kept, % of pairs")
    axes[1, 0].set_ylabel("over, % of pairs")
    axes[0, 0].legend(loc="lower right")
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main()
