"""Every small case on which the sure ruler is judged, on solver terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, pairwise
from types import SimpleNamespace

from submetric.ruler import Question
from submetric.ruler._marks import Mark
from submetric.ruler.questions import Answer
from submetric_checks.engines.kit import Explore, Given, counted
from submetric_checks.ilvento.instances.relaxed_cases import ANSWERS
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_checks.ruler.cases import Case, Judge, Reply, is_legal, named
from submetric_spec.logic import Distance, Number, absolute, all_of

#: Where an alpha and alpha_H that are left open would make too many paths.
_ALPHA, _ALPHA_H = Fraction(1, 4), Fraction(1, 16)


def any_answer(
    given: Given, name: str, question: Question[str], metric: Distance[str], alpha_h: Number | None
) -> Number:
    """The solver picks a relaxed arbiter's answer afresh."""
    is_real = question.kind == "real"
    if alpha_h is None:
        first, *second = (metric(*pair) for pair in question.pairs)
        return first if is_real else int(bool(first < second[0]))
    answer = given.real(name) if is_real else given.choice(name, ANSWERS)
    given.assume(is_legal(question, answer, metric, alpha_h))
    return answer


@dataclass(frozen=True)
class Scope:
    """Who answers, how many questions may be skipped, and whether alpha and alpha_H are fixed."""

    is_relaxed: bool = False
    skips: int = 0
    is_fixed: bool = False

    def __str__(self) -> str:
        who = "every legal relaxed arbiter" if self.is_relaxed else "the exact arbiter"
        if self.is_relaxed:
            who += f" at alpha_H = {_ALPHA_H}" if self.is_fixed else " at every alpha_H"
        return who + (f", with any {counted(self.skips, 'skip')} or fewer" if self.skips else "")

    def from_the_start(self, judge: Judge, count: int, up_to: tuple[int, int]) -> Explore[Case]:
        def case(given: Given, size: int) -> Case:
            return replace(self._case(given, size), representatives=letters(size)[:count])

        who = counted(count, "representative")
        return Explore(judge, case, f"every pseudometric, {who}, {self._alpha} and {self}", up_to)

    def second_row(self, judge: Judge, up_to: tuple[int, int]) -> Explore[Case]:
        def case(given: Given, size: int) -> Case:
            found = replace(self._case(given, size), representatives=letters(size)[:2])
            return self._opened(given, found, found.individuals[1:])

        domain = (
            f"every pseudometric, {self._alpha} and {self}, with 2 representatives, from real "
            "answers in rising order about the first"
        )
        return Explore(judge, case, domain, up_to)

    def unasked(self, judge: Judge, up_to: tuple[int, int]) -> Explore[Case]:
        comparison, mark = Question(("a", "b"), ("a", "c")), Question(("a", "c"))
        openings = (), (comparison, mark), (mark, comparison, comparison)

        def case(given: Given, size: int) -> Case:
            found = self._case(given, size)
            asked = openings[given.choice("opening", (1, 2)) if size > 2 else 0]
            return replace(found, opening=[(q, found.reply(q)) for q in asked])

        domain = (
            f"every pseudometric, 1 representative, {self._alpha} and {self}, from a comparison "
            "that comes before its mark's number, or twice after it"
        )
        return Explore(judge, case, domain, up_to)

    def one_turn(self, judge: Judge, up_to: tuple[int, int]) -> Explore[Case]:
        def case(given: Given, marks: int) -> Case:
            at = {"a": 0} | {u: given.unit(f"D(a, {u})") for u in letters(marks + 2)[1:]}

            def on_a_line(u: str, v: str) -> Number:
                return at[v] if u == "a" else absolute(at[u] - at[v])

            found = self._case(given, marks + 2, on_a_line)
            numbers = count(1)

            def advice(inside: list[Mark[str]]) -> Mark[str]:
                return inside[given.choice(f"advice {next(numbers)}", range(len(inside)))]

            found = replace(found, advice=advice, patience=1)
            return self._opened(given, found, found.individuals[1:-1])

        domain = (
            f"any one distance after any M marks, {self._alpha} and {self}, in a subclass that "
            "follows any advice and has patience for 1 comparison, not 6"
        )
        return Explore(judge, case, domain, up_to, measure="M")

    def on_a_budget(
        self, judge: Judge, budgets: Sequence[tuple[int, int]], up_to: tuple[int, int]
    ) -> Explore[Case]:
        """Each of `budgets` holds a budget, and how much of it went on one question skipped."""

        def case(given: Given, size: int) -> Case:
            budget, spent = given.choice("budget, and spent", budgets)
            wasted = [(Question(("a", "b"), ("a", "c")), None)] * (spent if size > 2 else 0)
            found = self._case(given, size)
            return replace(found, representatives=None, alpha=None, budget=budget, opening=wasted)

        listed = ", ".join(
            f"{whole} less {spent}" if spent else f"{whole}" for whole, spent in budgets
        )
        domain = f"every pseudometric and {self}, with nothing given but a budget of {listed}"
        return Explore(judge, case, domain, up_to)

    @property
    def _alpha(self) -> str:
        return f"alpha = {_ALPHA}" if self.is_fixed else "every alpha"

    def _case(self, given: Given, size: int, metric: Distance[str] | None = None) -> Case:
        """No comparison may count as advised, since the adviser is silent among so few."""
        everyone = letters(size)
        metric = metric or any_pseudometric(given, everyone)
        alpha: Number = _ALPHA if self.is_fixed else given.unit("alpha")
        alpha_h: Number | None = None
        if self.is_relaxed:
            alpha_h = _ALPHA_H if self.is_fixed else given.unit("alpha_H")
        given.assume(alpha > 0 if alpha_h is None else (alpha_h > 0) & (alpha >= 2 * alpha_h))
        reply = self._any_reply(given, metric, alpha_h)
        return Case(metric, everyone, everyone[:1], alpha, alpha_h, reply, patience=0, given=given)

    def _any_reply(self, given: Given, metric: Distance[str], alpha_h: Number | None) -> Reply:
        numbers, skipped = count(1), list[str]()

        def reply(question: Question[str]) -> Answer:
            name = f"answer {next(numbers)}, about {named(question)}"
            if len(skipped) < self.skips and given.choice(f"skips {name}", (False, True)):
                skipped.append(name)
                return None

            def answer(*_: str) -> Number:
                return any_answer(given, name, question, metric, alpha_h)

            # As in `Ruler.run`. Only an answer that the reference asks for may have a late premise.
            arbiter = SimpleNamespace(estimate=answer, compare=answer, compare_pairs=answer)
            return question.put_to(arbiter)

        return reply

    @staticmethod
    def _opened(given: Given, case: Case, marked: Sequence[str]) -> Case:
        questions = [Question(("a", u)) for u in marked]
        answers = [any_answer(given, named(q), q, case.metric, case.alpha_h) for q in questions]
        given.assume(all_of(a <= b for a, b in pairwise(answers)))
        return replace(case, opening=list(zip(questions, answers, strict=True)))
