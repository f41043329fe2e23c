import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

class Main {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        System.out.println("pid " + ProcessHandle.current().pid());
        for (String kind : args) {
            List<Object> kept = new ArrayList<>();
            try {
                while (true)
                    kept.add(kind.equals("direct") ? ByteBuffer.allocateDirect(1 << 20) : new byte[1 << 20]);
            } catch (OutOfMemoryError e) {
                int count = kept.size();
                kept = null;
                System.out.println("caught " + kind + (kind.equals("direct") ? " after " + count : ""));
            }
        }
    }
}
