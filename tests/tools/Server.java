import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.ref.SoftReference;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Prints its port, and answers each number with the sum of the numbers up to it, making garbage on the way. It has
 * objects for a heap dump to find, and two threads in a deadlock. It ends with its standard input, on which a line
 * makes it fill its heap, and a letter names one of the Chores.
 */
public class Server {
    static class Base {
        long serial;
    }

    static class Order extends Base {
        boolean paid = true;
        byte tiny = -2;
        char letter = '\u20ac';
        short small = -300;
        int amount;
        float rate = 0.25f;
        double total = 1e100;
        String customer;
        Order previous;
    }

    record Local(int value) {}

    record Cached(int value) {}

    record Mounted(int value) {}

    /** A virtual thread cannot leave its carrier in an initialiser. */
    static class Pinning {
        static {
            Mounted mounted = new Mounted(1);
            PINNED.countDown();
            while (ORDERS > mounted.value()) LockSupport.park();
        }
    }

    static final int ORDERS = 12345;
    static Order newest;
    static long[] prices = new long[300_000];
    static Object[] shelves = new Object[200_000];
    static SoftReference<Cached> cache = new SoftReference<>(new Cached(7));
    static Cached pinned = cache.get();
    static Object[] ballast;

    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch BOTH = new CountDownLatch(2);
    static final CountDownLatch PINNED = new CountDownLatch(1);

    static void startPinned() throws Exception {
        Runnable body = () -> {
            Thread.currentThread().setName("pinned");
            new Pinning();
        };
        if (Runtime.version().feature() < 21) daemon("", body);
        else Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
        PINNED.await();
    }

    static void meet() {
        BOTH.countDown();
        while (BOTH.getCount() > 0) Thread.yield();
    }

    static void monitorThenLock() {
        Local local = new Local(42);
        synchronized (MONITOR) {
            meet();
            LOCK.lock();
        }
        System.out.println(local);
    }

    static void lockThenMonitor() {
        LOCK.lock();
        meet();
        synchronized (MONITOR) {
            LOCK.unlock();
        }
    }

    static Thread daemon(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void populate() throws Exception {
        startPinned();
        for (int i = 0; i < ORDERS; i++) {
            Order order = new Order();
            order.serial = (1L << 40) + i;
            order.amount = i;
            order.customer = "customer " + i;
            order.previous = newest;
            newest = order;
        }
        prices[prices.length - 1] = 0x0102030405060708L;
        shelves[shelves.length - 1] = newest;
        Thread left = daemon("left", Server::monitorThenLock), right = daemon("right", Server::lockThenMonitor);
        while (left.getState() != Thread.State.WAITING || right.getState() != Thread.State.BLOCKED) Thread.yield();
    }

    static void serve(ServerSocket listener) {
        try (Socket socket = listener.accept()) {
            PrintStream out = new PrintStream(socket.getOutputStream(), true);
            new BufferedReader(new InputStreamReader(socket.getInputStream())).lines().forEach(line -> {
                List<String> numbers = new ArrayList<>();
                for (int i = Integer.parseInt(line); i > 0; i--) numbers.add(Integer.toString(i));
                out.print(numbers.stream().mapToLong(Long::parseLong).sum() + "\n");
            });
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    static void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 2) {
            try {
                for (;;) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                continue;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        populate();
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
        daemon("worker", () -> serve(listener));
        byte[] full = "full\n".getBytes();
        System.out.println(listener.getLocalPort());
        System.out.write(full, 0, 0);
        for (int order; (order = System.in.read()) >= 0;) {
            if (order != '\n') {
                System.out.println(Chores.perform((char) order));
                continue;
            }
            fillHeap();
            System.out.write(full, 0, full.length);
        }
        ballast = null;
    }
}

/** The tests give each copy of this class a name of its own, so that jcmd finds no other process by it. */
class ServerXXXXXXXXXXXXXXXX {
    public static void main(String[] args) throws Exception {
        Server.main(args);
    }
}
