// A handle that is called very often gets a lambda form of its own. Its results, and those of its kin, stay the same.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

class Main {
    static int add(int a, int b) {
        if (a < 0) throw new IllegalStateException();
        return a + b;
    }

    static long sum(MethodHandle exact, MethodHandle converted, int count) throws Throwable {
        long sum = 0;
        for (int i = 0; i < count; i++) sum += (int) exact.invokeExact(i) + (Integer) converted.invoke((Object) i);
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle add = MethodHandles.lookup().findStatic(Main.class, "add", methodType(int.class, int.class, int.class));
        MethodHandle one = MethodHandles.insertArguments(add, 1, 1), two = MethodHandles.insertArguments(add, 1, 2);
        MutableCallSite site = new MutableCallSite(one);
        MethodHandle chain = MethodHandles.filterReturnValue(site.dynamicInvoker(), two);
        System.out.println(sum(chain, one, 40_000));
        System.out.println(sum(two, chain, 10));
        site.setTarget(two);
        System.out.println(sum(chain, one, 10));
        try {
            System.out.println((int) chain.invokeExact(-1));
        } catch (IllegalStateException e) {
            for (StackTraceElement frame : e.getStackTrace()) System.out.println(frame.getMethodName());
        }
    }
}
