package mechanisms;

import static mechanisms.Bench.*;

import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files and loopback sockets. The kernel does most of this work. */
final class InputOutput {
    static void timeFiles(Path path, int size) throws Throwable {
        byte[] block = new byte[size];
        ByteBuffer direct = ByteBuffer.allocateDirect(size);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            FileChannel channel = file.getChannel();
            time("file, write and read " + size, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    file.seek(0);
                    file.write(block);
                    file.seek(0);
                    sum += file.read(block);
                }
                expect(sum, (long) count * size);
            });
            time("channel, write and read " + size, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    channel.write(direct.clear(), 0);
                    sum += channel.read(direct.clear(), 0);
                }
                expect(sum, (long) count * size);
            });
        }
        time("open and read " + size, count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += Files.readAllBytes(path).length;
            expect(sum, (long) count * size);
        });
    }

    static void timeSockets(int size) throws Throwable {
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        try (ServerSocket server = new ServerSocket(0, 1, loopback);
                Socket client = new Socket(loopback, server.getLocalPort()); Socket peer = server.accept()) {
            client.setTcpNoDelay(true);
            peer.setTcpNoDelay(true);
            Thread echo = start(size, length -> {
                byte[] message = new byte[length];
                while (peer.getInputStream().readNBytes(message, 0, length) > 0) peer.getOutputStream().write(message);
            });
            byte[] message = new byte[size];
            time("socket, echo " + size, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    client.getOutputStream().write(message);
                    sum += client.getInputStream().readNBytes(message, 0, size);
                }
                expect(sum, (long) count * size);
            });
            client.shutdownOutput();
            echo.join();
        }
    }

    public static void main(String[] args) throws Throwable {
        Path path = Files.createTempFile("weft-bench-", "");
        try {
            for (int size : new int[] {64, 262_144}) {
                timeFiles(path, size);
                timeSockets(size);
            }
        } finally {
            Files.delete(path);
        }
    }
}
