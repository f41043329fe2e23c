// JVMTI's tags, walks of the heap and events of the heap.
import static lib.Check.*;

import java.lang.ref.Reference;

class Main {
    static native int start();
    static native int end();
    static native void tag(Object object, long tag);
    static native long tagOf(Object object);
    static native Object[] withTag(long tag);
    static native String follow(Object start, long stop, boolean values);
    static native String iterate(Class<?> type, int filter, long step);
    static native String old(Object start, Class<?> type);
    static native void sample(Class<?> type, int interval, boolean on);
    static native long count(int which);

    static final int STARTS = 0, FINISHES = 1, FREED = 2, SAMPLES = 3, NOT_TAGGED = 4, NOT_UNTAGGED = 8;

    interface Marked { int MARK = 7; }
    static class Base implements Marked {
        short small = -3;
        Object first;
    }
    static class Node extends Base {
        static long shared = 1L << 33;
        static Object anchor;
        double weight = 2.5;
        Object second;
    }
    static class Counted {}

    static void sorted(String label, String lines) {
        System.out.println(label);
        lines.lines().sorted().forEach(line -> System.out.println("  " + line));
    }

    static <T> T tagged(T object, long tag) {
        tag(object, tag);
        return object;
    }

    static void walks(Node root) {
        sorted("from the roots", follow(null, 0, false));
        sorted("not past the array", follow(root, 3, false).replaceAll("(?m)^10\\d .*\n", ""));
        sorted("values", follow(null, 0, true));
        sorted("version 1.0", old(root, Base.class));
        Reference.reachabilityFence(root);
    }

    static Node graph() {
        tag(Base.class, 100);
        tag(Node.class, 101);
        tag(Marked.class, 102);
        tag(Thread.currentThread(), 50);
        Node root = tagged(new Node(), 1);
        Base leaf = tagged(new Base(), 2);
        root.first = root;
        root.second = tagged(new Object[] {null, leaf, tagged(new int[] {4, 5, 6}, 4)}, 3);
        leaf.first = tagged(new String("text \u20ac"), 5);
        Node.anchor = tagged(new Object(), 6);
        return root;
    }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("heap");
        show("without the capability", start());
        Class.forName(Marked.class.getName());
        walks(graph());

        Object[] kept = new Object[3000];
        for (int i = 0; i < kept.length; i++) kept[i] = tagged(new int[1], 1000 + i);
        churn(20);
        System.gc();
        int right = 0;
        for (int i = 0; i < kept.length; i++) right += tagOf(kept[i]) == 1000 + i ? 1 : 0;
        show("tags that stayed", right, withTag(1007)[0] == kept[7], tagOf(new Object()));
        show("pauses", count(STARTS) > 0, eventually(() -> count(FINISHES) == count(STARTS)));
        show("the graph was freed", afterGc(() -> count(FREED) == 1 + 2 + 3 + 4 + 5), withTag(3));
        tag(kept[0], 0);
        kept[0] = kept[1] = kept[2] = null;
        show("two more", afterGc(() -> count(FREED) == 15 + 1001 + 1002));

        Counted[] counted = {new Counted(), tagged(new Counted(), 20), new Counted()};
        tag(Counted.class, 103);
        sorted("untagged", iterate(Counted.class, NOT_TAGGED, 30));
        sorted("aborted", iterate(Counted.class, NOT_UNTAGGED, 0));
        show("tagged by the walk", tagOf(counted[0]), tagOf(counted[1]), withTag(30).length);

        sample(long[].class, 10_000, true);
        for (int i = 0; i < 20_000; i++) sink = new long[123];
        sample(long[].class, 10_000, false);
        long samples = count(SAMPLES);
        for (int i = 0; i < 20_000; i++) sink = new long[123];
        show("about 1,900 samples", samples > 1000 && samples < 3000, count(SAMPLES) == samples);
        show("disposed", end());
        System.gc();
        Reference.reachabilityFence(kept);
    }
}
