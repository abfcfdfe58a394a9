"""Where we depart from Tsepenekas and Brugere's text, by cause, with the most serious first."""

from submetric_spec.claims import Finding, Grade

SMALL_DILATION = Finding(
    "small-dilation",
    Grade.CHANGES_RESULT,
    title="A dilation factor below 1 costs more than a constant factor in queries",
    printed="Remark 11 says that any constant factor may replace Algorithm 1's 8, with accuracy "
    "and queries changed by a constant factor only.",
    witness="Take rho < 1, and far more than N^2 equally likely elements, all epsilon apart. "
    "Nothing is rare, but each distinct sample is a representative. They number about N = "
    "(2/delta) ln(1/delta), which is no constant times 1/delta: among a trillion elements, 47 at "
    "delta = 1/10, and 922 at 1/100.",
    repair="For the bound on queries, ask that rho >= 1.",
    survives="Every theorem, and the factors 8 and 2 that the paper uses. The accuracy holds at "
    "every rho, and no rho asks more than Simple-Alg does.",
)

UNIFORM_GUESS = Finding(
    "uniform-guess",
    Grade.SLIP,
    title="The best blind guess is the middle, not a uniform one",
    printed="The proofs of Theorems 2 and 4 say that, at a pair which was not asked about, the "
    "best that a learner can do is to guess uniformly at random.",
    witness="At a tolerance of 1/4, a uniform guess misses with probability 9/16, and the guess "
    "1/2 with probability 1/2.",
    repair="Take the middle of the range as the best guess.",
    survives="Both theorems. The middle also misses with probability 1 - O(epsilon), which is all "
    "that the proofs need.",
)

SAMPLED_ELEMENTS = Finding(
    "sampled-elements",
    Grade.SLIP,
    title="The NeurIPS proof of Theorem 2 counts sampled elements as errors",
    printed="Its equation (1) adds epsilon to the probability of an error, for the test elements "
    "that were among the samples. The text before it says that their values are known exactly.",
    witness="With 4 elements, one sample and epsilon = 1/4, equation (1) gives the best learner an "
    "error of 5/8, where it has 3/8.",
    repair="Leave that term out.",
    survives="The theorem, since what remains is still 1 - O(epsilon).",
)
