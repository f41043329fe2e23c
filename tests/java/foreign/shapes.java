// releases: 25-
// flags: --enable-native-access=ALL-UNNAMED
// Downcalls and upcalls with every kind of argument and result.
import static java.lang.foreign.ValueLayout.*;
import static lib.Check.*;

import java.lang.foreign.*;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.invoke.*;
import java.util.*;

class Main {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.global();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().or(LINKER.defaultLookup()).find(name).get(), type, options);
    }

    interface Body {
        Object run(Object[] arguments) throws Throwable;
    }

    static MemorySegment stub(FunctionDescriptor type, Arena arena, Body body) throws Exception {
        MethodHandle run = MethodHandles.lookup().findVirtual(Body.class, "run", MethodType.methodType(Object.class, Object[].class));
        return LINKER.upcallStub(run.bindTo(body).asCollector(Object[].class, type.argumentLayouts().size()).asType(type.toMethodType()), type, arena);
    }

    static List<Object> members(StructLayout layout, MemorySegment struct) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < layout.memberLayouts().size(); i++)
            if (layout.memberLayouts().get(i) instanceof ValueLayout) values.add(layout.varHandle(PathElement.groupElement(i)).get(struct, 0L));
        return values;
    }

    static void shape(String name, MemoryLayout... members) throws Throwable {
        StructLayout layout = MemoryLayout.structLayout(members);
        MemorySegment value = ARENA.allocate(layout);
        for (int i = 0; i < members.length; i++)
            if (members[i] instanceof ValueLayout) layout.varHandle(PathElement.groupElement(i)).set(value, 0L, (byte) (-3 - i));
        FunctionDescriptor type = FunctionDescriptor.of(layout, layout);
        MethodHandle next = function("next_" + name, type);
        MemorySegment java = stub(type, ARENA, arguments -> next.invoke(Arena.ofAuto(), (MemorySegment) arguments[0]));
        MethodHandle relay = function("relay_" + name, FunctionDescriptor.of(layout, ADDRESS, layout));
        hot(name, () -> members(layout, (MemorySegment) next.invoke(Arena.ofAuto(), value)) + " "
                + members(layout, (MemorySegment) relay.invoke(Arena.ofAuto(), java, value)));
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("shapes");
        shape("Longs", JAVA_LONG, JAVA_LONG);
        shape("Doubles", JAVA_DOUBLE, JAVA_DOUBLE);
        shape("IntDouble", JAVA_INT, MemoryLayout.paddingLayout(4), JAVA_DOUBLE);
        shape("DoubleLong", JAVA_DOUBLE, JAVA_LONG);
        shape("Floats", JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT);
        shape("Large", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        shape("Small", JAVA_BYTE, JAVA_BYTE, JAVA_BYTE);

        MemoryLayout[] many = {JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE, JAVA_CHAR, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT,
                JAVA_BOOLEAN, JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_LONG, JAVA_DOUBLE, JAVA_SHORT, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE};
        StructLayout doubles = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
        show("many", members(doubles, (MemorySegment) function("many", FunctionDescriptor.of(doubles, many)).invoke(ARENA, (byte) -1, 1f, (short) -2, 2d,
                (char) 65535, 3f, -4, 4d, 5L << 32, 5f, true, 6d, (byte) -7, 7f, 8L, 8d, (short) -9, 9f, 10, 10d)));
        show("returned", function("relay_many", FunctionDescriptor.of(JAVA_FLOAT, ADDRESS)).invoke(stub(FunctionDescriptor.of(JAVA_FLOAT, many), ARENA, arguments -> {
            arguments[4] = (int) (char) arguments[4];
            show("received", arguments);
            System.gc();
            return 1.25f;
        })));
        show("narrow", function("negate", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE)).invoke((byte) 100));

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        FunctionDescriptor fail = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
        show("errno", function("fail", fail, Linker.Option.captureCallState("errno")).invoke(state, 42), state.get(JAVA_INT, 0));
        int[] onHeap = new int[2];
        function("fail", fail, Linker.Option.captureCallState("errno"), Linker.Option.critical(true)).invoke(MemorySegment.ofArray(onHeap).asSlice(4), 17);
        MethodHandle fill = function("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), Linker.Option.critical(true));
        hot("on the heap", () -> {
            byte[] bytes = new byte[6];
            fill.invoke(MemorySegment.ofArray(bytes).asSlice(2), 9, 3L);
            return text(onHeap) + text(bytes);
        });

        Thread[] visitor = new Thread[1];
        function("on_new_thread", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(stub(FunctionDescriptor.of(ADDRESS, ADDRESS), ARENA, arguments -> {
            visitor[0] = Thread.currentThread();
            return MemorySegment.NULL;
        }));
        show("a thread of C's", visitor[0] != Thread.currentThread(), visitor[0].isDaemon(), visitor[0].isAlive());

        // More stubs than can exist at once, which only the collector releases.
        FunctionDescriptor pair = FunctionDescriptor.of(doubles);
        double sum = 0;
        for (int i = 0; i < 600; i++) {
            MemorySegment own = ARENA.allocateFrom(JAVA_DOUBLE, 0, i);
            MethodHandle call = LINKER.downcallHandle(stub(pair, Arena.ofAuto(), arguments -> own), pair);
            sum += ((MemorySegment) call.invoke(ARENA)).get(JAVA_DOUBLE, 8);
        }
        show("stubs", sum);
    }
}
