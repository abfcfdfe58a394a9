"""What the checkers run on: metrics, distributions, arbiters and learners."""
