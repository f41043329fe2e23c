package mechanisms;

import static mechanisms.Bench.*;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntSupplier;

/** Core reflection: calls, fields, look-ups and proxies. */
final class Reflection {
    int value;

    Reflection(int value) { this.value = value; }

    int one(int a) { return a; }
    static long six(int a, long b, double c, String d, Object e, char f) { return a + b + (long) c + d.length() + f; }

    public static void main(String[] args) throws Throwable {
        Reflection target = new Reflection(0);
        Method one = Reflection.class.getDeclaredMethod("one", int.class);
        Method six = Reflection.class.getDeclaredMethod(
                "six", int.class, long.class, double.class, String.class, Object.class, char.class);
        Constructor<Reflection> constructor = Reflection.class.getDeclaredConstructor(int.class);
        Field field = Reflection.class.getDeclaredField("value");
        IntSupplier proxy = (IntSupplier) Proxy.newProxyInstance(
                null, new Class<?>[] {IntSupplier.class}, (self, method, arguments) -> 1);
        time("invoke, 1 argument", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (Integer) one.invoke(target, i);
            expect(sum, sumBelow(count));
        });
        time("invoke, 6 arguments", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (Long) six.invoke(null, i, -100L, 2.0, "x", null, 'a');
            expect(sum, sumBelow(count));
        });
        time("newInstance", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += constructor.newInstance(i).value;
            expect(sum, sumBelow(count));
        });
        time("field", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                field.setInt(target, i);
                sum += field.getInt(target);
            }
            expect(sum, sumBelow(count));
        });
        time("proxy", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += proxy.getAsInt();
            expect(sum, count);
        });
        time("getDeclaredMethod", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++)
                sum += Reflection.class.getDeclaredMethod("one", int.class).getParameterCount();
            expect(sum, count);
        });
        time("getMethods of a large class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += String.class.getMethods().length > 50 ? 1 : 0;
            expect(sum, count);
        });
        time("Array.newInstance", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += Array.getLength(Array.newInstance(String.class, 4));
            expect(sum, count * 4L);
        });
    }
}
