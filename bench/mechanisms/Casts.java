package mechanisms;

import static mechanisms.Bench.*;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.RandomAccess;

/** Type checks that pass and fail, against shallow and deep classes, interfaces and array types. */
final class Casts {
    static class Level0 {
        int one = 1;
    }
    static class Level1 extends Level0 {}
    static class Level2 extends Level1 {}
    static class Level3 extends Level2 {}
    static class Level4 extends Level3 {}
    static class Level5 extends Level4 {}
    static class Level6 extends Level5 {}
    static class Level7 extends Level6 {}
    static class Level8 extends Level7 {}
    static class Level9 extends Level8 {}
    static class Level10 extends Level9 {}
    static class Level11 extends Level10 {}
    static class Level12 extends Level11 {}

    public static void main(String[] args) throws Throwable {
        Object[] levels = {new Level12(), new Level11()}, mixed = {new ArrayList<>(), "text"};
        Object[] arrays = {new int[0], new String[0]};
        time("cast to a shallow class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += ((Level1) levels[i & 1]).one;
            expect(sum, count);
        });
        time("cast to a deep class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += ((Level11) levels[i & 1]).one;
            expect(sum, count);
        });
        time("cast to an interface", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (Serializable) mixed[i & 1] != null ? 1 : 0;
            expect(sum, count);
        });
        time("instanceof a final class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += mixed[i & 1] instanceof String ? 1 : 0;
            expect(sum, count / 2);
        });
        time("instanceof a deep class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += levels[i & 1] instanceof Level12 ? 0 : 1;
            expect(sum, count / 2);
        });
        time("instanceof an interface", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += mixed[i & 1] instanceof RandomAccess ? 0 : 1;
            expect(sum, count / 2);
        });
        time("instanceof an array", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += arrays[i & 1] instanceof Comparable[] ? 1 : 0;
            expect(sum, count / 2);
        });
        time("Class.isInstance", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += CharSequence.class.isInstance(mixed[i & 1]) ? 1 : 0;
            expect(sum, count / 2);
        });
    }
}
