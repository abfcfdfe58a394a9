"""An undo's processor time against an answer's, after 3,000 answers. Exits 1 on a miss."""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

from study_speed import answer_one, made_up_study

SIZE, ANSWERS, TIMED, RATIO = 200, 3_000, 48, 15


def main() -> int:
    with TemporaryDirectory() as folder:
        study, expert = made_up_study(Path(folder, "study"), SIZE, 5_000)
        for _ in range(ANSWERS):
            answer_one(study, expert)
        answers, undos = [], []
        for _ in range(TIMED):
            start = process_time()
            for _ in range(2):
                answer_one(study, expert)
            answers.append(((middle := process_time()) - start) / 2)
            is_undone = study.undo(study.progress().token, "simulation")
            study.prompt()
            undos.append(process_time() - middle)
            assert is_undone
    answer, undo = 1000 * fmean(answers), 1000 * fmean(undos)
    miss = undo > RATIO * answer
    print(f"an answer {answer:.1f} ms, an undo {undo:.1f} ms, each with the next question")
    print(f"ratio {undo / answer:.1f}, target {RATIO}{'  MISSED' * int(miss)}")
    return int(miss)


if __name__ == "__main__":
    sys.exit(main())
