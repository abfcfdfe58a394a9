"""The error that no algorithm can avoid with a relaxed arbiter."""

from submetric_spec.claims import Claim, Clause, Role, Subject

_SAME_ANSWERS = (
    "The step to every algorithm: one that gets the same answers under both metrics returns the "
    "same value under both. If it is randomised, it then fails under one of them with probability "
    "at least 1/2."
)

SEC_7 = Claim(
    id="ilvento.sec-7",
    section="7",
    title="the least error from one representative",
    statement="Let 2 alpha_L + 4 alpha_H <= 1, and take any algorithm that asks a relaxed arbiter "
    "only about distances from one representative r. If it always returns an alpha-submetric that "
    "contracts D_r by at most c_max, then alpha + c_max >= 4 alpha_H. Asking for every distance "
    "from r makes each of them 2 alpha_H, so a smaller alpha costs more contraction.",
    uses=("ilvento.def-4", "ilvento.def-12", "ilvento.def-19", "ilvento.def-20", "ilvento.def-21"),
    code=("submetric.relaxed_arbiters.ask_estimate", "submetric.ilvento.submetrics.subtract_alpha"),
    clauses=(
        Clause(
            "one_representative_errs_by_4_alpha_h_in_all",
            Subject.MATHEMATICS,
            "Let 2 alpha_L + 4 alpha_H <= 1 and alpha + c_max < 4 alpha_H. There are two metrics "
            "on r, x and y, and for each query about distances from r, one answer that is legal "
            "under both. Any value at (x, y) overestimates the first by more than alpha, or "
            "contracts the second's D_r by more than c_max.",
            unchecked=_SAME_ANSWERS,
        ),
        Clause(
            "any_queries_err_by_2_alpha_h_in_all",
            Subject.MATHEMATICS,
            "Let alpha_L + 2 alpha_H <= 1 and alpha + c_max < 2 alpha_H. There are two metrics on "
            "x and y, and for every query, one answer that is legal under both. Any value at "
            "(x, y) overestimates the first by more than alpha, or contracts the second by more "
            "than c_max.",
            unchecked=_SAME_ANSWERS,
        ),
        Clause(
            "subtracting_trades_one_error_for_the_other",
            Subject.CODE,
            "The first bound is attained. Label u and v by ask_estimate from r, and let "
            "subtract_alpha take off any t from 0 to 2 alpha_H. The result overestimates D by at "
            "most 2 alpha_H - t, and contracts D_r by at most 2 alpha_H + t.",
        ),
        Clause(
            "asking_about_the_pair_errs_by_at_most_alpha_h",
            Subject.CODE,
            "The second bound is attained. Asked about u and v themselves, ask_estimate "
            "overestimates D by at most alpha_H, and contracts it by at most alpha_H.",
            role=Role.TIGHTNESS,
        ),
    ),
    differs="The text says, in passing, that an alpha below 2 alpha_H takes post-processing and a "
    "trade-off in nontriviality. It defines neither, so this statement is our reading. We measure "
    "the trade-off as contraction, and add the premise of one representative, as in Algorithm 9 "
    "and Proposition 23. Some such premise is needed: by the last clause, a real query about "
    "every pair gives an alpha_H-submetric with nothing subtracted.",
)
