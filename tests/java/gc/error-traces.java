// flags: -Xmx10m
// When small objects leave no room for a new error, the first few errors still say where they arose.
import static lib.Check.*;

import java.util.*;

class Main {
    record Link(Link next) {}
    static Link held;

    static void leak(int depth) {
        if (depth > 0) leak(depth - 1);
        while (true) held = new Link(held);
    }

    static OutOfMemoryError exhaust(int depth) {
        try {
            leak(depth);
            return null;
        } catch (OutOfMemoryError error) {
            held = null;
            return error;
        }
    }

    public static void main(String[] args) {
        OutOfMemoryError first = exhaust(2), deep = exhaust(200);
        show(first.getMessage(), Arrays.stream(first.getStackTrace()).map(StackTraceElement::getMethodName).toList());
        show("the top of a deep stack", deep.getStackTrace().length >= 32, deep.getStackTrace()[0].getLineNumber());
        for (int i = 0; i < 3; i++) show("later", exhaust(0).getMessage());
    }
}
