/** What hooks.c calls. */
public class Hooked {
    static void exit() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
        System.exit(7);
    }

    static void exhaust() {
        System.out.println(new byte[100 << 20].length);
    }
}
