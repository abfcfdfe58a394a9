"""Why the rare mass cannot be left out of the accuracy theorems."""

from submetric_spec.claims import Claim, Clause, Erratum, Expected, Flaw, Subject
from submetric_spec.logic import Number
from submetric_spec.papers import TSEPENEKAS
from submetric_spec.tsepenekas import hard_instances as shared
from submetric_spec.tsepenekas.hard_instances import blind_error


def least_error_from_samples(
    elements: int, mass: Number, samples: int, tolerance: Number, scale: Number = 1
) -> Number:
    """The Bayes error on Theorem 2's instance: the test element was not drawn, and a guess misses.

    >>> least_error_from_samples(4, mass=1, samples=1, tolerance=0.25)
    0.375
    """
    unseen = mass * (1 - mass / elements) ** samples + (1 - mass) * mass**samples
    return unseen * blind_error(tolerance, scale)


THM_2 = Claim(
    id="tsepenekas.thm-2",
    paper=TSEPENEKAS,
    section="1.2",
    later_number="Theorem 2.3",
    title="no free lunch",
    statement="Let one group be a single element. In the other, c rare elements share a mass p, "
    "one more has the rest, and all are s apart. Draw sigma independently and uniformly from "
    "[0, s]. With N samples, the least chance of an error above t is max(0, 1 - 2t/s) "
    "(p (1 - p/c)^N + (1 - p) p^N). For c >= N s/t that is at least p - 3t/s.",
    uses=("tsepenekas.def-pac", "tsepenekas.def-rare"),
    code=("submetric.tsepenekas.hard_instances.rare_instance", shared.RUN),
    erratum=Erratum(
        Flaw.CONVENTION,
        printed="For any epsilon below 1, any learner errs by omega(epsilon) with chance "
        "Omega(max(p, p') - epsilon). The proof has one instance, with p = s = 1, and takes a "
        "uniform guess for the best. The first version's group is uniform on a countably infinite "
        "set, which no distribution is. The NeurIPS version's equation (1) adds epsilon for the "
        "test elements that were sampled.",
        witness=f"{shared.SHARED_WITNESS} With 4 elements, one sample and epsilon = 1/4, equation "
        "(1) gives the best learner an error of 5/8, where it has 3/8.",
        repair="The claim is that some instance is this hard, not every one. The group has c "
        f"elements, and those sampled add no error. {shared.SHARED_REPAIR}",
        survives="The conclusion, with an explicit bound, and for any rare mass p that is 1 or at "
        "most 1 - delta.",
    ),
    clauses=(
        shared.UNIFORM_GUESS,
        shared.HARD_AT_ANY_EPSILON,
        Clause(
            "sampled_elements_add_to_the_error",
            Subject.MATHEMATICS,
            "If the test element was sampled with chance epsilon, the best learner's error is "
            "(1 - epsilon) times its error on the others, plus epsilon.",
            Expected.REFUTED,
        ),
        shared.VALID_SIGMA,
        shared.BEST_GUESS,
        Clause(
            "the_rare_mass_is_as_stated",
            Subject.CODE,
            "If p/c < delta, epsilon < s, and p is 1 or at most 1 - delta, then rare_instance has "
            "rare masses 0 and p.",
        ),
        Clause(
            "the_best_of_all_learners_has_the_stated_error",
            Subject.MATHEMATICS,
            "With sigma on a few levels, of which a guess can cover a share 2t, the least error "
            "of any deterministic learner that asks about samples equals the formula.",
            unchecked=shared.EVERY_LEARNER,
        ),
        Clause(
            "enough_elements_make_it_nearly_the_rare_mass",
            Subject.MATHEMATICS,
            "For c >= N s/t, the formula is at least p - 3t/s.",
            unchecked="Beyond the values listed, this rests on (1 - x)^N >= 1 - N x.",
        ),
        shared.FAIR_RUN,
        Clause(
            "no_algorithm_beats_it_when_run",
            Subject.CODE,
            "Under run_learner, Simple-Alg, QueryOpt-Alg and a learner that guesses the middle err "
            "at least as often as the formula says. The last errs no more often.",
        ),
    ),
)
