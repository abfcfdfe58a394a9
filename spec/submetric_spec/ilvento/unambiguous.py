"""Training labels from a relaxed arbiter, without those that its error could have flipped."""

from submetric_spec.logic import Number, absolute


def is_unambiguous(label: Number, threshold: Number, alpha_h: Number) -> bool:
    """Definition 22's rule, which goes by the noisy label."""
    return absolute(label - threshold) > 2 * alpha_h


def is_clear(distance: Number, threshold: Number, alpha_h: Number) -> bool:
    """The repaired definition, which goes by the true distance. Whoever is clear is unambiguous."""
    return absolute(distance - threshold) >= 4 * alpha_h
