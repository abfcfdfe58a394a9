"""The algorithms of the too close to call model, on a matrix."""
