"""The publications that the claims come from. The headings are ours."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Paper:
    citation: str
    url: str
    sections: dict[str, str] = field(hash=False)  # number to heading, in the paper's order
    #: The order of a section's items, where it is not definitions, algorithms, then results.
    order: dict[str, str] = field(hash=False)
    later_version: str | None = None  # the citation of a version that numbers things differently


ILVENTO = Paper(
    citation='Ilvento, "Metric Learning for Individual Fairness" (2019), arXiv:1906.00250',
    url="https://arxiv.org/abs/1906.00250",
    sections={
        "1": "Introduction",
        "1.1": "The arbiter",
        "1.2": "Contributions",
        "1.3": "Submetrics",
        "1.4": "Submetrics from judgments",
        "1.5": "Choosing representatives",
        "1.6": "Generalising",
        "1.7": "The relaxed model in outline",
        "2": "Related work",
        "3": "Further definitions",
        "4": "Orderings and thresholds",
        "4.1": "Building an ordering",
        "4.2": "Labelling an ordering",
        "5": "Generalising to new individuals",
        "5.1": "Learning thresholds",
        "5.2": "From thresholds to submetrics",
        "6": "Choosing representatives",
        "6.1": "Using known structure",
        "6.2": "Random representatives",
        "6.3": "What a net keeps",
        "6.4": "Density and diffusion",
        "6.4.1": "Nontriviality of nets",
        "6.4.2": "How many representatives",
        "6.5": "The whole learner",
        "6.5.1": "Queries for the training data",
        "7": "Too close to call",
        "7.1": "Submetrics from a relaxed arbiter",
        "7.2": "Generalising from a relaxed arbiter",
        "8.1": "Summary",
        "8.2": "The metric's structure",
        "8.3": "Several arbiters",
        "8.4": "Choosing arbiters",
        "8.5": "How to ask",
        "8.6": "Agreement with the arbiter",
        "8.7": "When learning is hard",
        "8.8": "Comparing submetrics",
    },
    order={
        "1.4": "lemma-1 alg-1 thm-2",
        "1.5": "def-6 lemma-4 def-7 def-8",
        "3": "def-11 def-12 def-13 def-14 lemma-8 prop-9 lemma-10 cor-10.1 cor-10.2 def-15 sec-3",
        "4.2": "alg-4 lemma-13 thm-14 alg-5 thm-15",
        "5.2": "alg-6 thm-16 thm-16-calls alg-7 thm-17 thm-17-calls cor-17.1 cor-17.2",
        "6.4.1": "lemma-18 cor-18.1 lemma-5 cor-5.1 cor-5.2",
        "7.1": "alg-9 thm-21 alg-10 thm-22 prop-23",
        "7.2": "def-22 alg-11 lemma-24 assumption-2 alg-12 lemma-25 thm-26 thm-26-calls thm-27 "
        "thm-27-samples sec-7.2",
    },
)

TSEPENEKAS = Paper(
    citation='Tsepenekas and Brugere, "Comparing Apples to Oranges: Learning Similarity Functions '
    'for Data Produced by Different Distributions" (2022), arXiv:2208.12731',
    url="https://arxiv.org/abs/2208.12731",
    sections={
        "1": "Introduction",
        "1.1": "Groups and the goal",
        "1.2": "The main results",
        "1.3": "Related work",
        "2": "The theory",
        "2.1": "Asking about all samples",
        "2.2": "Asking about representatives",
        "3": "Similarities for the experiments",
        "3.1": "Experiments on synthetic data",
        "3.2": "Experiments on real data",
        "NeurIPS A": "The later version's similarity",
    },
    order={"2.2": "alg-1 thm-7 def-8 lemma-9 lemma-10 remark-11 cor-12"},
    later_version="Tsepenekas, Brugere, Lecue and Magazzeni (NeurIPS 2023)",
)

PAPERS = (ILVENTO, TSEPENEKAS)

#: By the start of a claim's id. Our own claims have no paper.
BY_PREFIX = {"ilvento": ILVENTO, "tsepenekas": TSEPENEKAS, "ext": None}
