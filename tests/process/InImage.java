// Says which image it runs in and what its options come to, and uses a good part of java.base.
import java.util.stream.Stream;

public class InImage {
    public static void main(String[] args) {
        System.out.println(System.getProperty("java.home") + " " + ModuleLayer.boot().modules());
        System.out.println(String.format("%05d", Stream.of(1, 2, 3).mapToInt(i -> i * i).sum()));
        System.out.println(System.getProperty("a") + ", " + System.getProperty("b") + ", " + System.getProperty("c")
                + ", small heap: " + (Runtime.getRuntime().maxMemory() < 80 << 20));
    }
}
