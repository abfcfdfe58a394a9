"""The whole learner: Definition 9, Algorithms 2 and 8, and Theorems 7 and 19."""
