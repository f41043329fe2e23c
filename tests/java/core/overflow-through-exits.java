// flags: -Xss256k
// Recursion overflows cleanly even if it never makes a call: inlined frames come into being at an exit, and a loop
// leads back into optimised code.
import static lib.Check.*;

class Main {
    static final IllegalStateException STOP = new IllegalStateException();
    static final int[] ONE = new int[1];
    static int total;

    static void throughHandler(int depth) {
        try {
            if (depth >= 0) throw STOP;
        } catch (IllegalStateException expected) {
            total++;
        }
        for (int i = 0; i < 2; i++) total ^= i;
        throughHandler(depth + 1);
    }

    static void ping(int depth) {
        for (int i = 0; i < 3; i++) total += i;
        pong(depth + 1);
    }

    static void pong(int depth) {
        try {
            total += ONE[1];
        } catch (ArrayIndexOutOfBoundsException expected) {
            for (int i = 0; i < 3; i++) total -= i;
        }
        ping(depth + 1);
    }

    public static void main(String[] args) {
        for (int round = 0; round < 4; round++) {
            attempt("one method", () -> throughHandler(0));
            attempt("two methods", () -> ping(0));
        }
    }
}
