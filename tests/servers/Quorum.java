import java.io.IOException;
import java.net.Socket;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import org.apache.zookeeper.*;

/** Three ZooKeeper servers lose their leader to SIGKILL amid writes, and keep every write that was acknowledged. */
class Quorum {
    static final int SERVERS = 3;
    static final Set<String> ACKNOWLEDGED = ConcurrentHashMap.newKeySet();
    static int[] ports;
    static int written;

    static Child start(String[] vm, int id) throws IOException {
        Path data = Files.createDirectory(Path.of("data" + id));
        Files.writeString(data.resolve("myid"), "" + id);
        List<String> lines = new ArrayList<>(List.of("tickTime=2000", "initLimit=30", "syncLimit=30", "dataDir=" + data,
                "clientPortAddress=" + Child.HOST, "clientPort=" + ports[id], "admin.enableServer=false"));
        for (int other = 0; other < SERVERS; other++)
            lines.add("server." + other + "=" + Child.HOST + ":" + ports[SERVERS + other] + ":" + ports[2 * SERVERS + other]);
        return new Child(vm, List.of("-Dzookeeper.preAllocSize=64"), "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                Files.write(data.resolve("zoo.cfg"), lines).toAbsolutePath().toString());
    }

    static int awaitLeader() throws InterruptedException {
        for (int id = 0;; id = (id + 1) % SERVERS) {
            try (Socket socket = new Socket(Child.HOST, ports[id])) {
                socket.getOutputStream().write("srvr".getBytes());
                if (new String(socket.getInputStream().readAllBytes()).contains("Mode: leader")) return id;
            } catch (IOException notListening) {
            }
            Thread.sleep(50);
        }
    }

    static ZooKeeper connect(int id) throws Exception {
        CountDownLatch connected = new CountDownLatch(1);
        ZooKeeper client = new ZooKeeper(Child.HOST + ":" + ports[id], 40_000, event -> {
            if (event.getState() == Watcher.Event.KeeperState.SyncConnected) connected.countDown();
        });
        connected.await();
        return client;
    }

    /** Keeps some writes in flight, and returns while they are, once `total` have been acknowledged. */
    static void write(ZooKeeper client, int total) throws InterruptedException {
        Semaphore window = new Semaphore(16);
        while (ACKNOWLEDGED.size() < total) {
            window.acquire();
            String path = "/node" + written++;
            client.create(path, path.getBytes(), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                    (AsyncCallback.StringCallback) (code, asked, context, made) -> {
                        if (code == 0) ACKNOWLEDGED.add(path);
                        window.release();
                    }, null);
        }
    }

    public static void main(String[] vm) throws Exception {
        ports = Child.freePorts(3 * SERVERS);
        List<Child> servers = new ArrayList<>();
        for (int id = 0; id < SERVERS; id++) servers.add(start(vm, id));
        int leader = awaitLeader();
        ZooKeeper writer = connect((leader + 1) % SERVERS);
        write(writer, 200);
        System.out.println("the leader's status " + servers.get(leader).process.destroyForcibly().waitFor());
        System.out.println("another leads: " + (awaitLeader() != leader));
        write(writer, 400);
        writer.close();
        for (int step = 1; step < SERVERS; step++) {
            ZooKeeper reader = connect((leader + step) % SERVERS);
            int wrong = 0;
            for (String path : ACKNOWLEDGED)
                if (!new String(reader.getData(path, false, null)).equals(path)) wrong++;
            System.out.println("a survivor has " + wrong + " wrong");
            reader.close();
        }
        for (Child server : servers) server.process.destroyForcibly().waitFor();
    }
}
