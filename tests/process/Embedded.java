/** What embed.c calls. */
class Embedded {
    static String greet(String name) {
        return System.getProperty("greeting") + ", " + name + ", on " + Thread.currentThread().getName();
    }

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    static void leaveWorkBehind() {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        new Thread(() -> {
            try {
                main.join(100);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            System.out.println("worker ended");
        }).start();
    }
}
