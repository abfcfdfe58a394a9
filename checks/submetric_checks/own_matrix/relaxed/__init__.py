"""The algorithms for a relaxed arbiter, who may answer "too close to call", on a matrix."""
