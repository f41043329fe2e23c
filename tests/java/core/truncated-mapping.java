// Every way to touch a mapped file throws InternalError once the file is cut short, in cold code and in hot, and works
// again when the file has grown back.
import static lib.Check.*;

import java.io.RandomAccessFile;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;

class Main {
    static final int SIZE = 1 << 20, AT = SIZE / 2;
    static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder()),
                           LONG = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    static final byte[] BYTES = new byte[SIZE - AT];
    static final boolean IS_WEFT = System.getProperty("java.vm.name").contains("Weft");
    static MappedByteBuffer map;
    static long sum;

    /** HotSpot 17 throws only when the thread next calls into the VM, as it does for an array of arrays. */
    static String faults(Action access) throws Throwable {
        try {
            access.run();
            if (!IS_WEFT) sink = new int[1][1];
            return "no error";
        } catch (InternalError e) {
            return e.getMessage().matches("a fault occurred in .* unsafe memory access operation.*") ? "InternalError"
                                                                                                     : e.toString();
        }
    }

    /** The handler is in the method that the access is inlined into, and needs its locals and its lock. */
    static String caughtNearby(int round) {
        int[] progress = {round};
        try {
            synchronized (map) {
                progress[0]++;
                sum += map.getLong(AT);
                if (!IS_WEFT) sink = new int[1][1];
                progress[0]++;
            }
            return null;
        } catch (InternalError e) {
            return "after " + (progress[0] - round) + " step, locked " + Thread.holdsLock(map);
        }
    }

    public static void main(String[] args) throws Throwable {
        Map<String, Action> accesses = new LinkedHashMap<>();
        accesses.put("get", () -> sum += map.get(AT));
        accesses.put("getChar", () -> sum += map.getChar(AT));
        accesses.put("getShort", () -> sum += map.getShort(AT));
        accesses.put("getInt", () -> sum += map.getInt(AT + 1));
        accesses.put("getDouble", () -> sum += map.getDouble(AT));
        accesses.put("getFloat of a view", () -> sum += map.order(ByteOrder.nativeOrder()).asFloatBuffer().get(AT / 4));
        accesses.put("put", () -> map.put(AT, (byte) 1));
        accesses.put("putLong", () -> map.putLong(AT, 1));
        accesses.put("getVolatile", () -> sum += (int) INT.getVolatile(map, AT));
        accesses.put("setVolatile", () -> LONG.setVolatile(map, AT, 1L));
        accesses.put("short copy out", () -> map.get(AT, BYTES, 0, 100));
        accesses.put("short copy in", () -> map.put(AT, BYTES, 0, 100));
        int warmed = accesses.size();
        accesses.put("long copy", () -> map.get(AT, BYTES));
        accesses.put("swapping copy", () -> map.order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(AT / 4, new int[100]));

        // These kill HotSpot.
        List<Action> atomics = !IS_WEFT ? List.of() : List.of(() -> INT.compareAndSet(map, AT, 1, 2),
                () -> sum += (long) LONG.compareAndExchange(map, AT, 1L, 2L), () -> sum += (int) INT.getAndAdd(map, AT, 1),
                () -> new java.util.zip.CRC32C().update(map.slice(AT, 100)),
                () -> sum += map.slice(AT, 100).mismatch(ByteBuffer.allocate(100)));

        Path path = Files.createTempFile(Path.of(""), "mapped", null);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (String when : List.of("cold", "hot")) {
                file.setLength(100);
                for (var access : accesses.entrySet())
                    show(when + " " + access.getKey(), faults(access.getValue()), faults(access.getValue()));
                for (Action access : atomics)
                    if (!faults(access).equals("InternalError")) show(when, atomics.indexOf(access), faults(access));
                show(when + " nearby", caughtNearby(-1));
                show("before the cut", faults(() -> map.put(50, (byte) 7)), map.get(50));

                file.setLength(SIZE);
                file.seek(AT);
                file.write(42);
                show("grown back", map.get(AT));
                map.put(AT + 1, (byte) 43);
                show("written through", file.read());
                List<Action> quick = List.copyOf(accesses.values()).subList(0, warmed);
                for (int round = 0; when.equals("cold") && round < 5000; round++) {
                    for (Action access : quick) access.run();
                    for (Action access : atomics) access.run();
                    caughtNearby(round);
                    if (round % 500 == 0) Thread.sleep(10);
                }
            }
        }
    }
}
