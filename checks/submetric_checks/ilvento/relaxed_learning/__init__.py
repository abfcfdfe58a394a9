"""Algorithm 12, and the results of section 7.2 that follow it."""
