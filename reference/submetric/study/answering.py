"""Changing whose answers a study has: a reply, an undo, and setting an expert aside."""

from collections.abc import Sequence

from submetric.study import prompting, tables
from submetric.study.answer_set import Ruling
from submetric.study.answers import Answer, Reply, Source, require_reply
from submetric.study.contents import Contents
from submetric.study.errors import StudyError
from submetric.study.method import Asked
from submetric.study.people import LONGEST_CELL, require_name
from submetric.study.shared_file import SharedFile


def submit(file: SharedFile, token: str, reply: Reply, by: str) -> bool:
    require_name(by)
    expert = prompting.expert_of(token, by)

    def open_questions(contents: Contents) -> Sequence[Asked]:
        return contents.human_method().open_questions(expert)

    with file.writing(open_questions) as (contents, database):
        for asked in open_questions(contents):
            if (prompt := prompting.prompt_for(contents, asked, expert)).token == token:
                break
        else:
            return False
        said = (asked.question, prompt.pairs, require_reply(reply, asked.question.kind))
        hidden = len(prompt.columns) < len(file.people.columns)
        number, why = len(contents.answers) + 1, (asked.purpose, asked.confirmation)
        source: Source = "shared" if expert is None else "own"
        answer = Answer(number, tables.now(), by, *said, hidden, None, *why, source)
        tables.write_answers(database, [answer])
    return True


def undo(file: SharedFile, token: str, by: str) -> bool:
    require_name(by)
    expert = prompting.expert_of(token, by)
    with file.writing() as (contents, database):
        answers = contents.human.queue(expert).answers
        if not answers or not prompting.is_current(contents, token, expert):
            return False
        tables.write_undo(database, tables.Undo(tables.now(), by, answers[-1].number))
    return True


def rule(file: SharedFile, name: str, is_aside: bool, reason: str = "") -> bool:
    """Set an expert aside or bring them back. False if that changes nothing."""
    if not isinstance(reason, str) or len(reason) > LONGEST_CELL:
        raise StudyError(f"the reason must be text of at most {LONGEST_CELL:,} characters")
    with file.writing() as (contents, database):
        if name not in (given := contents.human).seats:
            names = ", ".join(map(repr, given.seats)) or "nobody"
            raise StudyError(f"{name!r} has given no answer; there are answers by {names}")
        if (name in given.aside) == is_aside:
            return False
        tables.write_ruling(database, Ruling(tables.now(), name, is_aside, given.asked, reason))
    return True
