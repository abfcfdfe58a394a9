"""Arguments and options that several commands share, or that are long to declare."""

from pathlib import Path
from typing import Annotated

import typer

from submetric_checks.engines.settings import Profile

#: The seconds that `conform` allows for one case, unless --timeout is given.
CASE_TIMEOUT = 10.0

Patterns = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID, GLOB or FILE ...]",
        help="Such as ilvento.thm-14, thm-14, 'ilvento.lemma-*', or your own mine.py or package. "
        "The default is every claim of ours.",
        show_default=False,
    ),
]
ProfileOption = Annotated[
    Profile, typer.Option(case_sensitive=False, help="deep takes longer and reaches larger sizes.")
]
Mutants = Annotated[
    bool,
    typer.Option("--mutants", help="Also show that each check catches a slightly wrong version."),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seeds every random choice.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Processes to use. The default is one for each core."),
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        min=0.001,
        max=1e6,
        help="Give up on a trial after this long. The default is 1200, or 14400 under deep.",
    ),
]
JsonFile = Annotated[
    Path | None,
    typer.Option("--json", metavar="FILE", dir_okay=False, help="Also write a JSON report."),
]
Smtlib = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        file_okay=False,
        help="Also write each proof's obligations there as SMT-LIB files, with an index.",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler."),
]
Resume = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        dir_okay=False,
        help="Keep each finished clause here, so that the same command resumes an interrupted run.",
    ),
]
Times = Annotated[
    bool, typer.Option("--times", help="With --json: add each clause's processor time.")
]
Folder = Annotated[
    Path, typer.Argument(metavar="DIR", file_okay=False, help="It is made if it is missing.")
]

# These four describe a relaxed arbiter, for `check --metric`.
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
