package source.generator;

import java.util.List;

/**
 * A generated method that later code may call. Code calls only what was written before it, so every call ends.
 *
 * @param receiver null if the method is static
 * @param cost of one call, in the units of {@link Body#spend}
 */
record Method(String name, Type receiver, Type result, List<Variable> parameters, int cost) {
    /** A method that costs no more is one expression, which the optimiser is likely to inline. */
    static final int TINY_COST = 2;
}
