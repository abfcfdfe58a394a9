"""What the manual calls a claim, and where it puts it."""

import re
from unicodedata import lookup

from submetric_spec.claims import Claim

KINDS = {
    "def": "Definition",
    "assumption": "Assumption",
    "alg": "Algorithm",
    "thm": "Theorem",
    "lemma": "Lemma",
    "cor": "Corollary",
    "prop": "Proposition",
    "obs": "Observation",
    "remark": "Remark",
    "sec": "Section",
}


def prefix(claim: Claim) -> str:
    return claim.id.partition(".")[0]


def number(claim: Claim) -> str | None:
    """As the paper's first version prints it, such as "Theorem 14", if it does."""
    kind, _, digits = claim.id.partition(".")[2].partition("-")
    return f"{KINDS[kind]} {digits}" if claim.paper and re.fullmatch(r"[\d.]+", digits) else None


def greek(text: str) -> str:
    """For titles and captions, which are plain text."""
    letters = "alpha|beta|gamma|delta|epsilon|zeta|rho|sigma"
    return re.sub(rf"\b({letters})(?![a-z])", lambda m: lookup(f"greek small letter {m[0]}"), text)


def heading(claim: Claim) -> str:
    if number(claim):
        return f"{number(claim)} ({greek(claim.title)})"
    return greek(claim.title[0].upper() + claim.title[1:])


def short(claim: Claim) -> str:
    return number(claim) or claim.title


def author(claim: Claim) -> str:
    return claim.paper.citation.partition(",")[0] if claim.paper else "Our own results"


def page(claim: Claim) -> str:
    """Each entry is a page, so that a search result can name it."""
    return f"claims/{claim.id}"


def section_page(claim: Claim) -> str:
    section = (claim.section or "").lower().replace(" ", "-")
    return f"claims/{prefix(claim)}-{section}" if section else f"claims/{prefix(claim)}"
