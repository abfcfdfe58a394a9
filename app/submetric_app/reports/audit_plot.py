"""The plot of each pair's gap in scores against its two bounds."""

from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from submetric.study.audit import Audit, PairVerdict

#: By verdict. They stay apart for the colour-blind (Okabe and Ito), and the report uses them too.
_COLOURS = ("#0072B2", "#999999", "#D55E00")
_PANELS = (
    ("lower bound on the distance", "On or below the line, a pair is cleared"),
    ("upper bound on the distance", "Above the line, a pair is a violation"),
)


def plot_gaps(audit: Audit[str]) -> bytes:
    """A PNG image. It draws squares and not pairs, so its size does not grow with the study."""
    figure = Figure((9, 4.4), dpi=160, layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, tally, (bound, title) in zip(panels, audit.tally, _PANELS, strict=True):
        _draw(panel, tally, audit)
        panel.set_xlabel(bound)
        panel.set_title(title, fontsize=11)
    panels[0].set_ylabel("gap between the two scores")
    key = [Patch(color=_COLOURS[verdict], label=verdict.name.lower()) for verdict in PairVerdict]
    line = Line2D([], [], color="black", linewidth=1, label=f"gap = {audit.lipschitz:g} x bound")
    figure.legend(handles=[*key, line], loc="outside lower center", ncols=4, frameon=False)
    image = BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def _draw(panel: Axes, tally: NDArray[np.int64], audit: Audit[str]) -> None:
    """A square takes its gravest verdict, so that one violation shows among a million pairs."""
    gravest = ((tally > 0) * np.arange(len(tally))[:, None, None]).max(axis=0)
    count = np.take_along_axis(tally, gravest[None], axis=0)[0]
    squares = to_rgba_array(_COLOURS)[gravest]
    depth = np.log(count.clip(1)) / np.log(max(count.max(), 2))
    squares[..., 3] = (count > 0) * (0.45 + 0.55 * depth)
    panel.imshow(squares, origin="lower", extent=(0, 1, 0, 1), aspect="auto", interpolation="none")
    panel.axline((0, audit.tolerance), slope=audit.lipschitz, color="black", linewidth=1)
    panel.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    panel.spines[["top", "right"]].set_visible(False)
