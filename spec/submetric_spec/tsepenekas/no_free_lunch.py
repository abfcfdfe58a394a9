"""Why the rare mass cannot be left out of the accuracy theorems."""

from submetric_spec.claims import Claim, Clause, Expected, Role, Subject
from submetric_spec.logic import Number
from submetric_spec.tsepenekas import findings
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
    section="1.2",
    later_number="Theorem 2.3",
    title="no free lunch",
    statement="Let one group be a single element. In the other, c rare elements share a mass p, "
    "one more element has the rest, and all are at distance s from each other. Draw sigma "
    "independently and uniformly from [0, s]. With N samples, the least probability of an error "
    "above t is max(0, 1 - 2t/s) (p (1 - p/c)^N + (1 - p) p^N). For c >= N s/t that is at least "
    "p - 3t/s.",
    differs="The paper's bound is asymptotic: an error of omega(epsilon) has probability "
    "Omega(max(p, p') - epsilon). Its proof has one instance, with p = s = 1. We state an exact "
    "bound for a family of such instances, at a stated tolerance t.",
    findings=(findings.UNIFORM_GUESS, findings.SAMPLED_ELEMENTS),
    uses=("tsepenekas.def-pac", "tsepenekas.def-rare"),
    code=("submetric.tsepenekas.hard_instances.rare_instance", shared.RUN),
    clauses=(
        shared.UNIFORM_GUESS,
        Clause(
            "sampled_elements_add_to_the_error",
            Subject.MATHEMATICS,
            "If the test element was sampled with probability epsilon, the best learner's error is "
            "(1 - epsilon) times its error on the others, plus epsilon.",
            Expected.REFUTED,
            finding=findings.SAMPLED_ELEMENTS,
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
            "Let sigma take a few equally likely values, such that the best guess is within t of a "
            "fraction 2t of them. Then the least error of any deterministic learner that asks "
            "about samples equals the formula.",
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
            "the_default_instance_is_the_papers",
            Subject.CODE,
            "By default, rare_instance has the mass 1 and the scale 1, and no further element.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "no_algorithm_beats_it_when_run",
            Subject.CODE,
            "Under run_learner, Simple-Alg, QueryOpt-Alg and a learner that guesses the middle err "
            "at least as often as the formula says. The last of these errs no more often than "
            "that.",
            role=Role.EXAMPLE,
        ),
    ),
    obstacle=shared.OBSTACLE,
    note="The theorem says that some instance is this hard, not every one. Our group is finite, as "
    "in the NeurIPS version; the first version's is uniform on a countably infinite set. The bound "
    "covers any rare mass p that is 1 or at most 1 - delta, and any epsilon once s is above both "
    "2t and epsilon.",
)
