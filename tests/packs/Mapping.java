// A mapped file is cut short under packed loads, stores and copies, at the end of a chain of packed calls.
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

class Mapping {
    static final int SIZE = 1 << 16;
    static final boolean IS_WEFT = System.getProperty("java.vm.name").contains("Weft");
    static final byte[] BYTES = new byte[64];
    static MappedByteBuffer map;
    static int reached;
    static Object sink;

    /** HotSpot 17 throws only when the thread next calls into the VM, as it does for an array of arrays. */
    static void reach(int at) {
        if (!IS_WEFT) sink = new int[1][1];
        reached = at;
    }

    static long load(int depth) {
        long sum = depth == 0 ? 0 : load(depth - 1);
        for (int at = 0; at < SIZE; reach(at), at += 64) sum += map.getLong(at) + map.get(at + 9);
        return sum;
    }

    static long store(int depth) {
        long sum = depth == 0 ? 0 : store(depth - 1);
        for (int at = 0; at < SIZE; reach(at), at += 64) map.putInt(at, at);
        return sum;
    }

    static long copy(int depth) {
        long sum = depth == 0 ? 0 : copy(depth - 1);
        for (int at = 0; at < SIZE; reach(at), at += 64) sum += map.get(at, BYTES, 0, 64).limit() + BYTES[2];
        return sum;
    }

    static String all() {
        String seen = "";
        for (int kind = 0; kind < 3; kind++) {
            try {
                seen += " " + (kind == 0 ? store(8) : kind == 1 ? load(8) : copy(8));
            } catch (InternalError e) {
                seen += " fault after " + reached;
            }
        }
        return seen;
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            Rounds.repeat("whole", Mapping::all);
            for (int length : new int[] {SIZE / 2, SIZE, SIZE / 4, SIZE}) {
                file.setLength(length);
                System.out.println(length + all());
            }
        }
    }
}
