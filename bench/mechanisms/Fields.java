package mechanisms;

import static mechanisms.Bench.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;

/** A write and a read of each kind of field, and walks over short and long chains of objects. */
final class Fields {
    private static final VarHandle WIDE;
    static int counter;

    static {
        try {
            WIDE = MethodHandles.lookup().findVarHandle(Fields.class, "wide", long.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    int number;
    long wide;
    volatile int shared;
    Fields next;

    public static void main(String[] args) throws Throwable {
        Fields one = new Fields(), other = new Fields();
        time("instance", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                one.number = i;
                sum += one.number;
            }
            expect(sum, sumBelow(count));
        });
        time("static", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                counter = i;
                sum += counter;
            }
            expect(sum, sumBelow(count));
        });
        time("volatile", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                one.shared = i;
                sum += one.shared;
            }
            expect(sum, sumBelow(count));
        });
        time("reference", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                one.next = (i & 1) == 0 ? one : other;
                if (one.next == other) sum++;
            }
            expect(sum, count / 2);
        });
        time("VarHandle", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                WIDE.setRelease(one, (long) i);
                sum += (long) WIDE.getAcquire(one);
            }
            expect(sum, sumBelow(count));
        });
        time("compare and set", count -> {
            AtomicLong atomic = new AtomicLong();
            long sum = 0;
            for (int i = 0; i < count; i++) sum += atomic.compareAndSet(i, i + 1) ? i : 0;
            expect(sum, sumBelow(count));
        });
        for (int length : new int[] {16, 100_000}) {
            Fields head = new Fields();
            for (int i = 0; i < length; i++) {
                Fields link = new Fields();
                link.number = i;
                link.next = head.next;
                head.next = link;
            }
            time("chain of " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (Fields link = head.next; link != null; link = link.next) sum += link.number;
                }
                expect(sum, count * sumBelow(length));
            });
        }
    }
}
