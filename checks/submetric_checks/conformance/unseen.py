"""The mutants that no vector can fail, and why."""

from submetric_checks.conformance.mistakes import Mistake

LEGAL = "the protocol allows their results and their questions"

UNSEEN = {
    LEGAL: {
        "binary_insert: puts a newcomer before its ties",
        "ask_estimate: does not clamp below",
        "ask_estimate: does not clamp above",
        "is_unambiguous: keeps a label on the band's edge",
        "nearest_sample: gives a tie to the last",
        "cluster_samples: picks the last",
        "Ledger.learn_order: bounds the nearer by the farther's lower end",
        "Ledger.learn_order: reports a tie",
        "Ledger.learn_range: forgets on a number",
        "Ledger.use_triangles: reports a flat triangle",
        "Ruler._question: cuts the marks at a third",
    },
    "they only put off questions until the result needs them": {
        "ask_about_proxies: asks only about the first two groups",
    },
    "they concern an option of the Python functions": {
        "learn_from_samples: is never lazy",
        "learn_from_representatives: is never lazy",
        "learn_from_representatives: ignores the caller's order",
        "cluster_samples: offers only the first two",
    },
    "they concern input that the protocol never sends": {
        "require_spacing: takes gaps of just 2 alpha_H",
        "require_spacing: skips the first gap",
        "learn_relaxed_pac_submetric: draws before it looks",
    },
    "they concern a ruler's alpha_h or skips, which conform never sends": {
        "Ruler._learn: allows a number 99/100 of its noise",
        "Ruler._learn: allows a number 9/10 of its noise",
        "Ruler._learn: takes too close as within 99/100 of alpha_H",
        "Ruler._learn: takes too close as within alpha_H/2",
        "Ruler._learn: takes farther as farther by alpha_H",
        "Ruler._marks_inside: asks a skipped comparison again",
    },
    "they concern a ruler's reasons, or its bounds before the last answer": {
        "Ledger.learn_order: forgets the mark's own answer",
        "Ruler._learn: keeps stale bounds",
        "Ruler._close: learns as it is read",
    },
    "they concern answers that a ruler did not ask for, which conform never sends": {
        "Record._reversals: reports any repeat",
        "Ruler._close: hears an early order as an order by alpha/4",
        "Ruler._keep_if_early: hears an early too close as farther",
        "Ruler._marks_inside: asks an early comparison again",
    },
    "they change only a warning or an attribute": {
        "_warn_unless_possible: warns of a legal arbiter",
        "largest_gap: leaves out the gap up to 1, as printed",
    },
}


def why_unseen(mistake: Mistake) -> str | None:
    return next((reason for reason, labels in UNSEEN.items() if mistake.label in labels), None)
