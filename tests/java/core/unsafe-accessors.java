// flags: --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED
// Each native accessor of the JDK's own Unsafe, in the heap and outside it, with intrinsics on and off.
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

class Main {
    static final Map<String, MethodHandle> accessors = new HashMap<>();
    static Object unsafe;
    Object field;

    static Object call(String name, Object... arguments) throws Throwable {
        return accessors.get(name).invokeWithArguments(arguments);
    }

    static void primitives(String where, Object base, long offset) throws Throwable {
        Object[][] samples = {
            {"Boolean", true}, {"Byte", (byte) -3}, {"Char", '\ufffd'}, {"Short", (short) -300},
            {"Int", -70_000}, {"Long", -5L << 40}, {"Float", -1.5f}, {"Double", -2.25}};
        for (Object[] sample : samples) {
            for (String kind : List.of("", "Volatile")) {
                call("putLong", base, offset, 0x1122334455667788L);
                call("put" + sample[0] + kind, base, offset, sample[1]);
                show(where + " " + sample[0] + kind, call("get" + sample[0] + kind, base, offset).equals(sample[1]),
                     Long.toHexString((long) call("getLong", base, offset)));
            }
        }
        call("putByte", base, offset, (byte) 2);
        show(where + " a boolean of 2", call("getBoolean", base, offset), call("getBooleanVolatile", base, offset));
        exchange(where, "Int", base, offset, -1, -2);
        exchange(where, "Long", base, offset, -1L << 40, -2L);
    }

    static void exchange(String where, String type, Object base, long offset, Object a, Object b) throws Throwable {
        call("put" + type + "Volatile", base, offset, a);
        show(where + " exchange " + type, call("compareAndExchange" + type, base, offset, b, b),
             call("compareAndExchange" + type, base, offset, a, b), call("compareAndSet" + type, base, offset, a, a),
             call("get" + type, base, offset), call("compareAndSet" + type, base, offset, b, a),
             call("get" + type + "Volatile", base, offset));
    }

    public static void main(String[] args) throws Throwable {
        Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
        unsafe = type.getMethod("getUnsafe").invoke(null);
        for (Method method : type.getMethods())
            if (Modifier.isNative(method.getModifiers()) && method.getDeclaringClass() == type)
                accessors.put(method.getName(), MethodHandles.lookup().unreflect(method).bindTo(unsafe));
        long address = (long) type.getMethod("allocateMemory", long.class).invoke(unsafe, 8);
        primitives("array", new long[1], ((Number) type.getField("ARRAY_LONG_BASE_OFFSET").get(null)).longValue());
        primitives("address", null, address);
        exchange("field", "Reference", new Main(),
                 (long) type.getMethod("objectFieldOffset", Class.class, String.class).invoke(unsafe, Main.class, "field"),
                 "a", "b");

        // A VM may refuse a reference outside the heap, but then every accessor must.
        call("putLong", null, address, 0L);
        String plain = outcome(() -> call("getReference", null, address));
        show("references at an address agree", plain.equals(outcome(() -> call("getReferenceVolatile", null, address))),
             plain.equals(outcome(() -> call("compareAndExchangeReference", null, address, "a", null))));
    }
}
