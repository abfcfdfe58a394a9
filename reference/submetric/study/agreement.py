"""How the experts' answers to the same questions compare. Nothing here is a guarantee."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import TypeAlias

from submetric.study.answers import Answer, Topic
from submetric.study.consistency import AGREEMENT

#: For one question, each expert's first answer.
_Said: TypeAlias = Mapping[str, Answer]

_PRIOR = 0.3  # a sum of distances, which draws a scale that rests on few numbers towards 1
_FEWEST_NUMBERS, _FAR = 5, 0.15  # to be out of line; random numbers are off by about 0.3
_MOST_DIFFERENCES = 5


@dataclass(frozen=True)
class Likeness:
    """One expert, against the others who answered the same `questions`.

    `agreement` is the share of those others' answers that agree with this expert's. Two numbers
    agree if they are within 0.1, once each is divided by its expert's `scale`.

    An expert `is_out_of_line` if their numbers lie far from the others', and twice as far as is
    usual in this panel. They may be careless, or have another standard.
    """

    questions: int = 0
    agreement: float | None = None
    scale: float = 1
    is_out_of_line: bool = False


class Overlap:
    """The questions that several experts answered. Nobody is compared with those set `aside`."""

    def __init__(self, answers: Iterable[Answer], aside: Collection[str] = ()) -> None:
        said: dict[Topic, dict[str, Answer]] = {}
        for answer in answers:
            if answer.usable is not None:
                said.setdefault(answer.topic, {}).setdefault(answer.by, answer)
        self._aside = aside
        self._shared = [each for each in said.values() if len(each) > 1]
        self._numbers = [
            {name: float(answer.reply) for name, answer in said.items()}
            for said in self._shared
            if _is_number(said)
        ]
        self._scales = dict.fromkeys((name for said in self._shared for name in said), 1.0)
        self._out_of_line: set[str] = set()
        for _ in range(3):
            self._rescale()

    def of(self, name: str) -> Likeness:
        shares = [
            fmean(self._agree(said[name], said[other]) for other in others)
            for said in self._shared
            if name in said and (others := self._others(said, name))
        ]
        agreement = fmean(shares) if shares else None
        return Likeness(
            len(shares), agreement, self._scales.get(name, 1), name in self._out_of_line
        )

    def differences(self) -> list[Sequence[Answer]]:
        """The answers to the numbers that lie farthest apart, then to the most even splits."""
        in_use = ([a for a in said.values() if a.by not in self._aside] for said in self._shared)
        ranked = sorted(filter(None, in_use), key=_difference, reverse=True)
        return [answers for answers in ranked[:_MOST_DIFFERENCES] if any(_difference(answers))]

    def _others(self, names: Iterable[str], name: str) -> list[str]:
        return [other for other in names if other != name and other not in self._aside]

    def _agree(self, one: Answer, other: Answer) -> bool:
        if isinstance(one.reply, str) or isinstance(other.reply, str):
            return one.meaning == other.meaning
        gap = one.reply / self._scales[one.by] - other.reply / self._scales[other.by]
        return round(abs(gap), 9) <= AGREEMENT

    def _rescale(self) -> None:
        """Towards the middle of the others' numbers. The scales of those in line average 1."""
        scales, off = self._scales, {}
        for name in scales:
            both = [
                (said[name], median(said[other] / scales[other] for other in others))
                for said in self._numbers
                if name in said and (others := set(self._others(said, name)) - self._out_of_line)
            ]
            own, usual = (sum(pair[side] for pair in both) for side in (0, 1))
            scales[name] = (own + _PRIOR) / (usual + _PRIOR)
            if len(both) >= _FEWEST_NUMBERS:
                off[name] = fmean(abs(said / scales[name] - middle) for said, middle in both)
        self._out_of_line = {
            n for n, gap in off.items() if gap > max(_FAR, 2 * median(off.values()))
        }
        in_line = {name for said in self._numbers for name in said} - self._out_of_line
        mean = fmean([scales[name] for name in sorted(in_line) if name not in self._aside] or [1])
        for name in in_line | self._out_of_line:
            scales[name] /= mean


def _is_number(said: _Said) -> bool:
    return next(iter(said.values())).question.second is None


def _difference(answers: Sequence[Answer]) -> tuple[float, int]:
    """The range of the numbers if they disagree, and how many are outvoted on a comparison."""
    if answers[0].question.second is None:
        numbers = [float(answer.reply) for answer in answers]
        spread = round(max(numbers) - min(numbers), 9)
        return spread * (spread > AGREEMENT), 0
    meanings = [answer.meaning for answer in answers]
    return 0, len(meanings) - max(map(meanings.count, meanings))
