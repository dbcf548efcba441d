"""Compares what a page shows with what was printed."""

import re
from decimal import Decimal

NUMBER = re.compile(r"((?<![\w.])\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)")
# Machines differ in the last digits, by the width of their vectors and by fused multiply-adds.
ROUNDING = Decimal("1e-12")


def same_number(shown, printed):
    """A whole number is exact, and any other may be rounded to its last digit."""
    expected, found = Decimal(shown), Decimal(printed)
    if shown.isdigit():
        return expected == found
    half_a_digit = Decimal(5).scaleb(expected.as_tuple().exponent - 1)
    return abs(expected - found) <= half_a_digit + ROUNDING * abs(expected)


def same_line(shown, printed, any_numbers):
    expected, found = (NUMBER.split(" ".join(line.split())) for line in (shown, printed))
    if expected[::2] != found[::2]:
        return False
    return any_numbers or all(map(same_number, expected[1::2], found[1::2]))


def shows(shown, printed, any_numbers=False):
    """Runs of blanks count as one, and a line `...` stands for any lines."""
    found = printed.strip("\n").splitlines()
    places = {0}  # how many printed lines the shown ones so far can stand for
    for line in shown.strip("\n").splitlines():
        if line.strip() == "...":
            places = set(range(min(places, default=len(found) + 1), len(found) + 1))
        else:
            places = {at + 1 for at in places if at < len(found) and same_line(line, found[at], any_numbers)}
    return len(found) in places
