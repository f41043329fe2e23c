package source.generator;

import java.util.function.Consumer;

/**
 * One kind of statement, or of a few that belong together.
 *
 * @param weight how often it is chosen, relative to the others
 * @param effects the most that it does itself; what it nests is limited by the body
 * @param nests whether it holds other statements
 */
record Shape(int weight, Effects effects, boolean nests, Consumer<Body> writer) {
    /** In rising order. Little can be hoisted from a loop that stores, and no load from one that calls. */
    enum Effects { LOCALS, STORES, ANY }

    static Shape simple(int weight, Effects effects, Consumer<Body> writer) {
        return new Shape(weight, effects, false, writer);
    }

    static Shape nesting(int weight, Effects effects, Consumer<Body> writer) {
        return new Shape(weight, effects, true, writer);
    }

    Shape times(int factor) { return new Shape(weight * factor, effects, nests, writer); }
}
