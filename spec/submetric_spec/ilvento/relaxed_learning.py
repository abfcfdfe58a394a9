"""The whole learner, from a relaxed arbiter."""

from submetric_spec.logic import Number


def vote_error(alpha_t: Number, alpha_h: Number) -> Number:
    """Our bound on |h_r - D_r|: the rounding, and 4 alpha_h for each member of the pair."""
    return alpha_t + 8 * alpha_h
