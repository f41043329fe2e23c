"""Confidence intervals that assume nothing of how times are distributed, and so hold for few runs and for outliers.

Each has the lowest level that is at least 95%. Few runs cannot reach that, and then it has the highest that they can.
"""
import bisect
import itertools
import math
import statistics
from dataclasses import dataclass
from functools import cache
from typing import Iterable, Optional, Sequence

WANTED_LEVEL = 0.95
# Three runs of each VM reach this level. Below it no difference is called real.
LOWEST_USEFUL_LEVEL = 0.895
# With more pairs of runs, the normal distribution stands in for that of the Mann-Whitney statistic.
MAX_EXACT_PAIRS = 10_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    level: float  # The chance that such an interval holds the true value; 0 for a single run.


def trim(weights: Iterable[int], total: int) -> tuple[int, float]:
    """How many values an interval may leave out at each end, and its level. The weights over `total` are the chances
    that 0, 1, ... of the values lie below the truth."""
    levels = (1 - 2 * tail / total for tail in itertools.accumulate(weights))
    best = 0, next(levels)
    for count, level in enumerate(levels, 1):
        if level < WANTED_LEVEL:
            break
        best = count, level
    return best


@cache
def median_trim(count: int) -> tuple[int, float]:
    binomials = itertools.accumulate(range(count), lambda last, k: last * (count - k) // (k + 1), initial=1)
    return trim(binomials, 2 ** count)


def median_of(samples: Sequence[float]) -> Estimate:
    """The interval lies between two of the samples, chosen by the sign test."""
    ordered = sorted(samples)
    left_out, level = median_trim(len(ordered))
    return Estimate(statistics.median(ordered), ordered[left_out], ordered[-1 - left_out], level)


def mann_whitney_weights(first: int, second: int) -> list[int]:
    """How many orders of the two samples have 0, 1, ... inversions: the coefficients of a Gaussian binomial."""
    weights = [1] + [0] * (first * second)
    for i in range(1, first + 1):
        for k in reversed(range(second + i, len(weights))):
            weights[k] -= weights[k - second - i]
        for k in range(i, len(weights)):
            weights[k] += weights[k - i]
    return weights


@cache
def ratio_trim(first: int, second: int) -> tuple[int, float]:
    pairs = first * second
    if pairs <= MAX_EXACT_PAIRS:
        return trim(mann_whitney_weights(first, second), math.comb(first + second, first))
    inversions = statistics.NormalDist(pairs / 2, math.sqrt(pairs * (first + second + 1) / 12))
    return math.floor(inversions.inv_cdf((1 - WANTED_LEVEL) / 2) - 0.5), WANTED_LEVEL


def nth_ratio(samples: Sequence[float], base: Sequence[float], index: int) -> float:
    """Of the ratios of all pairs, in order. It halves a range, since there may be too many to list."""
    ordered = sorted(samples)
    low, high = 0.0, 2 * ordered[-1] / min(base)
    while low < (middle := (low + high) / 2) < high:
        if sum(bisect.bisect_right(ordered, middle * divisor) for divisor in base) > index:
            high = middle
        else:
            low = middle
    return float(f"{high:.14g}")  # Rounding in the products must not move a ratio of exactly 1.


def ratio_of(samples: Sequence[float], base: Sequence[float]) -> Estimate:
    """The ratio of the medians. The interval holds every factor that the Mann-Whitney test does not reject."""
    value = statistics.median(samples) / statistics.median(base)
    left_out, level = ratio_trim(len(samples), len(base))
    low, high = (nth_ratio(samples, base, index) for index in (left_out, len(samples) * len(base) - 1 - left_out))
    return Estimate(value, min(low, value), max(high, value), level)


def is_noise(ratio: Estimate) -> Optional[bool]:
    """None if the runs are too few to tell."""
    return ratio.low <= 1 <= ratio.high if ratio.level >= LOWEST_USEFUL_LEVEL else None


def verdict(ratio: Estimate) -> str:
    noise = is_noise(ratio)
    if noise is None:
        return "too few runs"
    return "within noise" if noise else "slower" if ratio.value > 1 else "faster"
