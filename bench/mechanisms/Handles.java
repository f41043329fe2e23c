package mechanisms;

import static mechanisms.Bench.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Method handles, constant and not, alone and in chains, and the methods that records link through them. */
final class Handles {
    record Point(int x, int y, String label) {}

    private static final MethodHandle NEXT = find("next", MethodType.methodType(int.class, int.class));

    static int next(int value) { return value + 1; }

    static MethodHandle find(String name, MethodType type) {
        try {
            return MethodHandles.lookup().findStatic(Handles.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static MethodHandle chain(int length) {
        return length == 1 ? NEXT : MethodHandles.filterReturnValue(chain(length - 1), NEXT);
    }

    public static void main(String[] args) throws Throwable {
        time("invokeExact, constant", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (int) NEXT.invokeExact(i - 1);
            expect(sum, sumBelow(count));
        });
        time("invoke, with conversion", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (Integer) NEXT.invoke((Object) (i - 1));
            expect(sum, sumBelow(count));
        });
        time("invokeWithArguments", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (Integer) NEXT.invokeWithArguments(i - 1);
            expect(sum, sumBelow(count));
        });
        for (int length : new int[] {1, 16}) {
            MethodHandle chain = chain(length);
            time("invokeExact, chain of " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += (int) chain.invokeExact(i - length);
                expect(sum, sumBelow(count));
            });
        }
        time("bind and invoke", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (int) MethodHandles.insertArguments(NEXT, 0, i - 1).invokeExact();
            expect(sum, sumBelow(count));
        });
        time("findStatic", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += find("next", NEXT.type()).type().parameterCount();
            expect(sum, count);
        });
        Point point = new Point(1, 2, "p"), same = new Point(1, 2, "p");
        time("record equals and hashCode", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += point.equals(same) && point.hashCode() == same.hashCode() ? 1 : 0;
            expect(sum, count);
        });
        time("record toString", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += point.toString().length();
            expect(sum, count * 24L);
        });
    }
}
