"""How far a measured score may be from the true one.

Play 100 games and win 60, and the next 100 will not give exactly 60 again. A *95% interval* is a
range round the measured score, made by a rule that catches the true score in 95% of experiments.

The rule has three steps. Take those 100 games, with a win as 1 and a loss as 0, so the mean is 0.6.

1. How much does one result vary? A win is 0.4 from the mean, and a loss is 0.6 from it. Square each
   distance, and average them: 0.6 × 0.4² + 0.4 × 0.6² = 0.24. That is the *variance*.
2. How much does the mean vary? Less, because luck partly cancels out, so long as the results are
   *independent*: none tells you anything about another. The variance of a mean of 100 is then 100
   times smaller. A square root undoes the squaring: √(0.24 / 100) = 0.049, the *standard error*.
3. Repeat any such experiment many times, and the means pile up in the same bell shape, with 95% of
   them within 1.96 standard errors of the truth. So we say 0.6 ± 1.96 × 0.049: from 0.50 to 0.70.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.959964  # step 3's 1.96, more exactly


def interval(results: ArrayLike) -> tuple[float, float]:
    """Give a 95% interval for the mean of independent results, each from 0 to 1."""
    values = np.asarray(results, float)
    if values.ndim != 1 or not values.size or not ((values >= 0) & (values <= 1)).all():
        raise ValueError("results must be a list of one or more numbers from 0 to 1")
    return agresti_coull(values)


def agresti_coull(values: NDArray[np.float64]) -> tuple[float, float]:
    """Take the three steps, and correct a flaw in them.

    If all ten games are won, the results do not vary, and the steps claim to be certain. So we
    first count in about two imagined 0s and two imagined 1s, which is the number that Agresti and
    Coull found to work. Among many results they make no difference.
    """
    imagined_ones = Z**2 / 2  # 1.92, and there are as many 0s
    count = values.size + 2 * imagined_ones
    mean = (values.sum() + imagined_ones) / count

    squared_distances = ((values - mean) ** 2).sum()
    squared_distances += imagined_ones * ((1 - mean) ** 2 + (0 - mean) ** 2)
    variance = squared_distances / count
    standard_error = math.sqrt(variance / count)
    low = mean - Z * standard_error
    high = mean + Z * standard_error
    return max(0.0, float(low)), min(1.0, float(high))


def paired(points: ArrayLike) -> tuple[float, float]:
    """The interval for a match that is played in pairs of games.

    Both games of a pair start with the same few random moves, and the agents swap sides. They are
    not independent: if that opening favours X, each agent tends to win one. So a pair counts as a
    single result, the mean of its two games. The points [1, 0, 1, 1] are the results [0.5, 1].
    """
    pairs = np.reshape(points, (-1, 2))  # rows of two
    return interval(pairs.mean(axis=1))
