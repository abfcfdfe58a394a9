"""What every audit's report is made of, and the page of HTML that shows it."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from submetric.columns.unfair_share import Verdict
from submetric.scores import Score, as_columns, checked, gaps
from submetric.study.answers import Answer
from submetric.study.people import People

#: The most pairs of one kind that a report shows.
MOST_SHOWN = 20

LIMITS = (
    "An audit shows whether the model treats alike the people whom this expert finds alike. It "
    "does not show that the expert is right or unbiased, or that the model is accurate or fair to "
    "groups."
)
SIMULATED = "The answers are simulated, so this is a rehearsal: no expert gave them."
NO_ANSWERS = "The study has no answers yet; ask the expert first."


class Tile(NamedTuple):
    """A figure that the report leads with. `name` also chooses its colour."""

    name: str
    figure: str
    share: str
    meaning: str


class Verdicts(NamedTuple):
    """By one `standard`: the verdict, and the range for the share of unfair pairs."""

    standard: str
    verdict: str
    unfair: str


class Plot(NamedTuple):
    """`image` is a PNG, and `alt` stands in for it for those who cannot see it."""

    image: bytes
    alt: str
    caption: str


@dataclass(frozen=True)
class Example:
    """One pair: what is wrong, why, and the answers that say so."""

    a: str
    b: str
    finding: str
    reason: str
    answers: Sequence[Answer]


@dataclass(frozen=True)
class Examples:
    """`about` says how many such pairs there are, and how these were chosen."""

    title: str
    about: str
    pairs: Sequence[Example]


@dataclass(frozen=True)
class Report:
    """All its text is plain. What came from a user is quoted, with control characters escaped.

    `plots` draws them only when it is called, since that is slow.
    """

    subject: str
    headline: str
    verdict: Verdict | None
    summary: Sequence[str]
    warnings: Sequence[str]
    tiles: Sequence[Tile]
    evidence: Sequence[str]
    plots: Callable[[], Sequence[Plot]]
    examples: Sequence[Examples]
    assumptions: Sequence[str]
    record: Sequence[tuple[str, str]]
    verdicts: Sequence[Verdicts] = ()


def as_html(report: Report, people: People) -> str:
    """The page holds the cells of the people in the examples."""
    return render("audit.html", report=report, people=people)


def render(template: str, **values: object) -> str:
    """A page that loads nothing from outside itself. Its template extends base.html."""
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters.update(cite=cite, base64=lambda image: b64encode(image).decode())
    return templates.get_template(template).render(values)


def cite(answer: Answer) -> tuple[str, str, str]:
    """An answer's number, what was said, and who said it when."""
    source = f"by {answer.by!r}, {in_utc(answer.time)}"
    return f"answer {answer.number}", answer.sentence(repr), source


def in_utc(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def percent(share: float) -> str:
    """Never rounded to none or all, unless it is.

    >>> [percent(share) for share in (0, 0.0001, 0.25, 0.9999)]
    ['0.0 %', '< 0.1 %', '25.0 %', '> 99.9 %']
    """
    if 0 < share < 0.001:
        return "< 0.1 %"
    return "> 99.9 %" if 0.999 < share < 1 else f"{100 * share:.1f} %"


def digits_to_tell(gap: float, allowed: float) -> int:
    """Enough significant digits to show that the gap is the larger."""
    return next((d for d in range(3, 17) if f"{gap:.{d}g}" != f"{allowed:.{d}g}"), 17)


def too_far_apart(a: str, b: str, of_a: Score, of_b: Score, allowed: float) -> str:
    both = checked({a: of_a, b: of_b}, [a, b])
    gap = float(gaps(both[:1], both[1:])[0])
    digits = digits_to_tell(gap, allowed)
    first, second = ("/".join(f"{p:.{digits}g}" for p in row) for row in as_columns(both))
    return (
        f"{a!r} scores {first} and {b!r} scores {second}: a gap of "
        f"{gap:.{digits}g}, where at most {allowed:.{digits}g} is fair."
    )


def ranking(shown: int, total: int, kind: str) -> str:
    which = (
        f"These are the worst {shown:,} of the {total:,} {kind}."
        if shown < total
        else f"These are all the {kind}."
    )
    return f"{which} They are ranked by how far the gap in scores exceeds what is fair."
