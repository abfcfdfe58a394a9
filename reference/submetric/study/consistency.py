"""How often the expert agrees with their own earlier answer, and whether hiding columns matters."""

from dataclasses import dataclass

from submetric.study.answer_set import AnswerSet
from submetric.study.answers import SKIP, Answer

#: Two answers on the scale agree if they differ by no more.
AGREEMENT = 0.1
LEVEL = 0.05
FEWEST_REPEATS = 10


@dataclass(frozen=True)
class Agreement:
    agreed: int = 0
    repeats: int = 0


@dataclass(frozen=True)
class Consistency:
    """Repeats shown as they first were, and those shown without the sensitive columns."""

    plain: Agreement
    hidden: Agreement

    @property
    def p_value(self) -> float:
        """Fisher's exact test, one-sided, of "hidden repeats agree no less often than plain ones".

        A coin decides which repeats are hidden, which is all that the test assumes.

        >>> round(Consistency(Agreement(3, 3), Agreement(0, 3)).p_value, 9)
        0.05
        """
        from scipy.stats import fisher_exact  # slow to load, and a question does not need it

        table = [[kind.agreed, kind.repeats - kind.agreed] for kind in (self.plain, self.hidden)]
        return float(fisher_exact(table, alternative="greater")[1])

    @property
    def hiding_matters(self) -> bool | None:
        """None if there are too few repeats to tell."""
        if self.p_value < LEVEL:
            return True
        return None if min(self.plain.repeats, self.hidden.repeats) < FEWEST_REPEATS else False


def consistency(answer_set: AnswerSet, by: str | None = None) -> Consistency:
    """Of the answers in use, or of those `by` one name. A repeat is one within a queue.

    Only a question's first repeat counts, since later ones are not independent of it.
    """
    agreed: dict[bool, list[bool]] = {False: [], True: []}
    for queue in answer_set.queues.values():
        waiting = dict(queue.originals)
        for answer in queue.answers:
            original = waiting.get(answer.question)
            if original is not None and answer.number > original.number and answer.reply != SKIP:
                names = {waiting.pop(answer.question).by, answer.by}
                if answer_set.aside.isdisjoint(names) if by is None else names == {by}:
                    agreed[answer.hidden].append(_agree(original, answer))
    return Consistency(*(Agreement(sum(kind), len(kind)) for kind in agreed.values()))


def _agree(one: Answer, other: Answer) -> bool:
    if isinstance(one.reply, str) or isinstance(other.reply, str):
        return one.meaning == other.meaning
    return round(abs(one.reply - other.reply), 9) <= AGREEMENT
