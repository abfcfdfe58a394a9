"""Several arbiters, who need not agree."""

from submetric_spec.claims import Claim, Clause, Role, Subject

SEC_8_3 = Claim(
    id="ilvento.sec-8.3",
    section="8.3",
    title="minmerge across arbiters",
    statement="Learn a submetric from each arbiter, and take the smallest value at each pair. The "
    "result is a submetric for every one of them, and members can come and go without the others "
    "being asked again.",
    uses=("ilvento.def-4", "ilvento.cor-10.1"),
    code=("submetric.ilvento.panels.minmerge", "submetric.ilvento.panels.Panel"),
    clauses=(
        Clause(
            "stays_below_each_arbiter",
            Subject.CODE,
            "If each arbiter's submetric overestimates that arbiter's metric by at most its own "
            "alpha, then so does their minmerge, for every arbiter at once. The minmerge is the "
            "largest value that exceeds none of the submetrics.",
        ),
        Clause(
            "maxmerge_can_exceed_an_arbiter",
            Subject.CODE,
            "Two exact arbiters put a pair at 1/10 and at 1/5. The maxmerge of the submetrics "
            "learned from them overestimates for the first, and the minmerge does not.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "minmerge_can_break_the_triangle_inequality",
            Subject.CODE,
            "For the lines {0, 1/10, 1} and {0, 1/5, 1}, each submetric is a pseudometric and "
            "their minmerge is not.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "members_change_without_queries",
            Subject.CODE,
            "After any additions and removals, a panel is the minmerge of its members, each "
            "earlier panel is unchanged, and nobody has been asked again.",
        ),
    ),
    note="The text proposes minmerge without a theorem, so this statement is our reading. Section "
    "8.4 also offers maxmerge across arbiters, which is safe only if they agree. A minmerge keeps "
    "no more of a distance than its least member does.",
)
