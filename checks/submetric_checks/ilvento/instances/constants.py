"""Exact numbers that many instances and mutants use."""

from fractions import Fraction

HALF, QUARTER, TENTH = Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)
#: A step just past a boundary. It is far too small for a float to notice.
TINY = Fraction(1, 10**30)
#: The factor by which a mutant makes a bound slightly too strong.
NEARLY = Fraction(99, 100)
