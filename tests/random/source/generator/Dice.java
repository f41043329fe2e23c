package source.generator;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;

/** Every choice that the generator makes. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) { random = new SplittableRandom(seed); }

    int below(int limit) { return random.nextInt(limit); }

    /** Includes both ends. */
    int between(int low, int high) { return low + below(high - low + 1); }

    boolean oneIn(int count) { return below(count) == 0; }

    <T> T pick(List<T> choices) { return choices.get(below(choices.size())); }

    @SafeVarargs
    final <T> T oneOf(T... choices) { return choices[below(choices.length)]; }

    <T> T weighted(List<T> choices, ToIntFunction<T> weight) {
        int left = below(choices.stream().mapToInt(weight).sum());
        for (T choice : choices) {
            if ((left -= weight.applyAsInt(choice)) < 0) return choice;
        }
        throw new AssertionError();
    }
}
