"""What the learners cost, in examples and in calls. The paper says only that it is polynomial."""

from fractions import Fraction

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.ilvento.random_representatives import representative_count
from submetric_spec.logarithms import ceil_times_ln
from submetric_spec.logic import Number


def most_representatives(b: Number, delta: Number) -> int:
    """n: the draws that Algorithms 8 and 12 make for representatives."""
    return representative_count(b, Fraction(delta) / 2)


def sample_bound(
    hypotheses: int, thresholds: int, b: Number, epsilon: Number, delta: Number
) -> int:
    """Our explicit form of the sample size of Theorems 20 and 27, for a class of |H| hypotheses.

    >>> sample_bound(100, 5, Fraction(1, 4), Fraction(1, 10), Fraction(1, 10))
    21782
    """
    parts = 2 * most_representatives(b, delta) * thresholds
    return ceil_times_ln(parts / Fraction(epsilon), parts * hypotheses / Fraction(delta))


_TRAINING = "submetric.ilvento.generalising.train_by_asking"
_EXACT = "submetric.ilvento.generalising.learn_pac_submetric"
_RELAXED = "submetric.ilvento.relaxed_learning.learn_relaxed_pac_submetric"

_N = "Let n be (1/b) ln(2 / (b delta)), rounded up. "
_EVERY_SIZE = "The bounds for every size. They follow from the loops of Algorithms 6 to 8."
_NOT_TIME = (
    "The paper states a polynomial running time, which we do not check. This count of calls is "
    "ours, and is for our repaired algorithm. It leaves out the work in and between the calls."
)
_EXPLICIT = "The explicit size is ours, and is for the two learners that ship."


def _calls(learners: str, epsilon_parts: str, delta_parts: str) -> tuple[Clause, ...]:
    return (
        Clause(
            "learner_calls_within_bounds",
            Subject.CODE,
            f"It calls a threshold learner at most {learners} times. Each call is allowed an error "
            f"of at least epsilon / ({epsilon_parts}) and a failure probability of at least delta "
            f"/ ({delta_parts}), and gets no more examples than the learner asks for (our bounds).",
            unchecked=_EVERY_SIZE,
        ),
        Clause(
            "hypothesis_calls_within_bounds",
            Subject.CODE,
            f"Training, followed by evaluating the result at one pair, calls the hypotheses at "
            f"most 2 {learners} times in all (our bound).",
            unchecked=_EVERY_SIZE,
        ),
    )


THM_16_CALLS = Claim(
    id="ilvento.thm-16-calls",
    section="5.2",
    title="the calls behind Theorem 16's running time",
    statement="Algorithm 6 makes O(|T|) calls to learners and hypotheses. A learner's 1/epsilon "
    "and 1/delta are at most 2 |T| times those of the whole algorithm.",
    uses=("ilvento.alg-2", "ilvento.alg-6"),
    code=(_TRAINING,),
    clauses=_calls("(|T| - 1)", "2 |T|", "|T|"),
    differs=_NOT_TIME,
)

THM_17_CALLS = Claim(
    id="ilvento.thm-17-calls",
    section="5.2",
    title="the calls behind Theorem 17's running time",
    statement="Algorithm 7 makes O(|R| |T|) calls to learners and hypotheses. A learner's "
    "1/epsilon and 1/delta are at most 2 |R| |T| times those of the whole algorithm.",
    uses=("ilvento.alg-7", "ilvento.thm-16-calls"),
    code=("submetric.ilvento.combining.combine_representatives", _TRAINING),
    clauses=_calls("|R| (|T| - 1)", "2 |R| |T|", "|R| |T|"),
    differs=_NOT_TIME,
)

_DRAWN_CALLS = (
    "makes O(n |T|) calls to learners and hypotheses. A learner's 1/epsilon and 1/delta are at "
    "most 2 n |T| times those of the whole algorithm."
)

THM_19_CALLS = Claim(
    id="ilvento.thm-19-calls",
    section="6.5",
    title="the calls behind Theorem 19's running time",
    statement=f"{_N}Algorithm 8 {_DRAWN_CALLS}",
    uses=("ilvento.alg-8", "ilvento.thm-17-calls"),
    code=(_EXACT,),
    clauses=_calls("n (|T| - 1)", "2 n |T|", "2 n |T|"),
    differs=_NOT_TIME,
)

THM_26_CALLS = Claim(
    id="ilvento.thm-26-calls",
    section="7.2",
    title="the calls behind Theorem 26's running time",
    statement=f"{_N}Algorithm 12 {_DRAWN_CALLS}",
    uses=("ilvento.alg-12", "ilvento.thm-19-calls"),
    code=(_RELAXED,),
    clauses=THM_19_CALLS.clauses,
    differs=_NOT_TIME,
)

_SAMPLES = (
    "draws n individuals and one sample. The sample is polynomial in n, |T|, 1/epsilon and "
    "1/delta, with FiniteClassLearner or BallLearner."
)
_DRAWS = Clause(
    "draws_within_bounds",
    Subject.CODE,
    "With FiniteClassLearner on |H| hypotheses, it draws at most n + (2 n |T| / epsilon) "
    "ln(2 n |T| |H| / delta) individuals, rounded up. With BallLearner, take |H| = 1 (our bound).",
    unchecked=_EVERY_SIZE,
)
_OWN_LEARNER = " For a user's learner, a polynomial sample size is part of the assumption."

THM_20_SAMPLES = Claim(
    id="ilvento.thm-20-samples",
    section="6.5.1",
    title="Theorem 20's sample size",
    statement=f"{_N}Algorithm 8 {_SAMPLES}",
    uses=("ilvento.assumption-1", "ilvento.thm-19-calls", "ilvento.thm-20"),
    code=(_EXACT, f"{__name__}.sample_bound"),
    clauses=(_DRAWS,),
    differs=_EXPLICIT,
    note="The paper writes 1/alpha for |T|. If no gap is below alpha, then |T| <= 1/alpha + 1."
    + _OWN_LEARNER,
)

THM_27_SAMPLES = Claim(
    id="ilvento.thm-27-samples",
    section="7.2",
    title="Theorem 27's sample size",
    statement=f"{_N}Algorithm 12 {_SAMPLES}",
    uses=("ilvento.assumption-2", "ilvento.thm-26-calls"),
    code=(_RELAXED, f"{__name__}.sample_bound"),
    clauses=(_DRAWS,),
    differs=_EXPLICIT + " Our Algorithm 12 draws a third of the paper's sample.",
    note="The paper writes 1/alpha_H for |T|. Every gap exceeds 2 alpha_H, so |T| < 1/(2 alpha_H) "
    "+ 1." + _OWN_LEARNER,
)
