"""How far a measured score may be from the true one."""

from typing import Any

import numpy as np

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations


def interval(results: Any) -> tuple[float, float]:
    """A 95% interval for the mean of independent results, each from 0 to 1.

    The usual mean ± 1.96 standard errors has no width when all the results agree. So, after
    Agresti and Coull, about two imagined 0s and two imagined 1s are counted in first.
    """
    results = np.asarray(results, float)
    if results.ndim != 1 or not results.size or not ((results >= 0) & (results <= 1)).all():
        raise ValueError("results must be a list of one or more numbers from 0 to 1")
    count = results.size + Z**2
    mean = (results.sum() + Z**2 / 2) / count
    variance = (np.square(results).sum() + Z**2 / 2) / count - mean**2
    margin = Z * np.sqrt(variance / count)
    return max(0.0, float(mean - margin)), min(1.0, float(mean + margin))


def paired(points: Any) -> tuple[float, float]:
    """The two games of an opening are not independent, so each pair counts as one result."""
    return interval(points.reshape(-1, 2).mean(axis=1))


def written(share: float, low: float, high: float) -> str:
    """A share and its interval, as the whole course writes them: 58.5% (56.3 to 60.6)."""
    return f"{share:.1%} ({100 * low:.1f} to {100 * high:.1f})"
