"""weft-compare's statistics, against published tables, brute force and seeded samples."""
import itertools
import math
import random
import sys
from functools import partial
from typing import Iterator

from .core import ROOT, Context, Failure, Test

sys.path.append(str(ROOT / "bench"))
from compare import estimates  # noqa: E402

TRIALS = 1000


def require(actual, expected) -> None:
    if actual != expected:
        raise Failure(f"expected {expected}, but got {actual}")


def known_values() -> None:
    # The sign test: the ranks of the interval's ends, and its level.
    for count, low, high, level in [(1, 1, 1, 0), (3, 1, 3, 0.75), (5, 1, 5, 0.9375), (6, 1, 6, 0.9688),
                                    (10, 2, 9, 0.9785), (20, 6, 15, 0.9586), (100, 40, 61, 0.9648)]:
        median = estimates.median_of(range(count, 0, -1))
        require((median.value, median.low, median.high, round(median.level, 4)), ((count + 1) / 2, low, high, level))
    # The critical values of Mann and Whitney's U, for 5% on two sides.
    for first, second, critical in [(4, 4, 0), (5, 5, 2), (6, 6, 5), (5, 8, 6), (10, 10, 23), (20, 20, 127)]:
        require(estimates.ratio_trim(first, second)[0], critical)
    require([round(estimates.ratio_trim(count, count)[1], 3) for count in (1, 2, 3, 4)], [0, 0.667, 0.9, 0.971])
    exact = estimates.trim(estimates.mann_whitney_weights(101, 101), math.comb(202, 101))[0]
    require(abs(estimates.ratio_trim(101, 101)[0] - exact) <= 1, True)


def ratios_in_order() -> None:
    generator = random.Random(1)
    samples, base = ([generator.uniform(1, 3) for _ in range(count)] for count in (7, 5))
    for index, ratio in enumerate(sorted(a / b for a, b in itertools.product(samples, base))):
        require(math.isclose(estimates.nth_ratio(samples, base, index), ratio), True)


def verdicts() -> None:
    for samples, base, verdict in [([9], [1], "too few runs"), ([9, 9.1], [1, 1.1], "too few runs"),
                                   ([2, 2.1, 2.2], [1, 1.1, 1.2], "slower"), ([1, 1.1, 1.2], [2, 2.1, 9], "faster"),
                                   ([1, 1.3, 1.4], [1, 1.1, 1.2], "within noise"),
                                   ([0.1] * 3, [0.1] * 3, "within noise"),
                                   ([2, 2, 2, 2, 2, 2, 2, 2], [1, 1, 1, 1, 1, 1, 1, 50], "slower")]:
        require(estimates.verdict(estimates.ratio_of(samples, base)), verdict)


def coverage(count: int) -> None:
    """Intervals hold the truth as often as they claim, even for times with a long tail. The median time is 2."""
    generator = random.Random(count)
    held, levels = [0, 0], [0.0, 0.0]
    for _ in range(TRIALS):
        base, slower = ([factor * (1 + generator.lognormvariate(0, 1.5)) for _ in range(count)] for factor in (1, 1.25))
        for kind, (estimate, truth) in enumerate([(estimates.median_of(base), 2),
                                                  (estimates.ratio_of(slower, base), 1.25)]):
            held[kind] += estimate.low <= truth <= estimate.high
            levels[kind] = estimate.level
    for count_held, level in zip(held, levels):
        if abs(count_held / TRIALS - level) > 3 * math.sqrt(level * (1 - level) / TRIALS):
            raise Failure(f"an interval of level {level:.3f} held the truth {count_held} times in {TRIALS}")


def tests(context: Context) -> Iterator[Test]:
    if context.on_hotspot:
        return
    yield Test("compare/estimates/known-values", known_values)
    yield Test("compare/estimates/ratios-in-order", ratios_in_order)
    yield Test("compare/estimates/verdicts", verdicts)
    for count in (3, 6):
        yield Test(f"compare/estimates/coverage-of-{count}", partial(coverage, count))
