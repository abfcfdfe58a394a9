"""Combining submetrics."""

from submetric_spec.claims import Claim, Clause, Subject

_MAXMERGE = "submetric.ilvento.merging.maxmerge"

LEMMA_10 = Claim(
    id="ilvento.lemma-10",
    section="3",
    title="any mix of submetrics is one",
    statement="Given submetrics of D, let each ordered pair take its value from any one of them. "
    "The result is a submetric of D.",
    uses=("ilvento.def-4",),
    code=("submetric_spec.ilvento.submetrics.is_submetric", _MAXMERGE),
    clauses=(
        Clause(
            "a_mix_keeps_the_larger_error",
            Subject.MATHEMATICS,
            "Whichever of any number of submetrics each ordered pair takes its value from, the mix "
            "overestimates by no more than the largest of their errors.",
        ),
    ),
    note="The mix need not be symmetric, nor obey the triangle inequality.",
)

COR_10_1 = Claim(
    id="ilvento.cor-10.1",
    section="3",
    title="maxmerge",
    statement="The maxmerge of submetrics of D, their largest value at each pair, is a submetric "
    "of D.",
    uses=("ilvento.lemma-10",),
    code=(_MAXMERGE,),
    clauses=(
        Clause(
            "never_overestimates",
            Subject.MATHEMATICS,
            "At any pair, maxmerge of any number of 0-submetrics is a 0-submetric.",
        ),
        Clause(
            "keeps_the_best_distance",
            Subject.MATHEMATICS,
            "At any pair, maxmerge of any number of submetrics is the largest of their values.",
        ),
    ),
)

COR_10_2 = Claim(
    id="ilvento.cor-10.2",
    section="3",
    title="maxmerge keeps alpha",
    statement="The maxmerge of alpha-submetrics of D is an alpha-submetric of D.",
    uses=("ilvento.cor-10.1",),
    code=(_MAXMERGE,),
    clauses=(
        Clause(
            "errors_do_not_add_up",
            Subject.MATHEMATICS,
            "At any pair, maxmerge of any number of alpha-submetrics is an alpha-submetric.",
        ),
    ),
)

DEF_15 = Claim(
    id="ilvento.def-15",
    section="3",
    title="representative set submetric",
    statement="For a non-empty set R of representatives, D_R is the maxmerge of the D_r, and "
    "D'_R is the maxmerge of the D'_r.",
    uses=("ilvento.def-12", "ilvento.def-14", "ilvento.cor-10.1"),
    code=(
        "submetric.ilvento.merging.LabelledSubmetric",
        "submetric.ilvento.baseline.ask_every_distance",
        _MAXMERGE,
    ),
    clauses=(
        Clause(
            "labels_give_the_largest_difference",
            Subject.CODE,
            "For any labels, LabelledSubmetric gives the largest |f_r(u) - f_r(v)| over R.",
        ),
        Clause(
            "the_baseline_gives_d_r_exactly",
            Subject.CODE,
            "ask_every_distance returns D_R exactly, from |R| (N - 1) real queries and no others "
            "(the naive method of section 4).",
        ),
    ),
)
