"""`submetric study ask`: the questions, in a terminal."""

from submetric_app.cli.study.options import By, Own, StudyFile, desk_for


def ask(file: StudyFile, by: By = None, own: Own = False) -> None:
    """Answer in the terminal. Each answer is saved at once, so stop and resume at any time."""
    from submetric.study import Study
    from submetric_app.cli.study.interview import interview

    interview(desk_for(Study.open(file), by, own))
