"""Proof of a statement that involves a fixed number of reals."""

from collections.abc import Sequence
from dataclasses import dataclass

from submetric_checks.engines.evidence import (
    BrokenTrialError,
    Evidence,
    Kind,
    Undecided,
    counted,
    refuted,
)
from submetric_checks.engines.paths import Path, Theorem, Walk
from submetric_checks.engines.scope import AllSizes, AtSize, Induction, Scope
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.solvers import answers


@dataclass(frozen=True)
class Prove:
    """Prove a theorem for all real values of its inputs. Without a `scope`, that is all it says.

    The scope says what the proof means for a clause that speaks of any number of things:

    - `AllSizes(reason)`, such as `ONE_PAIR`: these few reals cover every size.
    - `Induction(on)`: it is the step of an induction, which the clause names in `unchecked`.
    - `AtSize(measure, size)`: it fixes a size, such as three thresholds, so it is `proved-up-to`.
    - `NoSize()`: the clause speaks of a few numbers, and of no size.

    The paths are put together into one formula, which every installed solver must find valid. That
    formula also says that no path is missing, so a second solver does not rely on the first.
    """

    theorem: Theorem
    scope: Scope | None = None

    def run(self, settings: Settings) -> Evidence:
        walk = Walk(self.theorem, settings, random_replays=settings.pick(48, 400))
        paths = []
        for path in walk.paths():
            if path.witness is not None:
                return refuted("Z3 found a counterexample", path.witness)
            paths.append(path)
        declarations = "".join(f"(declare-const {v} Real)\n" for v in walk.variables.values())
        script = (
            f"(set-logic ALL)\n{declarations}(assert (not\n{_formula(paths, 0)}))\n(check-sat)\n"
        )
        replies = answers(script, settings)
        if not set(replies.values()) <= {"unsat", "unknown"}:
            raise BrokenTrialError(
                f"each path holds, but on the whole proof the answers are {replies}"
            )
        agreed = [solver for solver, reply in replies.items() if reply == "unsat"]
        if "Z3" not in agreed:
            raise Undecided("Z3 answered 'unknown'")
        doubts = "".join(f"; {solver} gave up" for solver in replies if solver not in agreed)
        inputs = list(walk.variables)
        kind, extent, meaning = _reach(self.scope, len(inputs))
        return Evidence(
            kind,
            extent,
            f"for all real values, by {' and '.join(agreed)}{doubts}; "
            f"{counted(len(inputs), 'input')}: {', '.join(inputs)}; "
            f"the premises are satisfiable{meaning}",
            {"inputs": inputs, "extent": extent, "solvers": agreed, "premises_satisfiable": True}
            | ({"scope": self.scope.reason} if isinstance(self.scope, AllSizes) else {}),
            smtlib=script,
            reach=self.scope.size if isinstance(self.scope, AtSize) else 0,
        )


def _reach(scope: Scope | None, inputs: int) -> tuple[Kind, str, str]:
    """The kind of evidence, its extent, and the words that end its account."""
    match scope:
        case AllSizes(reason):
            return Kind.PROVED, "all sizes", f"; that covers all sizes, since {reason}"
        case Induction(on):
            return Kind.PROVED, "induction step", f"; it is the step of an induction on {on}"
        case AtSize(measure, size):
            return Kind.PROVED_UP_TO, f"{measure} = {size}", f"; it covers {measure} = {size} only"
        case _:
            return Kind.PROVED, counted(inputs, "real input"), ""


def _formula(paths: Sequence[Path], depth: int) -> str:
    """What must be valid for these paths to hold. They share their first `depth` steps."""
    if not paths:
        return "false"
    if depth == len(paths[0].steps):
        return paths[0].conclusion or "false"
    step = paths[0].steps[depth]
    yes, no = (
        _formula([path for path in paths if path.steps[depth].taken == way], depth + 1)
        for way in (True, False)
    )
    return (
        f"(=> {step.condition}\n{yes})"
        if step.is_premise
        else f"(ite {step.condition}\n{yes}\n{no})"
    )
