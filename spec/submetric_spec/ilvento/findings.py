"""Where we depart from Ilvento's text, by cause, and with the gravest first."""

from submetric_spec.claims import Finding, Grade

REAL_QUERY_COUNT = Finding(
    "real-query-count",
    Grade.CHANGES_RESULT,
    title="The count of real queries is a product, not a maximum",
    printed="Algorithm 1 asks O(max(1/alpha, log N)) real queries. The proof of Lemma 13 reaches "
    "2^rho log(N / 2^rho), with 2^rho of the order of 1/alpha, and then treats 2^rho as a "
    "constant.",
    witness="Put the individuals on a line in 1/alpha clumps, so that each jump between clumps "
    "needs a binary search of its own. The smallest N at which Algorithm 4 breaks the bound with "
    "the constant C = 1, 2, 4 or 8 is 3, 7, 36 or 1030. Theorem 14 asks only for some algorithm, "
    "and ext.real-query-lower-bound binds every deterministic one. The smallest N at which its "
    "instances break those constants is 17, 769, 327681 or 38654705665.",
    repair="Multiply the two terms. For small alpha and large N, of the order of (1/alpha) "
    "log(alpha N) real queries are both enough and needed.",
    survives="For any fixed alpha the count is O(log N), which is how the rest of the paper uses "
    "it. The bounds on the error and on relative queries stand.",
)

FAR_AFTER_SUBTRACTING = Finding(
    "far-after-subtracting",
    Grade.CHANGES_RESULT,
    title="After subtracting alpha, pairs must be 4 alpha apart, not 3 alpha",
    printed="Corollary 17.2 keeps half the distance of pairs that are more than 2 alpha_T + alpha "
    "apart. Section 5 takes alpha to be alpha_T, so that is 3 alpha.",
    witness="Take three representatives who are 31/100 apart, at alpha = 1/10. A learner may "
    "return 11/50 for each pair. Subtracting alpha leaves 3/25, which is less than half. This is a "
    "witness against the construction, and not against the existence of some other learner.",
    repair="Ask for 4 alpha. The learner may lose one alpha and the subtraction another, and "
    "together they must be at most half the distance.",
    survives="The bound on overestimates stands, and so do Theorem 17 and the constant in "
    "Corollary 19.2.",
)

OVERLAPPING_BANDS = Finding(
    "overlapping-bands",
    Grade.CHANGES_RESULT,
    title="With a relaxed arbiter, the ambiguous bands of neighbouring thresholds overlap",
    printed="An example is left out for a threshold if its label is within 2 alpha_H of it. The "
    "proofs of Lemmas 24 and 25 take these bands to be disjoint when thresholds are more than 2 "
    "alpha_H apart. They conclude that at most one threshold has too few examples, and that the "
    "error is at most 4 alpha_T.",
    witness="A band is 4 alpha_H wide. With alpha_H = 1/10, thresholds at the quarters and m = 1, "
    "three samples at 3/8 leave no example for either 1/4 or 1/2. For the error, take alpha_H = "
    "1/50 and thresholds at the twentieths. Individuals x at 0.421 and y at 0.379 join groups that "
    "are labelled 0.46 and 0.34. The hypothesis 'below 0.4' fits every example kept for 0.3, 0.35, "
    "0.45 and 0.5. So x is put at 0.5 and y at 0.25, which overestimates by 0.208, where 4 alpha_T "
    "is 0.2. This is a witness against the construction, with its slips corrected, and not against "
    "the existence of some other learner.",
    repair="Allow for bands that overlap. Two neighbouring thresholds may then have too few "
    "examples, and the error is less than alpha_T + 8 alpha_H.",
    survives="The error is still O(alpha_T), and below 5 alpha_T. The printed 4 alpha_T holds "
    "whenever alpha_T >= 8 alpha_H / 3. Both statements are for our stronger Assumption 2, and for "
    "our Algorithm 12, which drops no threshold. Section 7.1 is untouched.",
)

DEPENDENT_EXAMPLES = Finding(
    "dependent-examples",
    Grade.CHANGES_RESULT,
    title="With a relaxed arbiter, the examples that are kept are not independent draws",
    printed="Definition 22 removes from the distribution those whose label is near the threshold, "
    "which takes each individual to have one label. The proof of Lemma 24 concludes that the "
    "examples kept are independent draws of what remains, and Assumption 2 asks a learner to work "
    "only on such draws.",
    witness="Algorithm 10's label for an individual depends on who came before. Put u at 17/25 and "
    "v at 18/25, with t = 1/2, alpha_L = 1/20, alpha_H = 1/10 and no noise. Whoever comes first "
    "gives the label to both. So the sample (u, v) keeps neither, and the sample (v, u) keeps "
    "both.",
    repair="Strengthen Assumption 2. The learner must still work when any examples within 4 "
    "alpha_H of the threshold are removed from its sample, and it answers only for the individuals "
    "who are farther from the threshold.",
    survives="Every example that is kept has the right label. A learner that fits its examples "
    "from a finite class meets the stronger assumption with no more draws than before. This is a "
    "gap in the proof: we do not know whether the printed assumption is enough.",
)

BINARY_INSERT = Finding(
    "binary-insert",
    Grade.SLIP,
    title="BinaryInsert's indices",
    printed="BinaryInsert takes the midpoint of the whole list, not of the range (b, e), and keeps "
    "the midpoint in the range that it goes on to search. In Algorithms 3, 9 and 10 it then "
    "inserts at b + 1 or b - 1. Algorithm 10's version also reads from an empty list, and has no "
    "branch for an answer of -1 before its last step.",
    witness="With one member in the list, b = 0, e = 1 and mid = 0, so a farther item makes the "
    "search call itself on (0, 1) again. With only the range corrected, the distances (1, 1/2) "
    "come out in the order (1/2, 0, 1). Algorithm 10 fails at its first insertion.",
    repair="Use the standard binary search, which the proofs describe. Take mid halfway from b to "
    "e, go on from mid + 1, and insert at b. With a relaxed arbiter, stop at the first answer of "
    "-1.",
    survives="Lemma 12 and Theorems 15, 21 and 22 hold for the corrected search.",
)

SHARED_MIDPOINT = Finding(
    "shared-midpoint",
    Grade.SLIP,
    title="SplitList's two halves share their midpoint",
    printed="Algorithms 4 and 5 split a range into O[0, mid] and O[mid, last], until it is at most "
    "alpha wide.",
    witness="Take two individuals at distance 1, with alpha = 1/2. Whichever is the midpoint, one "
    "of the two halves is the whole list again.",
    repair="Stop also when a range has nobody between its ends. A range labels all but its last "
    "member, who starts the next range or, at the end of the list, keeps the answer.",
    survives="The outline in Algorithm 1 is right as printed, and so is Lemma 13's bound on the "
    "error. Algorithm 4 itself ends whenever no two neighbours differ by more than alpha.",
)

MERGE_LOOP = Finding(
    "merge-loop",
    Grade.SLIP,
    title="Algorithm 5's merge stops early",
    printed="The merge stops when the orderings run out, and never empties its waiting list L. "
    "Line 16 refills from an r that nothing binds.",
    witness="With the search corrected, take a representative r and one other individual. The "
    "merge outputs (r, r) and drops the other pair, even if 'all' in line 14 means 'any'.",
    repair="Use the standard merge, which the text asks for. Loop until L is empty, and refill "
    "from the ordering whose pair was just removed.",
    survives="Theorem 15 holds for the corrected merge.",
)

VOTE_ROUNDS_UP = Finding(
    "vote-rounds-up",
    Grade.SLIP,
    title="LinearVote rounds up, where the text says down",
    printed="A threshold scores the hypotheses before it that say 0, and those from it on that say "
    "1. The text says that with right hypotheses this equals rounding down.",
    witness="Take the thresholds {0, 1/2} and the distance 1/4. The right hypotheses are (0, 1), "
    "so the vote is 1/2, where rounding down gives 0.",
    repair="Count a threshold's own hypothesis among those that should say 0. Ties, which the text "
    "leaves open, go to the lowest threshold.",
    survives="No bound depends on the direction. If 1 is a threshold, rounding up has an error of "
    "the same size.",
)

ORDER_IFF = Finding(
    "order-iff",
    Grade.SLIP,
    title="Definition 13's 'if and only if' is more than is meant",
    printed="Condition 2 is f(u) <= f(v) if and only if D(r, u) <= D(r, v).",
    witness="The thresholds {0, 1/2, 1} send the distances 0 and 1/4 to one value, against the "
    "'only if'. Algorithm 1 at alpha = 1/2 labels the distances (0, 1/2, 1/2, 1) as (0, 0, 1/2, "
    "1/2), against the 'if'.",
    repair="Ask only that D(r, u) < D(r, v) implies f(u) <= f(v). That is the weak ordering of "
    "which the text around the definition speaks.",
    survives="Every result. Lemma 8 does not use condition 2. Identical individuals may get labels "
    "up to alpha apart.",
)

AGAINST_D = Finding(
    "against-d",
    Grade.SLIP,
    title="D is written where D_r is meant",
    printed="One representative's result is compared with the whole metric D: in Definition 13's "
    "maximum contraction, in the premise of Corollaries 17.1, 17.2, 19.1 and 19.2, and in Lemma "
    "25. The text applies each of these to rounded distances from r.",
    witness="Take three equally likely individuals on a line of length 1, with r midway. Even with "
    "nothing rounded and perfect learners, r puts the two ends at distance 0, where D is 1. That "
    "is 2/9 of the pairs.",
    repair="Compare with D_r, as Lemma 11 does. In the corollaries, h_r may then lie anywhere from "
    "D_r - alpha to D + alpha.",
    survives="No corollary fails for this reason. The repaired premise follows from the printed "
    "one, and also covers the paper's own learner, as intended.",
)

ROUNDED_LABELS = Finding(
    "rounded-labels",
    Grade.SLIP,
    title="Rounded distances do not give exact training labels",
    printed="Step 2 of Algorithm 2, and the proof of Theorem 20, train every threshold's learner "
    "on distances that were rounded by alpha.",
    witness="Take alpha = 1/2 and the thresholds {0, 1/2, 1}. The distances (0, 2/5, x, 7/10) give "
    "the same queries and answers for x = 9/20 and x = 3/5, which lie on either side of 1/2. The "
    "outline in Algorithm 1 hides a label likewise, among six individuals.",
    repair="Sort and merge as before, and then find each threshold's position in the list by "
    "binary search.",
    survives="Theorem 20's counts. The search takes O(|T| log(|R| n)) real queries for n samples, "
    "and Assumption 1 makes |T| a constant.",
)

THRESHOLD_COUNT = Finding(
    "threshold-count",
    Grade.SLIP,
    title="Two proofs miscount the thresholds",
    printed="In working out each learner's share of epsilon and delta, the proof of Theorem 20 "
    "takes |T| to be 1/alpha, where the smallest gap is 'at most' alpha. The proof of Theorem 27 "
    "takes it to be 1/(4 alpha_H), and does not halve delta.",
    witness="The gap between quarters is at most alpha = 1/2, but four learners matter, so their "
    "errors add up to 2 epsilon. With alpha_H = 1/50 and thresholds at the twentieths, 20 learners "
    "matter, and their errors add up to 8/5 of epsilon.",
    repair="Divide by |T| itself, as Algorithms 6 and 12 do.",
    survives="Both theorems. The shares enter only a sample size that is stated as O(poly).",
)

SMALLEST_GAP = Finding(
    "smallest-gap",
    Grade.SLIP,
    title="Assumption 2 bounds the largest gap, where the smallest is meant",
    printed="Item 3 asks that the largest gap between thresholds exceed 2 alpha_H. The sentence "
    "before it speaks of a minimum granularity, and Lemma 24 needs that of every gap.",
    witness="At alpha_H = 1/10 it allows the thresholds {0, 2/5, 1/2, 3/5, 1}, which Lemma 24 does "
    "not.",
    repair="Ask it of every gap between neighbours.",
    survives="Nothing changes for evenly spaced thresholds, which Lemma 25 and Theorem 27 assume.",
)

SWAPPED_LABELS = Finding(
    "swapped-labels",
    Grade.SLIP,
    title="Algorithm 11's labels are swapped",
    printed="An example far above the threshold is labelled 1, and one far below it 0.",
    witness="At t = 1/2 and alpha_H = 1/10, the distances 1/10 and 9/10 are labelled 0 and 1. "
    "Definition 18 labels them 1 and 0.",
    repair="Swap the two labels.",
    survives="The same examples are kept, and no result changes.",
)

DROPPED_THRESHOLDS = Finding(
    "dropped-thresholds",
    Grade.SLIP,
    title="Algorithm 12 writes T for T_r",
    printed="The algorithm drops from T_r each threshold that has too few examples. But line 10 "
    "starts again from T each time, and lines 15 and 32 train the learners of T.",
    witness="If both 1/4 and 1/2 have too few examples, only 1/2 is dropped.",
    repair="Read T_r in those lines. What we ship needs none of them, since it drops no threshold.",
    survives="The draw of representatives, and the shares of epsilon and delta.",
)

ZERO_DISTANCE = Finding(
    "zero-distance",
    Grade.CONVENTION,
    title="A pair at distance 0 counts as kept",
    printed="Definition 5's event is D'(u, v) / D(u, v) >= c.",
    witness="When one individual is drawn twice, the ratio is 0/0. Among N individuals, such pairs "
    "have probability at least 1/N.",
    repair="Multiply out: D'(u, v) >= c D(u, v).",
    survives="Every use of the definition. Even the zero submetric now has beta >= 1/N, so our "
    "reports on a matrix count only pairs with D > 0.",
)

BALL_CENTRES = Finding(
    "ball-centres",
    Grade.CONVENTION,
    title="A net's balls are centred on the set that it covers",
    printed="In Definition 6, every ball of radius gamma that holds a member of V also holds a "
    "representative. The text does not say where a ball may be centred, or whether it is closed.",
    witness="Allow closed balls around any individual, and put three individuals at 0, 1/10 and "
    "2/5 of a line, with R = {0} and V = {1/10}. V is within 1/10 of R, yet the ball of radius "
    "3/10 around 2/5 meets V and misses R.",
    repair="Take the closed balls around the members of V, which is how the proof of Lemma 6 uses "
    "the definition.",
    survives="Every result. Lemmas 4, 5 and 18 hold under both readings.",
)

EXACTLY_ALPHA = Finding(
    "exactly-alpha",
    Grade.CONVENTION,
    title="An error of exactly alpha is no error",
    printed="Definition 9, Theorem 16 and Corollary 19.2 count a difference of at least the bound "
    "as an error. The proof of Theorem 16 says 'more than', and Theorem 17 is strict too.",
    witness="Where the bound is 0, even h = D errs on an individual paired with itself. For "
    "Theorem 16, take two individuals at distance 1/4, the thresholds {0, 1/2, 1} and perfect "
    "learners. With the printed vote, h_r and D'_r differ by exactly alpha_T.",
    repair="Read > for >=.",
    survives="Every result. For alpha above 0, our learner meets the printed forms of Definition 9 "
    "and Theorem 16 too.",
)

TOP_GAP = Finding(
    "top-gap",
    Grade.CONVENTION,
    title="The thresholds reach up to 1",
    printed="alpha_T is the largest gap between neighbouring thresholds. The text has in mind "
    "thresholds that cover [0, 1], but does not require that.",
    witness="Take the thresholds {0, 1/10}, so that alpha_T is 1/10. The distances 1/5 and 1 get "
    "the same labels, and rounding 1 down loses 9/10. With three representatives at distance 1 "
    "from each other and epsilon = 1/10, Theorems 17 and 19 would promise that 17/30 of the pairs "
    "keep half their distance. Only the 1/3 on the diagonal do.",
    repair="Let alpha_T also count the gap from the top threshold to 1.",
    survives="Every result, with its constants. Nothing changes when 1 is a threshold.",
)

ON_A_THRESHOLD = Finding(
    "on-a-threshold",
    Grade.CONVENTION,
    title="An individual exactly on a threshold is not below it",
    printed="In Definition 18, T_t(u) is 1 if D(r, u) <= t.",
    witness="Under the thresholds {0, 1/2}, the distances 1/4 and 1/2 get the same labels, but "
    "Definition 17 rounds them to 0 and 1/2. So no vote on these labels can round down.",
    repair="Make the comparison strict.",
    survives="Every result. Only individuals exactly on a threshold change their label.",
)

ANSWER_RANGE = Finding(
    "answer-range",
    Grade.CONVENTION,
    title="Noisy answers stay in [0, 1]",
    printed="Nothing in Definition 19 keeps a noisy answer in [0, 1].",
    witness="At alpha_H = 1/10, the distances 0 and 1 may be answered -9/100 and 109/100. These "
    "differ by 59/50, but a submetric's values are at most 1.",
    repair="Clamp each answer to [0, 1].",
    survives="Every bound, since clamping only moves an answer towards the truth.",
)

STRICT_SUBMETRIC = Finding(
    "strict-submetric",
    Grade.TRANSCRIPTION,
    title="Definition 4 has a strict inequality",
    printed="Our copy reads D'(u, v) < D(u, v) + alpha.",
    witness="At alpha = 0 the pair (u, u) would need 0 < 0, so no 0-submetric would exist.",
    repair="Read <=, as the proof of Lemma 10 does.",
    survives="Every use of the definition.",
)

ONE_REPRESENTATIVE = Finding(
    "one-representative",
    Grade.TRANSCRIPTION,
    title="Three corollaries name one representative's submetric",
    printed="In our copy, Corollaries 18.1, 5.1 and 5.2 conclude about D'_r, the submetric of a "
    "single representative.",
    witness="Take four equally likely individuals at distance 1 from each other, all of them "
    "representatives, with exact labels, gamma = 1/8 and c = 1/2. Then p = 3/4, but each D'_r "
    "keeps only 5/8. At gamma = 0, three individuals are enough for the first two corollaries: p = "
    "1, but each D'_r keeps only 7/9.",
    repair="Read D'_R, the maxmerge over the net, as Corollary 6.1 does.",
    survives="The bounds, and the arguments for them.",
)
