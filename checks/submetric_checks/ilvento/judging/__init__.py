"""What several checkers share, in running an algorithm and judging its result."""
