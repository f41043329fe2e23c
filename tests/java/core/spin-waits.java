// Each way of waiting makes a hot loop read a plain field, or a plain element, again.
import static lib.Check.*;

import java.lang.invoke.VarHandle;

class Main {
    static boolean flag;
    static final int[] CELL = new int[1];
    static volatile boolean spinning;

    interface Waiter { void await(long patience); }

    static void hint() { Thread.onSpinWait(); }

    static void check(String label, Waiter waiter) throws Throwable {
        for (int i = 0; i < 3000; i++) {
            flag = i % 5 == 0;
            CELL[0] = flag ? 1 : 0;
            waiter.await(8);
        }
        spinning = flag = false;
        CELL[0] = 0;
        Thread thread = spawn(() -> {
            spinning = true;
            waiter.await(Long.MAX_VALUE);
        });
        eventually(() -> spinning);
        Thread.sleep(30);
        CELL[0] = 1;
        flag = true;
        show(label, eventually(() -> !thread.isAlive()));
    }

    public static void main(String[] args) throws Throwable {
        check("hint", left -> { while (!flag && left-- > 0) Thread.onSpinWait(); });
        check("hint in a callee", left -> { while (CELL[0] == 0 && left-- > 0) hint(); });
        check("yield", left -> { while (!flag && left-- > 0) Thread.yield(); });
        check("fence", left -> { while (!flag && left-- > 0) VarHandle.acquireFence(); });
    }
}
