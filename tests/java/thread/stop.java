// releases: 17
// The deprecated controls of threads, where they need not break into a running one.
import static lib.Check.*;

@SuppressWarnings({"deprecation", "removal"})
class Main {
    public static void main(String[] args) throws Throwable {
        attempt("itself", () -> Thread.currentThread().stop());
        Thread thread = new Thread(() -> show("ran", true));
        attempt("suspending a new one", () -> thread.suspend());
        thread.start();
        thread.join();
        attempt("stopping an ended one", () -> thread.stop());
        attempt("resuming a running one", () -> Thread.currentThread().resume());
    }
}
