"""What a new expert is told, on the page and in a terminal.

The example is far from any likely study, so that it does not say which columns should matter.
"""

OPENING = (
    "You will see a few people at a time, and say how alike they are for the task at hand. Judge "
    "only by what should matter for it. People who are alike should be treated alike, so your "
    "answers set the standard for fair treatment."
)
EXAMPLE = "Suppose that the task were to pick runners for a race."
RUNNERS = {
    "Ada": "runs 5 km in 21 min, red shirt",
    "Ben": "runs 5 km in 20 min, blue shirt",
    "Cem": "runs 5 km in 35 min, blue shirt",
}
LESSON = (
    "Ada is more like Ben than Cem is, since a shirt should not matter. Asked for a distance from "
    "0 to 1, you might put Ada and Ben 0.05 apart, and Ben and Cem 0.75 apart."
)
CLOSING = (
    "If you cannot judge, skip the question. Some questions come twice. Each answer is saved at "
    "once, so you can stop at any time, and you can undo your own."
)
