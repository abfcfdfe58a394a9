"""The options of `check --metric` that describe a relaxed arbiter."""

from pathlib import Path
from typing import Annotated

import typer

AlphaL = Annotated[
    float | None,
    typer.Option(
        metavar="X",
        help="With --metric: a difference up to this is too close to call. The default is 0.01.",
    ),
]
AlphaH = Annotated[
    float | None,
    typer.Option(
        metavar="X",
        help="With --metric: a difference of this or more is never too close, and noise is "
        "below it. The default is 0.025.",
    ),
]
Answers = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="With --metric as the truth: a rater's distances, which answer the relaxed "
        "algorithms in place of simulated arbiters.",
    ),
]
Margin = Annotated[
    float | None,
    typer.Option(
        metavar="X",
        help="With --answers: the rater says too close if their numbers differ by at most this. "
        "The default is the least that can be legal.",
    ),
]
