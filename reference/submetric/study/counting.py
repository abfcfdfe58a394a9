"""Which answers a guarantee counts, so that no expert and no undo can choose them."""

from collections.abc import Callable, Iterator

from submetric.columns.schedule import checkpoints_passed
from submetric.study.answer_set import AnswerSet, Queue
from submetric.study.answers import SKIP, Answer, Expert
from submetric.study.method import Asked

#: An answer can be corrected until its expert has answered so many later questions.
GRACE = 3

#: The number of a question that was put to an expert, and has no answer.
UNANSWERED = 0


def binding(queue: Queue, confirmation: int | None, planned: int) -> dict[int, Answer]:
    """The answer that counts at each position, of one confirmation or of none.

    It is the latest, unless that replaced an older one after an audit may have seen it. Otherwise
    an expert could be asked again and again until the verdict pleased.
    """
    latest: list[Answer] = []
    settled: list[Answer] = []
    for answer, position, _, asked in queue.turns:
        if answer.confirmation == confirmation:
            latest[position:] = [answer]
            if position - GRACE >= len(settled) and checkpoints_passed(asked + 1, planned):
                settled += latest[len(settled) : position - GRACE + 1]
    return dict(enumerate(settled + latest[len(settled) : queue.positions[confirmation]]))


def binding_answers(given: AnswerSet, planned: int) -> list[Answer]:
    """Those of every queue, besides the confirming ones, in the file's order."""
    found = (a for queue in given.queues.values() for a in binding(queue, None, planned).values())
    return sorted((a for a in found if a.by not in given.aside), key=lambda answer: answer.number)


def in_order_asked(
    given: AnswerSet,
    confirmation: int | None,
    planned: int,
    question_at: Callable[[Expert, int], Asked | None],
) -> list[Answer | None]:
    """Every question that an expert may have seen, in the order in which they were put.

    A question is put as soon as the one before it is answered. So its rank is fixed before anyone
    sees it, and an expert who dawdles over a pair or leaves cannot take it out of the count. One
    with no answer stands as a skip, or as None if `question_at` does not give it.
    """

    def put_to(expert: Expert, queue: Queue) -> Iterator[tuple[float, Answer | None]]:
        # Confirming questions are all put at once. Nobody's very first question is held out.
        times = [0 if confirmation else queue.turns[0].answer.number - 0.5]
        for answer, position, *_ in queue.turns:
            if answer.confirmation == confirmation and position == len(times) - 1:
                times.append(answer.number)
        answers = binding(queue, confirmation, planned)
        for position, time in enumerate(times):
            if position in answers:
                if answers[position].by not in given.aside:
                    yield time, answers[position]
            elif asked := question_at(expert, position):
                yield time, _unanswered(asked)
            elif confirmation is None:
                yield time, None

    in_use = (
        (expert, queue)
        for expert, queue in given.queues.items()
        if any(turn.answer.by not in given.aside for turn in queue.turns)
    )
    timed = (found for expert, queue in in_use for found in put_to(expert, queue))
    return [answer for _, answer in sorted(timed, key=lambda found: found[0])]


def _unanswered(asked: Asked) -> Answer:
    question = asked.question
    return Answer(UNANSWERED, "", "", question, question.pairs, SKIP, purpose=asked.purpose)
