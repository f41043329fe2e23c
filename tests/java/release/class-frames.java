// releases: 25-
// A StackWalker that drops the methods, across several batches and through hidden and reflective frames.
import static java.lang.StackWalker.Option.*;
import static lib.Check.*;

import java.util.*;

class Main {
    static class Other {
        static Object down(int depth, Call call) throws Throwable { return Main.down(depth - 1, call); }
    }

    static Object down(int depth, Call call) throws Throwable { return depth == 0 ? call.run() : Other.down(depth, call); }

    public static void main(String[] args) throws Throwable {
        StackWalker walker = StackWalker.getInstance(Set.of(DROP_METHOD_INFO, RETAIN_CLASS_REFERENCE));
        for (int depth : new int[] {0, 2, 3, 20, 70})
            show("depth " + depth, down(depth, () -> walker.walk(frames -> frames.filter(
                    frame -> frame.getDeclaringClass() == Other.class).count())));
        show("names", down(1, () -> walker.walk(frames -> frames.map(StackWalker.StackFrame::getClassName).toList())));
        attempt("method", () -> walker.walk(frames -> frames.findFirst().get().getMethodName()));
        attempt("not retained", () -> StackWalker.getInstance(DROP_METHOD_INFO).walk(
                frames -> frames.findFirst().get().getDeclaringClass()));
        show("caller", Main.class.getDeclaredMethod("down", int.class, Call.class).invoke(null, 0, (Call) () -> walker.getCallerClass()));
    }
}
