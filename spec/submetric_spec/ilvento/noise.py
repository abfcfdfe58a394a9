"""The error that a relaxed arbiter's noise causes by itself."""

from submetric_spec.claims import Claim, Clause, Role, Subject

PROP_23 = Claim(
    id="ilvento.prop-23",
    section="7.1",
    title="noise alone can exceed alpha_H",
    statement="Even with a real query for every individual, the representative's submetric can "
    "overestimate by more than alpha_H.",
    uses=("ilvento.def-12", "ilvento.def-19"),
    code=("submetric.ilvento.noise.noise_instance", "submetric.ilvento.noise.ask_every_estimate"),
    clauses=(
        Clause(
            "any_error_below_2_alpha_h_is_possible",
            Subject.CODE,
            "For any error that is below 2 alpha_H and at most 1, the instance's arbiter is legal, "
            "and makes ask_every_estimate put two individuals at distance 0 that far apart.",
        ),
        Clause(
            "the_error_stays_below_2_alpha_h",
            Subject.CODE,
            "With any legal arbiter, ask_every_estimate is less than 2 alpha_H from D_R at every "
            "pair (our bound), and asks once for each representative and other individual.",
            role=Role.TIGHTNESS,
        ),
    ),
    note="This is about one method. The text around it suggests that no method does better "
    "without post-processing, which the proposition does not say. See ilvento.sec-7 for that.",
)
