"""Answers that were collected elsewhere. We did not draw their pairs, so no bound rests on them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from submetric.ruler import Question
from submetric.study import tables
from submetric.study.answers import SKIP, Answer, Pair, Reply, held_out_pairs, require_reply
from submetric.study.errors import StudyError
from submetric.study.people import People, require_name, require_pairs
from submetric.study.shared_file import SharedFile


class Judgement(NamedTuple):
    """What someone said: a distance for one pair of ids, or which of two pairs is more alike."""

    by: str
    pairs: Sequence[Pair]
    reply: Reply


class Imported(NamedTuple):
    """The indices of the judgements that were `added`, and of those that were `known` already.

    `held_out` has those of the added ones that are about a held-out pair, and so are not used.
    """

    added: Sequence[int]
    known: Sequence[int]
    held_out: Sequence[int]


def as_answer(judgement: Judgement, people: People) -> Answer:
    """It has no number or time yet. A `StudyError` says why a judgement cannot be used."""
    by, given, reply = judgement
    require_name(by)
    require_pairs(given)
    if len(given) not in (1, 2):
        raise StudyError("a judgement is about one or two pairs of ids")
    pairs = tuple((people.ids[people.index(u)], people.ids[people.index(v)]) for u, v in given)
    if any(u == v for u, v in pairs):
        raise StudyError("it pairs someone with themselves")
    if len(set(map(frozenset, pairs))) < len(pairs):
        raise StudyError("it compares a pair with itself")
    if reply == SKIP:
        raise StudyError("it is a skip")
    shared = set(pairs[0]) & set(pairs[1]) if pairs[1:] else set()
    question = Question(*((v, u) if v in shared else (u, v) for u, v in pairs))
    return Answer(
        0, "", by, question, pairs, require_reply(reply, question.kind), source="imported"
    )


def import_judgements(file: SharedFile, judgements: Iterable[Judgement]) -> Imported:
    """A judgement that is here n times is added until the file holds it n times."""
    offered = [as_answer(judgement, file.people) for judgement in judgements]
    with file.writing() as (contents, database):
        stored = Counter(_key(a) for a in contents.answers if a.simulation is None)
        added, known = list[int](), list[int]()
        for index, key in enumerate(map(_key, offered)):
            stored[key] -= 1
            (added if stored[key] < 0 else known).append(index)
        first, time = len(contents.answers) + 1, tables.now()
        if first + len(added) - 1 > tables.MOST_QUESTIONS:
            raise StudyError(f"a study holds at most {tables.MOST_QUESTIONS:,} answers")
        new = [replace(offered[i], number=n, time=time) for n, i in enumerate(added, first)]
        tables.write_answers(database, new)
        barred = held_out_pairs(a for a in contents.answers if a.simulation is None)
    return Imported(added, known, [i for i in added if not barred.isdisjoint(offered[i].topic)])


def _key(answer: Answer) -> object:
    return answer.by, answer.topic, answer.meaning
