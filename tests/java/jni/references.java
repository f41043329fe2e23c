// flags: -Xmx48m
// JNI references and array access under a moving collector, threads blocked in C, and threads attached from C.
import static lib.Check.*;

import java.lang.ref.*;
import java.nio.*;
import java.util.*;
import java.util.stream.*;

class Main {
    static { System.loadLibrary("references"); }
    static native void keep(Object strong, Object weak);
    static native Object kept(boolean strong);
    static native void release();
    static native int locals(int count);
    static native void increment(int[] array, int rounds);
    static native void elements(long[] array, boolean commit);
    static native ByteBuffer wrap(ByteBuffer source);
    static native int block(int[] array);
    static native void unblock();
    static native int attach(int threads);
    static final Set<String> VISITORS = Collections.synchronizedSet(new TreeSet<>());
    static volatile Thread visitor;
    static void collect() {
        churn(20);
        System.gc();
    }
    static void visit() {
        Thread t = visitor = Thread.currentThread();
        churn(5);
        VISITORS.add(t.getName() + (t.isDaemon() ? " daemon " : " user ") + t.getThreadGroup().getName() + " "
                + new Throwable().getStackTrace().length);
    }

    public static void main(String[] args) throws Throwable {
        Object held = new StringBuilder("weak");
        keep(new StringBuilder("global"), held);
        collect();
        show("after a collection", kept(true).toString(), kept(false) == held);
        held = null;
        show("weak global cleared", afterGc(() -> kept(false) == null));
        WeakReference<Object> global = new WeakReference<>(kept(true));
        release();
        show("deleted global collected", afterGc(() -> global.refersTo(null)));
        show("local references intact", locals(5000));
        long[] values = {1, 2, 3};
        elements(values, true);
        elements(values, false);
        show("elements across a collection", values);
        int[][] arrays = new int[3][1000];
        parallel(4, t -> {
            if (t == 3) {
                churn(150);
                System.gc();
            } else {
                for (int i = 0; i < 300; i++) {
                    increment(arrays[t], 20);
                    sink = new byte[10_000];
                }
            }
        });
        show("critical arrays", Stream.of(arrays).flatMapToInt(Arrays::stream).distinct().toArray());
        ByteBuffer source = ByteBuffer.allocateDirect(8).put(2, (byte) 9), view = wrap(source);
        show("direct buffer", view.capacity(), view.get(0), view.isDirect(), source.capacity());
        Thread blocked = spawn(() -> show("argument after blocking in C", block(new int[] {0, 55})));
        eventually(() -> Stream.of(blocked.getStackTrace()).anyMatch(f -> f.getMethodName().equals("block")));
        collect();
        show("collected around a blocked thread", blocked.getState());
        unblock();
        blocked.join();
        show("attached", attach(4), VISITORS, visitor.isAlive());
    }
}
