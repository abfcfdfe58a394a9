"""A study: a table of people, and an expert's answers about who is like whom, in one file."""

from submetric.study.answers import SCALE, Answer, Prompt
from submetric.study.errors import StudyError
from submetric.study.people import People
from submetric.study.prompting import Progress
from submetric.study.study import Study

__all__ = ["SCALE", "Answer", "People", "Progress", "Prompt", "Study", "StudyError"]
