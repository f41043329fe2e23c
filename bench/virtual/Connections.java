import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.concurrent.*;

/** The JDK's HTTP server, with a virtual thread for each request, answers none until COUNT connections are open. */
public class Connections {
    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        if (args.length > 1) request(count, Integer.parseInt(args[1]));
        else serve(count);
    }

    static void serve(int count) throws Exception {
        CountDownLatch open = new CountDownLatch(count);
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), count);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            open.countDown();
            try (OutputStream out = exchange.getResponseBody()) {
                byte[] body = (open.await(5, TimeUnit.MINUTES) + exchange.getRequestURI().getPath()).getBytes();
                exchange.sendResponseHeaders(200, body.length);
                out.write(body);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        server.start();
        // The client has a process, and so a limit on file descriptors, of its own.
        int status = new ProcessBuilder(ProcessHandle.current().info().command().get(), "-cp", System.getProperty("java.class.path"),
                "Connections", "" + count, "" + server.getAddress().getPort()).inheritIO().start().waitFor();
        server.stop(0);
        System.exit(status);
    }

    static void request(int count, int port) throws IOException {
        Socket[] sockets = new Socket[count];
        for (int i = 0; i < count; i++) {
            sockets[i] = new Socket("127.0.0.1", port);
            sockets[i].getOutputStream().write(("GET /" + i + " HTTP/1.0\r\n\r\n").getBytes());
        }
        int answered = 0;
        for (int i = 0; i < count; i++)
            try (Socket socket = sockets[i]) {
                answered += new String(socket.getInputStream().readAllBytes()).endsWith("true/" + i) ? 1 : 0;
            }
        System.out.println(answered + " of " + count + " answered");
    }
}
