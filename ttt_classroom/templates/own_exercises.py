"""An exercise of your own. Put this file beside a sheet, and have the sheet import it."""

import ttt


def some_heaps(rng):
    """The cases on which an answer is tried, the smallest first."""
    cases = [(1,), (2,), (1, 1), (2, 2)]
    for count in [2, 3, 4] * 20:
        cases.append(tuple(rng.randint(0, 7) for _ in range(count)))
    return cases


def by_adding(heaps):
    return sum(heaps) % 2 == 1


@ttt.exercise(
    some_heaps,
    mistakes={"it adds the heaps up, which works only when none has over one match": by_adding},
    hint="write each heap in binary, and look at one column at a time",
)
def nim_is_won(heaps):
    """Can the player to move force a win?"""
    columns = 0
    for heap in heaps:
        columns ^= heap
    return columns != 0
