"""A study: a table of people, and an expert's answers about who is like whom, in one file."""

from submetric.study.answers import SCALE, Answer, Prompt
from submetric.study.errors import StudyError
from submetric.study.importing import Judgement
from submetric.study.people import People
from submetric.study.population_audit import PopulationAudit
from submetric.study.prompting import Progress
from submetric.study.repairing import Repair
from submetric.study.study import Study

__all__ = [
    "SCALE",
    "Answer",
    "Judgement",
    "People",
    "PopulationAudit",
    "Progress",
    "Prompt",
    "Repair",
    "Study",
    "StudyError",
]
