"""The interval that M1, M2 and the answers allow. The result is ours, not the paper's."""

from submetric_spec.claims import Claim, Clause, Subject

ACROSS_INTERVAL = Claim(
    id="ext.across-interval",
    section=None,
    title="the interval across groups",
    statement="sigma(x, y) is at least 0, and for every answered pair (a, b) it lies between "
    "sigma(a, b) - d(x, a) - d'(y, b) and sigma(a, b) + d(x, a) + d'(y, b). If no answers "
    "conflict, the interval that this leaves is tight: each value in it is taken by some sigma "
    "that has properties M1 and M2 and gives the same answers.",
    uses=("tsepenekas.def-model",),
    code=(
        "submetric.tsepenekas.intervals.similarity_interval",
        "submetric.tsepenekas.intervals.conflicting_answers",
        "submetric.tsepenekas.proxies.LearnedSimilarity.interval",
    ),
    clauses=(
        Clause(
            "one_more_answer_keeps_the_truth_inside",
            Subject.MODEL,
            "If an interval contains sigma(x, y), so does its intersection with the interval that "
            "one more answer gives.",
            unchecked="The induction over the answers.",
        ),
        Clause(
            "one_more_answer_keeps_the_ends_valid",
            Subject.MODEL,
            "If both ends of the interval, as functions of (x, y), satisfy M1 and M2, they still "
            "do after one more answer. So does any constant clipped to them.",
            unchecked="The induction over the answers.",
        ),
        Clause(
            "the_ends_repeat_each_answer",
            Subject.MODEL,
            "At an answered pair, the interval from its own answer is that single value. The "
            "interval from any answer that does not conflict with it contains that value.",
        ),
        Clause(
            "holds_the_truth",
            Subject.CODE,
            "similarity_interval contains sigma(x, y), for any sigma with properties M1 and M2.",
        ),
        Clause(
            "cannot_be_narrowed",
            Subject.CODE,
            "If no answers conflict, any constant clipped to similarity_interval is a sigma with "
            "properties M1 and M2 that gives every answer. So each value in the interval is "
            "attained.",
        ),
        Clause(
            "agrees_with_listing_every_sigma",
            Subject.CODE,
            "Even if answered pairs share elements, no conflict is listed if and only if some "
            "valid sigma gives the answers. The interval is then the range of those sigmas. With "
            "no answers it is from 0 to infinity.",
        ),
        Clause(
            "lists_the_conflicts",
            Subject.CODE,
            "conflicting_answers lists two answers, once, if and only if they differ by more than "
            "the two distances between their pairs.",
        ),
        Clause(
            "a_learner_uses_the_answers_of_the_two_groups",
            Subject.CODE,
            "With three groups, a learner computes an interval from all its answers about the two "
            "groups in question, and from no others. Unless sigma is symmetric, only answers for "
            "the same order of the two groups count.",
        ),
    ),
    note="M1 and M2 constrain each pair of groups separately, so answers about a third group "
    "cannot narrow the interval.",
)
