// releases: 21-
// flags: --add-opens=java.base/jdk.internal.vm=ALL-UNNAMED -esa
// The JDK's internal continuations, which generators use directly: nesting, pinning, and what frozen frames keep alive.
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.*;

class Main {
    static Class<?> scopeClass, continuationClass;

    static Object scope(String name) throws Exception { return scopeClass.getConstructor(String.class).newInstance(name); }

    static Object continuation(Object scope, Action body) throws Exception {
        Runnable target = () -> {
            try {
                body.run();
            } catch (Throwable t) {
                throw new IllegalArgumentException(t);
            }
        };
        return continuationClass.getConstructor(scopeClass, Runnable.class).newInstance(scope, target);
    }

    static Object call(Object continuation, String name) throws Exception {
        return continuationClass.getMethod(name).invoke(continuation);
    }

    static void suspend(Object scope) throws Exception { continuationClass.getMethod("yield", scopeClass).invoke(null, scope); }

    static String why(Action action) throws Throwable {
        try {
            action.run();
            return "not pinned";
        } catch (java.lang.reflect.InvocationTargetException e) {
            return e.getCause().getMessage();
        }
    }

    static void insideInner(Object scope) throws Exception { suspend(scope); }

    static WeakReference<Object> live, dead;

    public static void main(String[] args) throws Throwable {
        scopeClass = Class.forName("jdk.internal.vm.ContinuationScope");
        continuationClass = Class.forName("jdk.internal.vm.Continuation");
        Object a = scope("a"), b = scope("b");

        List<String> steps = new ArrayList<>();
        Object outer = continuation(a, () -> {
            Object inner = continuation(b, () -> {
                steps.add("inner");
                suspend(b);
                insideInner(a);
                steps.add("main is beneath: " + Arrays.stream(new Throwable().getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("main")));
            });
            while (!(boolean) call(inner, "isDone")) {
                steps.add("outer");
                call(inner, "run");
            }
        });
        call(outer, "run");
        show("frozen", Arrays.stream((StackTraceElement[]) call(outer, "getStackTrace"))
                .filter(frame -> frame.getClassName().equals("Main")).map(StackTraceElement::getMethodName)
                .filter(name -> !name.startsWith("lambda")).toList());
        spawn(() -> steps.add("another thread")).join();
        call(outer, "run");
        show("nested", steps, call(outer, "isDone"));

        call(continuation(a, () -> show("entered through", Arrays.stream(new Throwable().getStackTrace())
                .filter(StackTraceElement::isNativeMethod).map(StackTraceElement::getMethodName).toList())), "run");

        Object pinner = continuation(a, () -> {
            synchronized (steps) {
                show("lock", why(() -> suspend(a)));
            }
            call(null, "pin");
            show("request", why(() -> suspend(a)));
            call(null, "unpin");
            show("unpin", why(() -> call(null, "unpin")));
        });
        while (!(boolean) call(pinner, "isDone")) call(pinner, "run");

        Object thrower = continuation(a, () -> {
            suspend(a);
            throw new ArithmeticException();
        });
        call(thrower, "run");
        attempt("throws", () -> call(thrower, "run"));

        Object keeper = continuation(a, () -> {
            Object kept = new StringBuilder("kept");
            live = new WeakReference<>(kept);
            suspend(a);
            show("after collections", kept);
            kept = null;
            suspend(a);
        });
        call(keeper, "run");
        churn(20);
        System.gc();
        show("reachable from a frozen frame", live.get() != null);
        call(keeper, "run");
        show("released", afterGc(() -> live.get() == null), call(keeper, "isDone"));
    }
}
