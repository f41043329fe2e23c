// releases: 17-21
// flags: -Djava.security.manager=allow -Djava.security.policy=/dev/null
// A security manager is obeyed: on the stack's domains, in other threads, and wherever code names a class of a
// restricted package.
import static lib.Check.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

@SuppressWarnings("removal")
class Main {
    static class Handler implements sun.misc.SignalHandler {
        public void handle(sun.misc.Signal signal) {}
    }
    static class WithField {
        sun.misc.Signal signal;
    }
    static class WithMethod {
        void take(sun.misc.Signal[] signals) {}
    }
    static class Late {
        static final String HOME = System.getProperty("user.home");
    }

    static void check(String label, Call call) {
        String result;
        try {
            call.run();
            result = "allowed";
        } catch (Throwable t) {
            while (t.getCause() != null) t = t.getCause();
            result = t.toString();
        }
        show(label, result);
    }

    public static void main(String[] args) throws Throwable {
        Method getProperty = System.class.getMethod("getProperty", String.class);
        MethodHandle handle = MethodHandles.lookup().unreflect(getProperty);
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        System.setSecurityManager(new SecurityManager());

        check("granted", () -> System.getProperty("java.version"));
        check("property", () -> System.getProperty("user.home"));
        check("file", () -> new FileInputStream("absent"));
        check("replacing the manager", () -> { System.setSecurityManager(null); return null; });
        check("privileged", () -> AccessController.doPrivileged((PrivilegedAction<?>) () -> System.getenv("A")));
        check("reflection", () -> getProperty.invoke(null, "user.home"));
        check("method handle", () -> handle.invoke("user.home"));
        check("initialiser", () -> Late.HOME);
        check("method reference alone on a stack",
                () -> CompletableFuture.completedFuture("user.home").thenApplyAsync(System::getProperty).get());
        check("inherited context", () -> {
            FutureTask<Properties> task = new FutureTask<>(System::getProperties);
            new Thread(task).start();
            return task.get();
        });
        int denied = 0;
        for (int i = 0; i < 5000; i++)
            try {
                Optional.of(i % 10 == 0 ? "user.home" : "java.version").map(System::getProperty);
            } catch (AccessControlException e) {
                denied++;
            }
        show("denied in hot code", denied);

        check("forName", () -> Class.forName("sun.misc.Unsafe"));
        check("class constant", () -> sun.misc.Unsafe.class);
        check("array", () -> new sun.misc.Unsafe[1][1]);
        check("static call", () -> sun.reflect.ReflectionFactory.getReflectionFactory());
        check("supertype", () -> new Handler());
        check("type of a field", () -> WithField.class.getDeclaredFields());
        check("type of a parameter", () -> WithMethod.class.getDeclaredMethods());
        check("type of a lambda", () -> (Consumer<sun.misc.Signal>) signal -> {});
    }
}
