// releases: 21-
// flags: -Xmx96m
// Many virtual threads sleep at once in a small heap, hand work to each other, and serve HTTP.
import static lib.Check.*;

import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

class Main {
    public static void main(String[] args) throws Throwable {
        int sleepers = 10_000;
        AtomicLong sum = new AtomicLong();
        CountDownLatch started = new CountDownLatch(sleepers);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < sleepers; i++) {
                long own = i;
                executor.submit(() -> {
                    started.countDown();
                    started.await();
                    Thread.sleep(20);
                    return sum.addAndGet(own);
                });
            }
        }
        show("slept", sum);

        SynchronousQueue<Integer> there = new SynchronousQueue<>(), back = new SynchronousQueue<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.submit(() -> {
                for (int i = 0; i < 3000; i++) back.put(there.take() + 1);
                return null;
            });
            show("handed off", executor.submit(() -> {
                int value = 0;
                for (int i = 0; i < 3000; i++) {
                    there.put(value);
                    value = back.take();
                }
                return value;
            }).get());
        }

        // No request is answered until all are open.
        int connections = 150;
        CountDownLatch open = new CountDownLatch(connections);
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), connections);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            open.countDown();
            byte[] body = (outcome(() -> open.await(2, TimeUnit.MINUTES)) + exchange.getRequestURI()).getBytes();
            exchange.sendResponseHeaders(200, body.length);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body);
            }
        });
        server.start();
        AtomicLong answered = new AtomicLong();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < connections; i++) {
                String path = "/" + i;
                executor.submit(() -> {
                    try (Socket socket = new Socket("127.0.0.1", server.getAddress().getPort())) {
                        socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes());
                        boolean right = new String(socket.getInputStream().readAllBytes()).endsWith("true" + path);
                        return answered.addAndGet(right ? 1 : 0);
                    }
                });
            }
        }
        server.stop(0);
        show("answered", answered);
    }
}
