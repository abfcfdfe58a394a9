"""What a repair of a model's scores guarantees. The programme is Dwork et al.'s (2012), and the
extension McShane's (1934).
"""

from submetric_spec.claims import Claim, Clause, Role, Subject

REPAIR = Claim(
    id="ext.repair",
    section=None,
    title="repaired scores are fair to everyone",
    statement="Give some individuals, the anchors, any scores from 0 to 1. Score anyone by the "
    "middle of the highest and the lowest score that is within L D' of each anchor's. If D' is a "
    "pseudometric, no gap between two scores exceeds L D'(u, v), and so if D' is an "
    "alpha-submetric of D, none exceeds L (D(u, v) + alpha). If D' breaks the triangle inequality "
    "by up to t, add L t. Anchors whose own gaps are within L D' keep their scores.",
    uses=("ilvento.def-1", "ext.calibration"),
    code=(
        "submetric.repair.extension.extend",
        "submetric.repair.extension.extend_all",
        "submetric.repair.extension.towards_own",
        "submetric.repair.programme.fair_scores",
        "submetric.repair.anchors.anchor_scores",
    ),
    clauses=(
        Clause(
            "is_lipschitz_for_everyone",
            Subject.CODE,
            "Whatever the anchors' scores are, if the limits of u and of v to each anchor differ "
            "by at most c, then so do the scores that extend gives them. For limits L D', the "
            "triangle inequality gives c = L D'(u, v).",
        ),
        Clause(
            "is_fair_up_to_alpha",
            Subject.CODE,
            "If D'(u, v) <= D(u, v) + alpha, and D' breaks no triangle of u, v and an anchor by "
            "more than t, then with the limits L D' their gap is at most L (D(u, v) + alpha + t).",
        ),
        Clause(
            "stays_from_0_to_1",
            Subject.CODE,
            "If the anchors' scores are from 0 to 1 and no limit is negative, so is every score.",
        ),
        Clause(
            "a_fair_anchor_keeps_its_score",
            Subject.CODE,
            "An anchor whose gap to each other anchor is within its limit gets its own score.",
        ),
        Clause(
            "a_margin_adds_only_itself",
            Subject.CODE,
            "With a margin m, towards_own widens a gap by at most m. It gives back the model's own "
            "score if that is within m / 2 of the extension's.",
        ),
        Clause(
            "a_fair_model_is_unchanged",
            Subject.CODE,
            "On floats, the programme and then the extension give the anchors the model's own "
            "scores, if those are within their limits, however narrowly.",
        ),
        Clause(
            "has_the_least_loss",
            Subject.CODE,
            "No gap that fair_scores leaves exceeds its limit by a trillionth, and its loss is "
            "within a hundred-thousandth of that of the programme with every constraint.",
        ),
        Clause(
            "arrays_give_the_plain_scores",
            Subject.CODE,
            "For each row, extend_all gives what extend or extend_classes gives for it alone, "
            "and all_towards_own what towards_own gives.",
        ),
        Clause(
            "calibration_carries_over",
            Subject.MATHEMATICS,
            "Let each gap be at most L times an estimate, with a lower bound w below it. If the "
            "expert would state a distance below the bound for a share epsilon of pairs, then at "
            "most the share 2 epsilon have a gap above L (D(u, v) + w). Here D is the median of "
            "what the expert would say, and w may differ from pair to pair.",
        ),
    ),
    note="A calibrated metric is no submetric. What carries over is about a share of pairs, at the "
    "calibration's confidence and for people like those calibrated on, and nothing about any one "
    "pair. It holds for the metric that was calibrated: a repair is never tuned to those answers.",
    obstacle="The programme runs in HiGHS, and the bulk extension in numpy, which no prover here "
    "reads. The clauses about extend hold for all sizes, whatever the programme returns.",
)

REPAIR_OF_CLASSES = Claim(
    id="ext.repair-classes",
    section=None,
    title="a repair of several classes",
    statement="For K classes, let s = 2 h (K - h) / K, where h is half of K, rounded down. Extend "
    "each class's probability with the limits L D' / s, and take the nearest distribution. Then no "
    "total variation exceeds L D'(u, v). For two classes s = 1. With three or more, no repair can "
    "always do that for everyone and leave a fair model unchanged. Ours moves a fair model's "
    "anchors at no more loss than taking each the share 1 - 1/s of the way to their mean.",
    uses=("ext.repair",),
    code=(
        "submetric.repair.extension.stretch",
        "submetric.repair.extension.nearest_distribution",
        "submetric.repair.extension.extend_classes",
        "submetric.repair.anchors.anchor_scores",
    ),
    clauses=(
        Clause(
            "lowering_stretches_by_at_most_s",
            Subject.MATHEMATICS,
            "Let two lists of K values differ by at most c in each entry. Lower each list by a "
            "level of its own, but not below 0, so that both have the same sum. Their total "
            "variation is then at most s c.",
        ),
        Clause(
            "the_nearest_distribution_is_such_a_lowering",
            Subject.CODE,
            "nearest_distribution lowers its values by one level, but not below 0, to the sum 1.",
        ),
        Clause(
            "is_lipschitz_in_total_variation",
            Subject.CODE,
            "If the limits of u and of v to each anchor differ by at most c, extend_classes gives "
            "them a total variation of at most c.",
        ),
        Clause(
            "a_fair_model_moves_little",
            Subject.CODE,
            "If a model is fair on the anchors, the loss of its repair there is at most that of "
            "moving each anchor the share 1 - 1/s of the way to their mean.",
        ),
        Clause(
            "no_repair_can_leave_it_unchanged",
            Subject.MATHEMATICS,
            "Three individuals at distance 1 may each be sure of a different class. Any "
            "distribution is at least 2/3 from one of those, though a fourth individual may be 1/2 "
            "from each. So for three classes, no s below 4/3 would do.",
            role=Role.TIGHTNESS,
        ),
    ),
    obstacle="nearest_distribution sorts and sums, and the programme runs in HiGHS. The bound on "
    "the stretch is proved for any number of classes, as mathematics.",
)
