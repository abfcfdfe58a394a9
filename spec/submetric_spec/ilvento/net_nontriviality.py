"""For how many pairs a net keeps a given fraction of the distance."""

from collections.abc import Mapping

from submetric_spec.claims import Claim, Clause, Expected, Subject
from submetric_spec.ilvento import findings
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.submetrics import keeps
from submetric_spec.logic import Distance, Number, T


def far_enough(gamma: Number, fraction: Number, contraction: Number = 0) -> Number:
    """The distance zeta beyond which a gamma-net keeps `fraction`, which must be below 1."""
    return (2 * gamma + contraction) / (1 - fraction)


def surely_kept(p: Number, covered: Number) -> Number:
    """Lemma 5's p - (1 - w)^2."""
    return p - (1 - covered) * (1 - covered)


def keeps_far_pairs(
    submetric: Distance[T],
    metric: Distance[T],
    distribution: Mapping[T, Number],
    beta: Number,
    fraction: Number,
    zeta: Number,
) -> bool:
    """Definition 5, counting only pairs at least `zeta` apart, which is stronger.

    In a small universe the pairs (u, u) weigh so much that Definition 5 would pass a false bound.
    """
    return beta <= weight_of_pairs(
        distribution,
        lambda u, v: (metric(u, v) >= zeta) & keeps(submetric(u, v), metric(u, v), fraction),
    )


_EXACT = ("submetric.ilvento.baseline.ask_every_distance",)
_ROUNDED = ("submetric.ilvento.merging.LabelledSubmetric",)
_USES = ("ilvento.def-5", "ilvento.def-6", "ilvento.def-15")
_NOTE = (
    "It needs c < 1. A pair is far if it is at least as far apart as the premise asks. Only far "
    "pairs count as kept, which is stricter than Definition 5."
)
_FAR_PAIR = Clause(
    "a_far_pair_keeps_its_share",
    Subject.CODE,
    "For any c in [0, 1), if r is within gamma of u or of v, and D(u, v) >= 2 gamma / (1 - c), "
    "then representative_submetric keeps c times D(u, v).",
)
_FAR_PAIR_ROUNDED = Clause(
    "a_far_pair_keeps_its_share",
    Subject.CODE,
    "For any c in [0, 1), if r is within gamma of u or of v, its labels contract D_r by at most "
    "alpha', and D(u, v) >= (2 gamma + alpha') / (1 - c), then underestimator_submetric keeps c "
    "times D(u, v).",
)
_COUNTING = Clause(
    "few_far_pairs_escape_the_net",
    Subject.MATHEMATICS,
    "If far pairs weigh at least p and the net covers at least w, then far pairs with a covered "
    "member weigh at least p - (1 - w)^2.",
)
_ONE_REPRESENTATIVE = Clause(
    "one_representative_is_enough",
    Subject.MATHEMATICS,
    "Under these premises, the conclusion holds for the D'_r of some single representative, as the "
    "text has it.",
    Expected.REFUTED,
)


def _on_the_code(submetric: str, weight: str) -> Clause:
    sentence = f"The far pairs at which {submetric} keeps c times D weigh at least {weight}."
    return Clause("is_nontrivial_on_finite_distributions", Subject.CODE, sentence)


LEMMA_18 = Claim(
    id="ilvento.lemma-18",
    section="6.4.1",
    title="nontriviality of a net",
    statement="If R is a gamma-net for everyone and D is (p, 2 gamma / (1 - c))-diffuse, then D_R "
    "is (p, c)-nontrivial.",
    uses=(*_USES, "ilvento.def-8", "ilvento.lemma-4"),
    code=_EXACT,
    clauses=(_FAR_PAIR, _on_the_code("the D_R of ask_every_distance", "p")),
    note=_NOTE,
)

COR_18_1 = Claim(
    id="ilvento.cor-18.1",
    section="6.4.1",
    title="a full net, with underestimators",
    statement="If R is a gamma-net for everyone, its underestimators have maximum contraction "
    "alpha', and D is (p, (2 gamma + alpha') / (1 - c))-diffuse, then D'_R is (p, c)-nontrivial.",
    findings=(findings.ONE_REPRESENTATIVE,),
    uses=(*_USES, "ilvento.def-8", "ilvento.cor-17.3", "ilvento.lemma-18"),
    code=_ROUNDED,
    clauses=(_ONE_REPRESENTATIVE, _FAR_PAIR_ROUNDED, _on_the_code("a LabelledSubmetric", "p")),
    note=_NOTE,
)

LEMMA_5 = Claim(
    id="ilvento.lemma-5",
    section="6.4.1",
    title="nontriviality of a partial net",
    statement="If R is a gamma-net for weight w and D is (p, 2 gamma / (1 - c))-diffuse, then D_R "
    "is (p - (1 - w)^2, c)-nontrivial.",
    uses=(*_USES, "ilvento.def-8", "ilvento.lemma-4"),
    code=_EXACT,
    clauses=(
        _FAR_PAIR,
        _COUNTING,
        _on_the_code("the D_R of ask_every_distance", "p - (1 - w)^2"),
    ),
    note=_NOTE,
)

_IS_A_SUBMETRIC = Clause(
    "is_an_alpha_submetric",
    Subject.CODE,
    "A LabelledSubmetric of alpha-consistent underestimators is an alpha-submetric.",
)

COR_5_1 = Claim(
    id="ilvento.cor-5.1",
    section="6.4.1",
    title="a partial net with underestimators",
    statement="If R is a gamma-net for weight w, its alpha-consistent underestimators have maximum "
    "contraction alpha', and D is (p, (2 gamma + alpha') / (1 - c))-diffuse, then the "
    "alpha-submetric D'_R is (p - (1 - w)^2, c)-nontrivial.",
    findings=(findings.ONE_REPRESENTATIVE,),
    uses=(*_USES, "ilvento.def-8", "ilvento.cor-10.2", "ilvento.cor-17.3", "ilvento.lemma-5"),
    code=_ROUNDED,
    clauses=(
        _ONE_REPRESENTATIVE,
        _FAR_PAIR_ROUNDED,
        _COUNTING,
        _on_the_code("a LabelledSubmetric", "p - (1 - w)^2"),
        _IS_A_SUBMETRIC,
    ),
    note=_NOTE,
)

COR_5_2 = Claim(
    id="ilvento.cor-5.2",
    section="6.4.1",
    title="nontriviality by covered far pairs",
    statement="Let R be a gamma-net for V, with alpha-consistent underestimators of maximum "
    "contraction alpha'. If with probability at least p a pair has a member in V and is more than "
    "(2 gamma + alpha') / (1 - c) apart, then the alpha-submetric D'_R is (p, c)-nontrivial.",
    findings=(findings.ONE_REPRESENTATIVE,),
    uses=(*_USES, "ilvento.cor-10.2", "ilvento.cor-17.3"),
    code=_ROUNDED,
    clauses=(
        _ONE_REPRESENTATIVE,
        _FAR_PAIR_ROUNDED,
        _on_the_code("a LabelledSubmetric", "as much as those with a member in V"),
        _IS_A_SUBMETRIC,
    ),
    note=_NOTE + " Pairs at exactly that distance are checked too, though the text omits them.",
)
