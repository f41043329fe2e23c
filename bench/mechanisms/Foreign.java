// release: 25
package mechanisms;

import static java.lang.foreign.ValueLayout.*;
import static mechanisms.Bench.*;

import java.lang.foreign.*;
import java.lang.invoke.*;

/** The foreign function and memory API. */
final class Foreign {
    static final Linker LINKER = Linker.nativeLinker();
    static final MethodHandle ABS = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    static final MethodHandle STRLEN = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle LDIV =
            function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
    static final MethodHandle SEARCH =
            function("bsearch", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));

    static MethodHandle function(String name, FunctionDescriptor type) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), type);
    }

    static int compare(long key, long element) { return Long.compare(key, element); }

    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.ofConfined();
        time("downcall", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (int) ABS.invokeExact(-i);
            expect(sum, sumBelow(count));
        });
        MemorySegment text = arena.allocateFrom("seven!!");
        time("downcall with a segment", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += (long) STRLEN.invokeExact(text);
            expect(sum, 7L * count);
        });
        SegmentAllocator reused = SegmentAllocator.prefixAllocator(arena.allocate(16, 8));
        time("downcall that returns a struct", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += ((MemorySegment) LDIV.invokeExact(reused, 3L * i, 3L)).get(JAVA_LONG, 0);
            expect(sum, sumBelow(count));
        });
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG);
        MemorySegment comparator = LINKER.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, "compare", type.toMethodType()), type, arena);
        // The search only compares addresses, so it reads no memory.
        time("20 upcalls", count -> {
            for (int i = 0; i < count; i++) expect((long) SEARCH.invokeExact(8L, 8L, (1L << 20) - 1, 1L, comparator), 8);
        });
        MemorySegment numbers = arena.allocate(JAVA_INT, 1024);
        time("write and read a segment", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                numbers.setAtIndex(JAVA_INT, i & 1023, i);
                sum += numbers.getAtIndex(JAVA_INT, i & 1023);
            }
            expect(sum, sumBelow(count));
        });
        time("confined arena", count -> {
            for (int i = 0; i < count; i++)
                try (Arena brief = Arena.ofConfined()) {
                    expect(brief.allocate(64).get(JAVA_LONG, 8), 0);
                }
        });
        time("shared arena", count -> {
            for (int i = 0; i < count; i++)
                try (Arena brief = Arena.ofShared()) {
                    expect(brief.allocate(64).get(JAVA_LONG, 8), 0);
                }
        });
    }
}
