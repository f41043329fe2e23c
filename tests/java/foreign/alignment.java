// releases: 21-
// flags: --enable-preview
// Native segments have the alignment that was asked for, however small they are.
import static lib.Check.*;

import java.lang.foreign.Arena;

class Main {
    public static void main(String[] args) {
        for (int alignment = 8; alignment <= 64; alignment *= 2)
            try (Arena arena = Arena.ofConfined()) {
                int misaligned = 0;
                for (int i = 0; i < 1000; i++)
                    if (arena.allocate(i % 100, alignment).address() % alignment != 0) misaligned++;
                show("misaligned for " + alignment, misaligned);
            }
    }
}
