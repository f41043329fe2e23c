// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
// LiveStackFrame: the locals that are still to be read, the operands beneath a call, and the monitors.
import static lib.Check.*;

import java.lang.StackWalker.StackFrame;
import java.lang.reflect.Method;
import java.util.*;

class Main {
    static Object call(String type, String name, Object receiver, Object... arguments) throws Exception {
        for (Method method : Class.forName("java.lang." + type).getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arguments.length
                    && (arguments.length == 0 || method.getParameterTypes()[0].isInstance(arguments[0]))) {
                method.setAccessible(true);
                return method.invoke(receiver, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }

    static long bits(Object slot) throws Exception {
        return (Long) call("LiveStackFrame$PrimitiveSlot", "longValue", slot);
    }

    // A letter for each value: a reference, an int, a float, or a long or double, which may be in either of its slots.
    static String describe(Object[] slots, String kinds) throws Exception {
        List<Object> values = new ArrayList<>();
        int i = 0;
        for (char kind : kinds.toCharArray()) {
            switch (kind) {
                case 'A' -> values.add(slots[i++]);
                case 'I' -> values.add((int) bits(slots[i++]));
                case 'F' -> values.add(Float.intBitsToFloat((int) bits(slots[i++])));
                case 'J' -> values.add(bits(slots[i++]) == BIG | bits(slots[i++]) == BIG);
                default -> values.add(Double.longBitsToDouble(bits(slots[i++])) == 2.5 | Double.longBitsToDouble(bits(slots[i++])) == 2.5);
            }
        }
        return slots.length + " " + values;
    }

    static final long BIG = 0x123456789abL;

    static int inspect(String method, String locals, String operands) throws Exception {
        StackWalker walker = (StackWalker) call("LiveStackFrame", "getStackWalker", null, Set.of());
        System.gc();
        StackFrame frame = walker.walk(s -> s.filter(f -> f.getMethodName().equals(method)).findFirst().get());
        show(method, "locals", describe((Object[]) call("LiveStackFrame", "getLocals", frame), locals),
                "operands", describe((Object[]) call("LiveStackFrame", "getStack", frame), operands),
                "monitors", call("LiveStackFrame", "getMonitors", frame));
        return 0;
    }

    @Override
    public String toString() { return "main"; }

    synchronized void locals(int number, long wide, String text) throws Exception {
        double real = 2.5;
        float small = number / 2f;
        Object absent = null;
        inspect("locals", "AIJADFA", "");
        sink = this + text + number + wide + real + small + absent;
    }

    static void use(Object text, int constant, long wide, int sum, int last) {}

    static void operands(String text, int number, long wide) throws Exception {
        use(text, 41, wide, number + 1, inspect("operands", "", "AIJI"));
    }

    static void inner() throws Exception {
        synchronized ("third") {
            inspect("monitors", "", "");
            inspect("inner", "", "");
        }
    }

    static void monitors() throws Exception {
        synchronized ("first") {
            synchronized ("second") {
                inner();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Main().locals(-7, BIG, new String("text"));
        operands(new String("pushed"), 5, BIG);
        monitors();
    }
}
