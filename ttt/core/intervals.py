"""How far a measured score may be from the true one.

Play 100 games and win 60, and the next 100 will not give exactly 60 again. A *95% interval* is a
range round the measured score, made by a rule that catches the true score in 95% of experiments.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

# The mean of many results lands within this many standard errors of the truth, 95% of the time.
Z = 1.959964


def interval(results: ArrayLike) -> tuple[float, float]:
    """A 95% interval for the mean of independent results, each from 0 to 1.

    The usual rule is the mean ± Z standard errors. It has a flaw: if all ten games are won, the
    results do not vary, and it claims to be certain. So, after Agresti and Coull, we first count
    in about two imagined 0s and two imagined 1s. Among many results they make no difference.
    """
    values = np.asarray(results, float)
    if values.ndim != 1 or not values.size or not ((values >= 0) & (values <= 1)).all():
        raise ValueError("results must be a list of one or more numbers from 0 to 1")

    imagined_ones = Z**2 / 2  # and as many 0s, which add nothing to a sum
    count = values.size + 2 * imagined_ones
    mean = (values.sum() + imagined_ones) / count
    mean_square = (np.square(values).sum() + imagined_ones) / count

    variance = mean_square - mean**2  # how much one result varies
    standard_error = math.sqrt(variance / count)  # how much the mean of them all varies
    low = mean - Z * standard_error
    high = mean + Z * standard_error
    return max(0.0, float(low)), min(1.0, float(high))


def paired(points: ArrayLike) -> tuple[float, float]:
    """The interval for a match in which each opening is played twice, with the sides swapped.

    Those two games are not independent: if the opening favours X, each agent tends to win one. So
    each pair counts as a single result, the mean of its two games.
    """
    pairs = np.reshape(points, (-1, 2))
    return interval(pairs.mean(axis=1))
