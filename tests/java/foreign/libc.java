// releases: 21-
// flags: --enable-preview --enable-native-access=ALL-UNNAMED
// The C library through the foreign linker: a callback, structs by value, and a variadic function.
import static java.lang.foreign.ValueLayout.*;
import static lib.Check.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

class Main {
    static final Linker LINKER = Linker.nativeLinker();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).get(), type, options);
    }

    static MemorySegment copy(Arena arena, MemorySegment from) { return arena.allocate(from.byteSize(), 8).copyFrom(from); }
    static MemorySegment string(Arena arena, String text) { return copy(arena, MemorySegment.ofArray((text + "\0").getBytes())); }

    static String string(MemorySegment text) {
        StringBuilder out = new StringBuilder();
        for (byte letter; (letter = text.get(JAVA_BYTE, out.length())) != 0;) out.append((char) letter);
        return out.toString();
    }

    static int compare(MemorySegment a, MemorySegment b) {
        sink = new byte[200];
        return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0));
    }

    static boolean sorts(Arena arena) throws Throwable {
        AddressLayout element = ADDRESS.withTargetLayout(JAVA_INT);
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, element, element);
        MemorySegment comparator = LINKER.upcallStub(MethodHandles.lookup().findStatic(Main.class, "compare", type.toMethodType()), type, arena);
        int[] numbers = new Random(1).ints(1000).toArray();
        MemorySegment sorted = copy(arena, MemorySegment.ofArray(numbers));
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(sorted, (long) numbers.length, 4L, comparator);
        Arrays.sort(numbers);
        return Arrays.equals(numbers, sorted.toArray(JAVA_INT));
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            show("qsort", sorts(arena));
            Thread.ofVirtual().start(() -> attempt("on a virtual thread", () -> sorts(arena))).join();

            MethodHandle divide = function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
            show("ldiv", ((MemorySegment) divide.invoke(arena, 100_000_000_007L, 10L)).toArray(JAVA_LONG));
            MethodHandle dotted = function("inet_ntoa", FunctionDescriptor.of(ADDRESS, MemoryLayout.structLayout(JAVA_INT)));
            show("inet_ntoa", string(((MemorySegment) dotted.invoke(copy(arena, MemorySegment.ofArray(new byte[] {127, 0, 0, 1})))).reinterpret(16)));

            MemorySegment buffer = arena.allocate(200);
            MethodHandle brief = function("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS),
                    Linker.Option.firstVariadicArg(3));
            hot("snprintf", () -> brief.invoke(buffer, 200L, string(arena, "%d %.2f %s"), -5, 2.5, string(arena, "text")) + " " + string(buffer));
            List<MemoryLayout> layouts = new ArrayList<>(List.of(ADDRESS, JAVA_LONG, ADDRESS));
            List<Object> values = new ArrayList<>(List.of(buffer, 200L, string(arena, "%ld:%.1f ".repeat(11))));
            for (long i = 0; i < 11; i++) {
                layouts.addAll(List.of(JAVA_LONG, JAVA_DOUBLE));
                values.addAll(List.of(-i, i + 0.5));
            }
            function("snprintf", FunctionDescriptor.of(JAVA_INT, layouts.toArray(MemoryLayout[]::new)), Linker.Option.firstVariadicArg(3)).invokeWithArguments(values);
            show("on the stack", string(buffer));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            MethodHandle close = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
            show("errno", close.invoke(state, -1), state.get(JAVA_INT, 0));
        }
    }
}
