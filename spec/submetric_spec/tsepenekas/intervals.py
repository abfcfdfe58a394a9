"""The interval that M1, M2 and the answers allow. The result is ours, not the paper's."""

from submetric_spec.claims import Claim, Clause, Subject

ACROSS_INTERVAL = Claim(
    id="ext.across-interval",
    paper=None,
    section=None,
    title="the interval across groups",
    statement="Over the answered pairs (a, b), sigma(x, y) is at least 0 and the largest "
    "sigma(a, b) - d(x, a) - d'(y, b), and at most the smallest sigma(a, b) + d(x, a) + d'(y, b). "
    "If no answers conflict, each value between is that of some sigma with properties M1 and M2 "
    "that gives the same answers, so they allow nothing narrower.",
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
            "If an interval holds sigma(x, y), so does its overlap with that of one more answer.",
            unchecked="The induction over the answers.",
        ),
        Clause(
            "one_more_answer_keeps_the_ends_valid",
            Subject.MODEL,
            "If both ends, as functions of (x, y), satisfy M1 and M2, they still do after one more "
            "answer. So does any constant clipped to them.",
            unchecked="The induction over the answers.",
        ),
        Clause(
            "the_ends_repeat_each_answer",
            Subject.MODEL,
            "At an answered pair, its own answer's interval is that one value, and the interval "
            "of any answer that does not conflict with it holds that value.",
        ),
        Clause(
            "holds_the_truth",
            Subject.CODE,
            "similarity_interval holds sigma(x, y), for any sigma with properties M1 and M2.",
        ),
        Clause(
            "cannot_be_narrowed",
            Subject.CODE,
            "If no answers conflict, any constant clipped to similarity_interval is a sigma with "
            "properties M1 and M2 that gives every answer. That reaches each value inside.",
        ),
        Clause(
            "agrees_with_listing_every_sigma",
            Subject.CODE,
            "Where answered pairs share elements too, no conflict is listed if and only if some "
            "valid sigma gives the answers, and the interval is then the range of those sigmas. "
            "With no answers it is from 0 to infinity.",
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
            "Among three groups, a learner's interval is that of all its answers about the two "
            "groups in question, in their order unless sigma is symmetric, and of no others.",
        ),
    ),
    note="M1 and M2 link no two pairs of groups, so a third group's answers cannot narrow it.",
)
