package source.driver;

import driver.State;

/** Mixes the contents of objects and exceptions into the hash. */
public final class Observer {
    /** Follows links far enough to see into nested objects, and to tell a cycle from a copy. */
    public static void observe(Object value) { observe(value, 2); }

    private static void observe(Object value, int depth) {
        if (value instanceof Cell cell) {
            numbers(cell.z, cell.b, cell.c, cell.s, cell.i + 31 * cell.shared, cell.j, cell.f, cell.d);
            Cell next = cell.next(), other = cell.other();
            State.mix(cell.getClass().getName().hashCode() + (next == cell ? 1 : 0) + (other == cell ? 2 : 0)
                      + (next == other ? 4 : 0) + (next != null && next.next() == cell ? 8 : 0));
            if (depth == 0) return;
            if (next != cell) observe(next, depth - 1);
            if (other != cell && other != next) observe(other, depth - 1);
            if (cell.any != null) observe(cell.any, depth - 1);
            if (depth == 2 && cell.ints != null) for (int element : cell.ints) State.mix((long) element);
        } else if (value instanceof Cell[] cells) {
            for (Cell cell : cells) observe(cell, 0);
        } else {
            State.mix(value);
        }
    }

    public static void caught(RuntimeException thrown) {
        if (thrown instanceof Support.Signal signal) observe(signal.cargo);
        else State.caught(thrown);
    }

    static void numbers(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        State.mix((z ? 1 : 0) + b * 3 + c * 259 + s * 65539L + i * 0x1000003L + j * 11
                  + Double.doubleToLongBits(f) * 13 + Double.doubleToLongBits(d) * 17);
    }
}
