// releases: 21-
// flags: --enable-preview
// Closing a shared arena stops the threads that are using its memory, even in a hot loop that does nothing else.
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static lib.Check.*;

import java.lang.foreign.*;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;

class Main {
    /** Large enough to be unmapped when it is freed. */
    static final int BYTES = 40 << 20;

    interface Use { long run(MemorySegment segment, int rounds); }

    static long read(MemorySegment segment, int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) sum += segment.get(JAVA_LONG, (i & 1023) * 8);
        return sum;
    }

    static long readBuffer(MemorySegment segment, int rounds) {
        ByteBuffer buffer = segment.asByteBuffer();
        long sum = 0;
        for (int i = 0; i < rounds; i++) sum += buffer.get(i & 1023);
        return sum;
    }

    static long copy(MemorySegment segment, int rounds) {
        for (int i = 0; i < rounds; i++) MemorySegment.copy(segment, 0, segment, BYTES / 2, rounds < 1000 ? 64 : BYTES / 2);
        return 0;
    }

    static void closeUnder(String label, Use use) throws Throwable {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(BYTES, 8);
        for (int i = 0; i < 400; i++) use.run(segment, 20);
        AtomicReference<String> outcome = new AtomicReference<>();
        Thread user = spawn(() -> outcome.set(outcome(() -> use.run(segment, Integer.MAX_VALUE))));
        Thread.sleep(50);
        // HotSpot 21 refuses while the other thread is inside an access.
        while (segment.scope().isAlive()) outcome(() -> { arena.close(); return null; });
        user.join();
        show(label, outcome.get());
    }

    public static void main(String[] args) throws Throwable {
        closeUnder("segment", Main::read);
        closeUnder("buffer", Main::readBuffer);
        if (Runtime.version().feature() > 21) closeUnder("copy", Main::copy);
    }
}
